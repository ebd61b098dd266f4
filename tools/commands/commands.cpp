#include "commands/commands.hpp"

#include "blast/programs.hpp"
#include "hmmer/jackhmmer.hpp"
#include "options/option_groups.hpp"
#include "options/search_options.hpp"
#include "options/tables.hpp"
#include "program/help.hpp"
#include "resume/resume.hpp"
#include "server/serve.hpp"

namespace strandline {
namespace {

Command with_function(Command table, decltype(Command::run) run) {
    table.run = std::move(run);
    return table;
}

void search_command(const Arguments& arguments, Session& session) {
    run_resumable_job(search_job(arguments), session);
}

Command info() {
    return {.name = "info",
            .summary = "Describe or verify a database",
            .synopsis = "DB [OPTIONS]",
            .description = "Prints a database's title, type and size, one 'name: value' a line.",
            .min_operands = 1,
            .max_operands = 1,
            .groups = {{"Options", {{"verify", "", "Check every byte of the file."}, kThreads, kHelp}}},
            .examples = {{"Check a copy", "strandline info proteins.sdb --verify"}},
            .run = info_command};
}

Command get() {
    return {
        .name = "get",
        .summary = "Print sequences of a database as FASTA",
        .synopsis = "DB [ID[:FROM-TO]...] [OPTIONS]",
        .description =
            "Prints the sequences with these IDs, and then reports the IDs that it did not find. P12345 also "
            "finds sp|P12345|NAME. Positions count from 1 and include both ends. "
            "If FROM is above TO, as in a hit on the minus strand, DNA is reverse-complemented.",
        .min_operands = 1,
        .max_operands = kAnyNumber,
        .groups =
            {{"Options",
              {{"ids", "FILE",
                "Take IDs from this file, one a line, or from stdin for -. Each sequence is printed once."},
               {"all", "", "Print every sequence, in input order."},
               kOutput,
               kHelp}}},
        .examples = {{"A protein, and the start of another",
                      "strandline get proteins.sdb P12345 Q9XYZ1:1-60"},
                     {"The subjects that a search found",
                      "cut -f2 hits.tsv | strandline get proteins.sdb --ids -"}},
        .run = get_command};
}

Command devices() {
    return {.name = "devices",
            .summary = "List the CPU and GPUs, and say which a search will use",
            .synopsis = "[OPTIONS]",
            .description = "Lists the CPU and each GPU, with the reason if one cannot be used.",
            .groups = {{"Options", {kHelp}}},
            .examples = {{"See why a search ran on the CPU", "strandline devices"}},
            .run = devices_command};
}

void help_command(const Arguments& arguments, Session&) {
    const Commands commands = all_commands();
    const auto text = [&] {
        const std::string format = arguments.text("format").value_or("text");
        if (format == "man") return man_page(commands);
        if (format == "bash") return bash_completion(commands);
        if (format == "markdown") return markdown_reference(commands);
        if (format == "blast-markdown") return blast_flags_markdown();
        const std::vector<std::string>& names = arguments.operands();
        return names.empty() ? overview(commands) : help(find_command(commands, names.front()));
    };
    write_text(text(), arguments.text("output").value_or("-"));
}

Command manual() {
    return {.name = "help",
            .summary = "Show a command's help, the man page or the bash completion",
            .synopsis = "[COMMAND] [OPTIONS]",
            .description = "Shows the help of one command, or lists them all.",
            .max_operands = 1,
            .groups = {{"Options",
                        {{"format", "text|man|bash|markdown|blast-markdown",
                          "All commands as a man page, a script of bash completion or Markdown, or BLAST's "
                          "flags as Markdown. Default: text."},
                         kOutput,
                         kHelp}}},
            .examples = {{"Complete commands and options in this shell",
                          "source <(strandline help --format bash)"}},
            .run = help_command};
}

}  // namespace

Commands all_commands() {
    Commands commands = {with_function(makedb_table(), makedb_command),
                         with_function(search_table(), search_command),
                         with_function(classify_table(), search_command),
                         with_function(align_table(), align_command),
                         serve_command(),
                         info(),
                         get(),
                         devices(),
                         manual()};
    for (Command& command : blast_commands()) commands.push_back(std::move(command));
    commands.push_back(jackhmmer_command());
    return commands;
}

}  // namespace strandline
