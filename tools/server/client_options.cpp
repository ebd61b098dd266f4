#include "server/client_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "options/option_groups.hpp"
#include "options/search_options.hpp"
#include "options/tables.hpp"
#include "program/text.hpp"
#include "scoring/parameter_tables.hpp"
#include "support/letter_case.hpp"

namespace strandline::server {
namespace {

constexpr auto kOutputOptions =
    std::to_array<std::string_view>({"outfmt", "header", "no-hit-rows", "max-pair-identity", "max-rows"});
constexpr auto kOnlyOfTheProgram =
    std::to_array<std::string_view>({"db", "db-type", "resume", "quiet", "help", "check-recall"});

// A future option that takes a file is refused without being listed here.
bool is_for_clients(const Option& option) {
    static const OptionGroup hardware = hardware_options();
    const bool names_file = option.value.find("FILE") != std::string_view::npos && option.name != "matrix";
    return !names_file && std::ranges::count(kOnlyOfTheProgram, option.name) == 0 &&
           std::ranges::count(hardware.options, option.name, &Option::name) == 0;
}

}  // namespace

SearchJob client_settings(const Fields& options) {
    static const Command table = search_table();
    static const std::vector<Option> known = table.options();
    constexpr std::size_t kLongestName = 100, kLongestValue = 1 << 16;
    std::vector<std::string> words;
    for (const auto& [spelling, value] : options) {
        const std::string name = replaced(spelling, '_', "-");
        if (name == kIds || name == kExcludedIds) continue;
        if (name.size() > kLongestName || value.size() > kLongestValue)
            throw Error(Fault::usage, "an option is too long");
        const auto option = std::ranges::find(known, name, &Option::name);
        if (option == known.end()) throw unknown_option(table, "--" + name);
        if (!is_for_clients(*option))
            throw Error(Fault::usage, fmt::format("--{} cannot be given in a request", name));
        if (name == "matrix" && find_matrix_parameters(upper_case(value)) == nullptr)
            throw Error(Fault::usage,
                        fmt::format("--matrix must be a built-in one, such as BLOSUM62, not '{}'", value));
        if (!option->value.empty())
            words.push_back(fmt::format("--{}={}", name, value));
        else if (is_switched_on(name, value))
            words.push_back("--" + name);
    }
    return search_settings(Arguments(table, words));
}

bool is_output_option(std::string_view name) {
    return std::ranges::count(kOutputOptions, replaced(name, '_', "-")) > 0;
}

bool is_switched_on(std::string_view name, std::string_view value) {
    if (value.empty() || value == "1" || value == "true" || value == "True") return true;
    if (value == "0" || value == "false" || value == "False") return false;
    throw Error(Fault::usage, fmt::format("--{} must be true or false, not '{}'", name, value));
}

}  // namespace strandline::server
