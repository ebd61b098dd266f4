// strandline makedb.
#include <fmt/format.h>
#include <unistd.h>

#include "commands/commands.hpp"
#include "commands/packing_progress.hpp"
#include "commands/settings.hpp"
#include "commands/sources.hpp"
#include "program/text.hpp"

namespace strandline {

void makedb_command(const Arguments& arguments, Session& session) {
    const std::string output = arguments.required("output");
    if ((output == "-" || output == "/dev/stdout") && isatty(STDOUT_FILENO) != 0)
        throw Error(Fault::usage,
                    "a database is not written to a terminal; give a file with -o, or use a pipe");
    const std::uint64_t memory = arguments.size("memory").value_or(0);
    ThreadPool pool(thread_count(arguments));
    std::vector<Source> sources;
    for (const std::string& name : arguments.operands())
        sources.push_back(locate(name, alphabet_named(arguments.text("type"))));
    refuse_overwriting(output, sources);

    const SequenceInput input = never_empty(read_sources(std::move(sources), session.console));
    BuildOptions options = build_options(input, memory, session.console);
    options.warn = session.console.warnings();
    options.title = arguments.text("title").value_or(options.title);
    const BuildTotals totals =
        build_database(reading_progress(input, session.console), output, options, pool);
    session.console.note(fmt::format(
        "packed {} {} ({}) into {} ({}) in {}", with_commas(totals.sequences),
        std::string(name_of(options.alphabet)) + (totals.sequences == 1 ? " sequence" : " sequences"),
        counted(totals.letters, "letter"), output, readable_bytes(totals.file_bytes),
        readable_time(session.clock.seconds())));
}

}  // namespace strandline
