#include "program/command.hpp"

#include "program/text.hpp"
#include "support/error.hpp"

namespace strandline {

std::vector<Option> Command::options() const {
    std::vector<Option> all;
    for (const OptionGroup& group : groups) all.insert(all.end(), group.options.begin(), group.options.end());
    return all;
}

std::string Command::spell(std::string_view option) const {
    const bool has_one_dash = dialect == Dialect::blast || (dialect == Dialect::hmmer && option.size() == 1);
    return std::string(has_one_dash ? "-" : "--").append(option);
}

std::vector<std::string> choices_of(const Option& option) {
    // Capitals mark a placeholder, as in NAME|FILE.
    const bool is_list = option.value.find('|') != std::string_view::npos &&
                         (option.value.front() < 'A' || option.value.front() > 'Z');
    return is_list ? split(option.value, "|") : std::vector<std::string>{};
}

const Command& find_command(const Commands& commands, std::string_view name) {
    std::vector<std::string> names;
    for (const Command& command : commands) {
        if (command.name == name) return command;
        names.emplace_back(command.name);
    }
    const auto guess = closest(name, names);
    throw Error(Fault::usage, "unknown command '" + std::string(name) + "'; " +
                                  (guess ? "did you mean '" + *guess + "'?" : "see 'strandline --help'"));
}

}  // namespace strandline
