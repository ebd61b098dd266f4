#include "program/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cmath>

#include "program/text.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

namespace po = boost::program_options;

// What BLAST, DIAMOND and MMseqs2 call some of our options.
constexpr auto kOtherNames =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"e", "evalue"},
                                                                  {"k", "top"},
                                                                  {"max-target-seqs", "top"},
                                                                  {"num-alignments", "top"},
                                                                  {"max-seqs", "top"},
                                                                  {"p", "threads"},
                                                                  {"t", "threads"},
                                                                  {"f", "outfmt"},
                                                                  {"format-output", "outfmt"},
                                                                  {"subject", "db"},
                                                                  {"seqidlist", "ids"},
                                                                  {"negative-seqidlist", "exclude-ids"},
                                                                  {"id", "min-identity"},
                                                                  {"perc-identity", "min-identity"},
                                                                  {"min-seq-id", "min-identity"},
                                                                  {"qcov-hsp-perc", "min-query-cover"},
                                                                  {"reward", "match"},
                                                                  {"penalty", "mismatch"},
                                                                  {"dust", "mask"},
                                                                  {"seg", "mask"},
                                                                  {"lcase-masking", "mask"},
                                                                  {"comp-based-stats", "comp-stats"}});

std::optional<std::string> meant_option(const std::string& typed, const std::vector<std::string>& names) {
    for (const auto& [theirs, ours] : kOtherNames)
        if (replaced(typed, '_', "-") == theirs && std::ranges::count(names, ours) > 0)
            return std::string(ours);
    return closest(typed, names);
}

// Reads "-query" as a misspelt "--query", where Boost would read "-q uery".
std::vector<po::option> refuse_one_dash(const Command& command, const std::string& word) {
    for (const Option& option : command.options())
        if (word.starts_with('-') && word.substr(1) == option.name) throw unknown_option(command, word);
    return {};
}

// Boost takes any word for a value, so "-o $UNSET --quiet" would write a file named "--quiet".
bool is_option(const Command& command, const std::string& word) {
    return std::ranges::any_of(command.options(), [&](const Option& option) {
        return word == command.spell(option.name) ||
               (option.letter != 0 && word == std::string{'-', option.letter});
    });
}

bool may_repeat(const Command& command, std::string_view name) {
    return std::ranges::any_of(
        command.options(), [&](const Option& option) { return option.name == name && option.may_repeat; });
}

std::vector<po::option> parse(const Command& command, const std::vector<std::string>& words) {
    po::options_description known;
    for (const Option& option : command.options()) {
        std::string names(option.name);
        if (option.letter != 0) names.append(1, ',').append(1, option.letter);
        if (command.dialect == Dialect::hmmer && names.size() == 1) names.append(1, ',').append(option.name);
        if (option.value.empty())
            known.add_options()(names.c_str(), "");
        else
            known.add_options()(names.c_str(), po::value<std::string>(), "");
    }
    namespace style = po::command_line_style;
    po::command_line_parser parser(words);
    parser.options(known).allow_unregistered();
    if (command.dialect == Dialect::blast) {
        parser.style(style::allow_long | style::long_allow_next | style::long_allow_adjacent |
                     style::allow_long_disguise);
    } else if (command.dialect == Dialect::hmmer) {
        parser.style(style::unix_style & ~style::allow_sticky);
    } else {
        parser.style(style::unix_style & ~(style::allow_guessing | style::allow_sticky));
        parser.extra_style_parser(
            [&](const std::vector<std::string>& rest) { return refuse_one_dash(command, rest.front()); });
    }
    try {
        return parser.run().options;
    } catch (const po::error& error) {
        throw Error(Fault::usage, error.what());
    }
}

}  // namespace

Error unknown_option(const Command& command, const std::string& word) {
    const std::string typed = word.substr(0, word.find('='));
    std::vector<std::string> names;
    for (const Option& option : command.options()) names.emplace_back(option.name);
    const auto guess =
        meant_option(typed.substr(std::min(typed.find_first_not_of('-'), typed.size())), names);
    const std::string advice =
        guess ? fmt::format("did you mean {}?", command.spell(*guess))
              : fmt::format("{} lists the options", command.spell(command.help_option()));
    return {Fault::usage, fmt::format("unknown option {}; {}", typed, advice)};
}

Arguments::Arguments(const Command& command, const std::vector<std::string>& words) : command_(&command) {
    for (const po::option& option : parse(command, words)) {
        const std::string value = option.value.empty() ? "" : option.value.front();
        if (option.unregistered) throw unknown_option(command, option.original_tokens.front());
        if (option.position_key < 0) {
            if (option.original_tokens.size() > 1 && is_option(command, value))
                throw Error(Fault::usage, fmt::format("{} needs a value, but {} follows it",
                                                      command.spell(option.string_key), value));
            std::vector<std::string>& values = values_[option.string_key];
            values.push_back(value);
            if (values.size() > 1 && !may_repeat(command, option.string_key))
                throw Error(Fault::usage, command.spell(option.string_key) + " is given twice");
        } else if (command.dialect == Dialect::blast && value.starts_with('-')) {
            throw unknown_option(command, value);
        } else {
            operands_.push_back(value);
        }
    }
    if (asks_for_help()) return;
    check_choices();
    check_operands();
}

void Arguments::check_choices() const {
    for (const Option& option : command_->options()) {
        const std::vector<std::string> choices = choices_of(option);
        const auto value = text(option.name);
        if (value && !choices.empty() && std::ranges::find(choices, *value) == choices.end())
            reject(option.name, "one of " + join(choices, ", "));
    }
}

void Arguments::check_operands() const {
    const std::string usage = fmt::format("usage: {} {}", command_->name, command_->synopsis);
    if (operands_.size() < command_->min_operands) throw Error(Fault::usage, "too few arguments; " + usage);
    if (operands_.size() <= command_->max_operands) return;
    // DIAMOND takes its columns as separate words.
    const bool may_be_column = parse_number<int>(text("outfmt").value_or("")).has_value();
    throw Error(
        Fault::usage,
        fmt::format("unexpected argument '{}'; {}{}", operands_[command_->max_operands],
                    may_be_column ? "a format and its columns go in one pair of quotes; " : "", usage));
}

std::optional<std::string> Arguments::text(std::string_view option) const {
    const auto found = values_.find(option);
    return found == values_.end() ? std::nullopt : std::optional(found->second.front());
}

std::string Arguments::required(std::string_view option) const {
    if (auto value = text(option)) return *value;
    throw Error(Fault::usage, fmt::format("{} is required; usage: {} {}", command_->spell(option),
                                          command_->name, command_->synopsis));
}

std::vector<std::string> Arguments::all(std::string_view option) const {
    const auto found = values_.find(option);
    return found != values_.end() ? found->second : std::vector<std::string>();
}

std::vector<std::string> Arguments::all_required(std::string_view option) const {
    return has(option) ? all(option) : std::vector{required(option)};
}

std::optional<std::uint64_t> Arguments::size(std::string_view option) const {
    if (!has(option)) return std::nullopt;
    const auto bytes = parse_size(required(option));
    // Whoever types a bare 512 does not mean bytes.
    if (!bytes || *bytes < 1024) reject(option, "a size such as 512M or 2G");
    return bytes;
}

std::optional<double> Arguments::number(std::string_view option, double least, double most) const {
    if (!has(option)) return std::nullopt;
    // The wider type lets 1e-400 round to 0.
    const auto value = parse_number<long double>(required(option));
    if (!value || std::isnan(*value) || *value < least || *value > most)
        reject(option, std::isinf(most) ? fmt::format("a number of at least {}", least)
                                        : fmt::format("a number from {} to {}", least, most));
    return static_cast<double>(*value);
}

std::optional<std::uint64_t> Arguments::count(std::string_view option, int least) const {
    if (!has(option)) return std::nullopt;
    const auto value = parse_number<std::int64_t>(required(option));
    if (!value || *value < least) reject(option, fmt::format("a whole number of at least {}", least));
    return value;
}

std::optional<int> Arguments::integer(std::string_view option, int least, int most) const {
    if (!has(option)) return std::nullopt;
    const auto value = parse_number<int>(required(option));
    if (value && *value >= least && *value <= most) return value;
    if (least == std::numeric_limits<int>::min()) reject(option, "a whole number");
    reject(option, fmt::format("a whole number from {} to {}", least, most));
}

void Arguments::forbid_together(std::string_view one, std::string_view other) const {
    if (has(one) && has(other))
        throw Error(Fault::usage, fmt::format("{} and {} cannot be used together", command_->spell(one),
                                              command_->spell(other)));
}

void Arguments::reject(std::string_view option, const std::string& expected) const {
    throw Error(Fault::usage, fmt::format("{} must be {}, not '{}'", command_->spell(option), expected,
                                          text(option).value_or("")));
}

}  // namespace strandline
