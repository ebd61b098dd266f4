#include "blast/programs.hpp"

#include <fmt/format.h>

#include <array>

#include "blast/flags.hpp"
#include "program/help.hpp"
#include "program/text.hpp"

namespace strandline {
namespace {

struct Program {
    BlastProgram bit;
    std::string_view name, summary, synopsis;
    std::optional<SearchMode> mode = std::nullopt;
};

constexpr std::string_view kSearchSynopsis = "-query FILE (-db NAME | -subject FILE) [FLAGS]";

constexpr std::array<Program, 8> kPrograms = {{
    {kBlastp, "blastp", "Protein against protein", kSearchSynopsis, SearchMode::blastp},
    {kBlastn, "blastn", "DNA against DNA", kSearchSynopsis, SearchMode::blastn},
    {kBlastx, "blastx", "Translated DNA against protein", kSearchSynopsis, SearchMode::blastx},
    {kTblastn, "tblastn", "Protein against translated DNA", kSearchSynopsis, SearchMode::tblastn},
    {kTblastx, "tblastx", "Translated DNA against translated DNA", kSearchSynopsis, SearchMode::tblastx},
    {kPsiblast, "psiblast", "Protein against protein, in rounds with a profile",
     "(-query FILE | -in_msa FILE | -in_pssm FILE) (-db NAME | -subject FILE) [FLAGS]", SearchMode::blastp},
    {kMakeblastdb, "makeblastdb", "Make a database for these programs", "-in FILE -dbtype nucl|prot [FLAGS]"},
    {kBlastdbcmd, "blastdbcmd", "Describe a database or print its entries",
     "-db NAME (-info | -tax_info | -entry IDS | -entry_batch FILE | -taxids LIST) [FLAGS]"},
}};

// In the order of FlagStatus.
constexpr std::array<std::string_view, 3> kStatusNames = {"supported", "accepted", "refused"};
constexpr std::array<std::string_view, 3> kStatusTitles = {"Supported", "Accepted, without effect",
                                                           "Refused"};

void run(const Program& program, const Arguments& arguments, Session& session) {
    if (arguments.has("h")) return write_text(blast_usage(arguments.command()));
    if (arguments.has("version") || arguments.has("version-full"))
        return write_text(blast_version(arguments.command()));
    for (const auto& [programs, status, option] : blast_flags())
        if ((programs & program.bit) != 0 && status == FlagStatus::refused && arguments.has(option.name))
            throw Error(Fault::usage,
                        fmt::format("-{} is not supported by Strandline. {}", option.name, option.help));
    if (program.mode) return blast_search_command(*program.mode, arguments, session);
    (program.bit == kMakeblastdb ? makeblastdb_command : blastdbcmd_command)(arguments, session);
}

Command command_for(const Program& program) {
    Command command{.name = program.name,
                    .summary = program.summary,
                    .synopsis = program.synopsis,
                    .description =
                        "This is Strandline, not NCBI's program. Its manual page 'Coming from BLAST' "
                        "lists the differences.",
                    .dialect = Dialect::blast,
                    .run = [&program](const Arguments& arguments, Session& session) {
                        run(program, arguments, session);
                    }};
    for (const std::string_view title : kStatusTitles) command.groups.push_back({title, {}});
    for (const BlastFlag& flag : blast_flags())
        if ((flag.programs & program.bit) != 0)
            command.groups[static_cast<std::size_t>(flag.status)].options.push_back(flag.option);
    return command;
}

std::string program_names(unsigned programs) {
    if ((programs & kSearchPrograms) == kSearchPrograms) return "all";
    std::vector<std::string> names;
    for (const Program& program : kPrograms)
        if ((programs & kSearchPrograms & program.bit) != 0) names.emplace_back(program.name);
    return join(names, ", ");
}

std::string flag_table(std::string_view title, unsigned programs) {
    const bool names_programs = programs == kSearchPrograms;
    std::string text = fmt::format("### {}\n\n{}", title,
                                   names_programs ? "| Flag | Programs | Status | |\n|---|---|---|---|\n"
                                                  : "| Flag | Status | |\n|---|---|---|\n");
    for (const BlastFlag& flag : blast_flags()) {
        if ((flag.programs & programs) == 0) continue;
        const Option& option = flag.option;
        const std::string signature =
            fmt::format("-{}{}{}", option.name, option.value.empty() ? "" : " ", option.value);
        text += fmt::format("| `{}` | {}{} | {} |\n", replaced(signature, '|', "\\|"),
                            names_programs ? program_names(flag.programs) + " | " : "",
                            kStatusNames.at(static_cast<std::size_t>(flag.status)),
                            replaced(option.help, '|', "\\|"));
    }
    return text;
}

}  // namespace

Commands blast_commands() {
    Commands commands;
    for (const Program& program : kPrograms) commands.push_back(command_for(program));
    return commands;
}

std::string blast_flags_markdown() {
    return join({flag_table("The search programs", kSearchPrograms), flag_table("makeblastdb", kMakeblastdb),
                 flag_table("blastdbcmd", kBlastdbcmd)},
                "\n");
}

}  // namespace strandline
