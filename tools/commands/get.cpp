// strandline get: sequences and their parts, by ID.
#include <fmt/format.h>

#include "api/databases.hpp"
#include "api/id_list.hpp"
#include "api/lookup.hpp"
#include "api/overwriting.hpp"
#include "commands/commands.hpp"
#include "job/progress.hpp"
#include "program/text.hpp"
#include "support/output_file.hpp"

namespace strandline {
namespace {

constexpr std::size_t kFastaLineLength = 60;

void write_part(const Database& database, const SubjectPart& part, OutputFile& out) {
    if (const auto text = text_of(database, part))
        write_fasta(text->title, text->letters, kFastaLineLength, out.sink());
}

}  // namespace

void get_command(const Arguments& arguments, Session& session) {
    const std::vector<std::string>& words = arguments.operands();
    const std::optional<std::string> list = arguments.text("ids");
    if (arguments.has("all") == (words.size() > 1 || list))
        throw Error(Fault::usage,
                    "give either IDs or --all; --ids FILE takes IDs from a file, and --ids - from stdin");
    if (list == "-" && words.front() == "-")
        throw Error(Fault::usage, "the list of IDs and the sequences cannot both come from stdin");
    const Source source = locate_database(words.front());
    const std::string output = arguments.text("output").value_or("-");
    refuse_overwriting(output, {source});
    if (list) refuse_overwriting(output, {{.path = *list}});
    const auto database = open_sources({source}, {.threads = 1}, observer_for(session.console));
    OutputFile out(output);

    const auto [parts, failures, looked_up] =
        look_up(*database, {words.begin() + 1, words.end()},
                list ? read_id_list(*list).ids : std::vector<std::string>());
    for (const SubjectPart& part : parts) write_part(*database, part, out);
    if (arguments.has("all")) {
        const SubjectSet subjects(*database);
        for (std::uint64_t position = 0; const auto subject = subjects.next_in_input(position);)
            write_part(*database, {*subject}, out);
    }
    // Nothing but failures is no reason to replace an older file.
    if (!parts.empty() || failures.empty()) out.commit();

    if (failures.empty()) return;
    if (failures.size() == 1) throw Error(Fault::input, failures.front());
    for (const std::string& failure : failures) session.console.error(failure);
    throw Error(Fault::input, fmt::format("{} of {} gave no sequence", with_commas(failures.size()),
                                          counted(looked_up, "ID")));
}

}  // namespace strandline
