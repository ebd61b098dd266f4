#include "program/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "program/text.hpp"
#include "report/labels.hpp"

namespace strandline {
namespace {

constexpr std::size_t kWidth = 100, kHelpColumn = 30;
constexpr std::string_view kPurpose = "exact search of protein and DNA databases, on GPU and CPU";

struct ExitStatus {
    std::string_view status, meaning;
};

constexpr std::array<ExitStatus, 9> kExitStatuses = {{
    {"0", "Success, with or without hits."},
    {"1", "The command line is wrong."},
    {"2", "An input is missing, damaged, ambiguous or past a limit, or an ID is not in the database."},
    {"3", "The database is missing, damaged, of the wrong type or of a newer format."},
    {"4", "An output cannot be written, as on a full disk."},
    {"5", "There is too little memory."},
    {"6", "A GPU that was asked for cannot be used, or one failed during the search."},
    {"70", "A fault in Strandline itself."},
    {"128+N",
     "Ended by signal N, as shells report it: 130 for Ctrl-C, 141 for a closed pipe, 143 for SIGTERM."},
}};

// "-o, --output FILE"
std::string signature(const Command& command, const Option& option) {
    std::string text = option.letter != 0 ? fmt::format("-{}, ", option.letter) : "";
    text += command.spell(option.name);
    return option.value.empty() ? text : fmt::format("{} {}", text, option.value);
}

// A term, with its explanation wrapped in a column beside it.
std::string entry(std::string term, std::string_view explanation, std::size_t column) {
    std::string text;
    if (term.size() + 4 > column) {
        text = fmt::format("  {}\n", term);
        term.clear();
    }
    for (const std::string& line : wrap(explanation, kWidth - column)) {
        text += fmt::format("  {:{}}{}\n", term, column - 2, line);
        term.clear();
    }
    return text;
}

std::string command_list(const Commands& commands, Dialect dialect) {
    std::string text;
    for (const Command& command : commands)
        if (command.dialect == dialect) text += entry(std::string(command.name), command.summary, 16);
    return text;
}

std::string roff(std::string_view text) {
    return "\\&" + replaced(replaced(replaced(text, '\\', "\\e"), '-', "\\-"), '\'', "\\(aq");
}

std::string man_section(const Command& command) {
    std::string text = fmt::format(".SS {}\n{}\n", roff(fmt::format("{} {}", command.name, command.synopsis)),
                                   roff(command.description));
    for (const Option& option : command.options())
        text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(signature(command, option)), roff(option.help));
    for (const Example& example : command.examples)
        text +=
            fmt::format(".PP\n{}:\n.RS\n.nf\n{}\n.fi\n.RE\n", roff(example.purpose), roff(example.command));
    return text;
}

// The arm of the completion's case statement for one command.
std::string completion_arm(const Command& command) {
    std::vector<std::string> names;
    std::string values;
    for (const Option& option : command.options()) {
        names.push_back(command.spell(option.name));
        if (const auto choices = choices_of(option); !choices.empty())
            values += fmt::format("            {}) choices='{}' ;;\n", names.back(), join(choices, " "));
    }
    if (!values.empty()) values = fmt::format("        case $previous in\n{}        esac\n", values);
    return fmt::format("    {})\n        options='{}'\n{}        ;;\n", command.name, join(names, " "),
                       values);
}

std::string markdown_section(const Command& command) {
    std::string text = fmt::format("## {0}\n\n    strandline {0} {1}\n\n{2}\n\n", command.name,
                                   command.synopsis, command.description);
    for (const OptionGroup& group : command.groups) {
        text += fmt::format("| {} | |\n|---|---|\n", group.title);
        for (const Option& option : group.options)
            text +=
                fmt::format("| `{}` | {} |\n", replaced(signature(command, option), '|', "\\|"), option.help);
        text += '\n';
    }
    for (const Example& example : command.examples)
        text += fmt::format("    # {}\n    {}\n\n", example.purpose, example.command);
    return text;
}

}  // namespace

std::string overview(const Commands& commands) {
    return fmt::format(
        "Strandline " STRANDLINE_VERSION
        ": {}\n\nUsage: strandline COMMAND [ARGUMENTS]\n\nCommands:\n{}\n"
        "With the flags of BLAST+:\n{}\nWith the flags of HMMER:\n{}\nExample:\n  strandline search -q "
        "queries.fa -d proteins.fa\n\n"
        "'strandline COMMAND --help' shows a command's options and examples, --version the version.\n",
        kPurpose, command_list(commands, Dialect::native), command_list(commands, Dialect::blast),
        command_list(commands, Dialect::hmmer));
}

std::string help(const Command& command) {
    std::string text =
        command.dialect == Dialect::blast
            ? blast_usage(command)
            : fmt::format("Usage: {}{} {}\n", command.dialect == Dialect::native ? "strandline " : "",
                          command.name, command.synopsis);
    text += fmt::format("\n{}\n", join(wrap(command.description, kWidth), "\n"));
    for (const OptionGroup& group : command.groups) {
        text += fmt::format("\n{}:\n", group.title);
        for (const Option& option : group.options)
            text += entry(signature(command, option), option.help, kHelpColumn);
    }
    if (!command.examples.empty()) text += "\nExamples:\n";
    for (const Example& example : command.examples)
        text += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
    return text;
}

std::string blast_usage(const Command& command) {
    std::string flags(command.name);
    // A stand-in for the blank keeps a flag and its value on one line.
    for (const Option& option : command.options())
        flags += fmt::format(" [{}]", replaced(signature(command, option), ' ', "\x01"));
    // Our own version stays out, since pipelines take the first number of this text for BLAST's.
    return fmt::format("USAGE\n  {}\n\nDESCRIPTION\n   {}: Strandline, in place of BLAST {}\n",
                       replaced(join(wrap(flags, kWidth - 4), "\n    "), '\x01', " "), command.summary,
                       kBlastVersion);
}

std::string blast_version(const Command& command) {
    return fmt::format("{0}: {1}\n Package: blast {2}, provided by Strandline " STRANDLINE_VERSION "\n",
                       command.name, kBlastVersion, kBlastVersion.substr(0, kBlastVersion.find('+')));
}

std::string man_page(const Commands& commands) {
    std::string text = fmt::format(
        ".TH STRANDLINE 1 \"\" \"Strandline " STRANDLINE_VERSION
        "\" \"User Commands\"\n.SH NAME\n"
        "strandline \\- {}\n.SH SYNOPSIS\n.B strandline\n.I command\n[\\fIarguments\\fR]\n.SH COMMANDS\n",
        kPurpose);
    for (const Command& command : commands)
        if (command.dialect == Dialect::native) text += man_section(command);
    text +=
        ".SH BLAST+ COMMANDS\nThese take the flags of BLAST+ and end with its exit statuses; "
        "\\fB\\-help\\fR lists the flags of each.\n";
    for (const Command& command : commands)
        if (command.dialect == Dialect::blast)
            text += fmt::format(".TP\n.B {}\n{}\n", command.name, roff(command.summary));
    text += ".SH HMMER COMMANDS\n";
    for (const Command& command : commands)
        if (command.dialect == Dialect::hmmer) text += man_section(command);
    text += ".SH EXIT STATUS\n";
    for (const auto& [status, meaning] : kExitStatuses)
        text += fmt::format(".TP\n.B {}\n{}\n", status, roff(meaning));
    return text;
}

std::string bash_completion(const Commands& commands) {
    std::vector<std::string> names;
    std::string arms;
    for (const Command& command : commands) {
        names.emplace_back(command.name);
        arms += completion_arm(command);
    }
    return fmt::format(R"(# shellcheck shell=bash
# Bash completion for strandline. Where it offers no word, the shell completes file names.
_strandline() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} options='' choices=''
    case ${{COMP_WORDS[1]}} in
{}    esac
    if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
        choices='{} --help --version'
    elif [[ -z $choices && $current == -* ]]; then
        choices=$options
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}}
complete -o default -F _strandline strandline
)",
                       arms, join(names, " "));
}

std::string markdown_reference(const Commands& commands) {
    std::string text;
    for (const Command& command : commands)
        if (command.dialect == Dialect::native) text += markdown_section(command);
    text += "## Exit statuses\n\n| Status | Meaning |\n|---|---|\n";
    for (const auto& [status, meaning] : kExitStatuses) text += fmt::format("| {} | {} |\n", status, meaning);
    return text;
}

}  // namespace strandline
