// A subcommand and its options, as data: parsing, help, the man page and completion all read it.
#pragma once
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace strandline {

class Arguments;
struct Session;

struct Option {
    std::string_view name;   // Without dashes.
    std::string_view value;  // Empty for a switch; "a|b" lists the only words allowed; else a placeholder.
    std::string_view help;
    char letter = 0;  // Of the short form, if there is one.
    bool may_repeat = false;
};

struct OptionGroup {
    std::string_view title;
    std::vector<Option> options;
};

struct Example {
    std::string_view purpose, command;
};

// BLAST's programs have long options with one dash, and exit statuses of their own. HMMER's have one dash
// before a name of one letter, and two before the others.
enum class Dialect { native, blast, hmmer };

inline constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();

struct Command {
    std::string_view name;
    std::string_view summary;        // One line.
    std::string_view synopsis = {};  // What follows the name.
    std::string_view description = {};
    std::size_t min_operands = 0, max_operands = 0;
    std::vector<OptionGroup> groups = {};
    std::vector<Example> examples = {};
    Dialect dialect = Dialect::native;
    std::function<void(const Arguments&, Session&)> run = nullptr;

    [[nodiscard]] std::vector<Option> options() const;
    [[nodiscard]] std::string_view help_option() const { return dialect == Dialect::hmmer ? "h" : "help"; }
    // "--top", or "-evalue" in BLAST's dialect.
    [[nodiscard]] std::string spell(std::string_view option) const;
};

using Commands = std::vector<Command>;

// The words that an option allows; empty if its value is free.
[[nodiscard]] std::vector<std::string> choices_of(const Option& option);

// Throws Fault::usage, with a suggestion, if there is none of that name.
[[nodiscard]] const Command& find_command(const Commands& commands, std::string_view name);

}  // namespace strandline
