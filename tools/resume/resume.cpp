#include "resume/resume.hpp"

#include <fmt/format.h>

#include <utility>

#include "api/overwriting.hpp"
#include "program/text.hpp"
#include "resume/encoding.hpp"
#include "resume/fingerprint.hpp"
#include "resume/journal.hpp"
#include "support/output_file.hpp"

namespace strandline {
namespace {

std::string journal_path(const std::string& output) {
    if (is_stream(output))
        throw Error(Fault::usage, "--resume needs a regular file as the output; give one with -o");
    return output + ".resume";
}

[[noreturn]] void refuse(const Journal& journal, std::string_view what) {
    throw Error(Fault::usage, fmt::format("{}: is the journal of a search with {}; repeat that search, or "
                                          "delete this file to start anew",
                                          journal.path(), what));
}

// A journal's first record is its search's fingerprint. Each further one is a batch of results.
void check_or_begin(Journal& journal, const Fingerprint& fingerprint) {
    if (const auto first = journal.read()) {
        const std::string_view what = difference(from_bytes<Fingerprint>(*first), fingerprint);
        if (what.empty()) return;
        if (journal.read()) refuse(journal, what);
        journal.rewind();  // It holds no work that could be lost.
    }
    journal.append(to_bytes(fingerprint));
}

// Reports the journal's results, and reads past their queries. Comparing those serves queries from a pipe,
// of which the fingerprint knows nothing.
void replay(Journal& journal, QueryQueue& queries, const ResultSink& write, Console& console) {
    while (auto record = journal.read()) {
        auto results = from_bytes<std::vector<QueryResult>>(std::move(*record));
        for (const QueryResult& result : results)
            if (const auto query = queries.skip(); !query || query->sequence != result.query)
                refuse(journal, "other queries");
        write(std::move(results));
    }
    if (const std::uint64_t replayed = queries.queries_skipped(); replayed > 0)
        console.note("resuming after " + counted(replayed, "query", "queries"));
}

}  // namespace

void run_resumable_job(const SearchJob& job, Session& session, JobSteps steps) {
    if (!job.resume) return run_job(job, session, steps);

    const std::string path = journal_path(job.output);
    for (const SearchJob::Output& output : job.outputs())
        if (outputs_collide(output.path, path))
            throw Error(Fault::usage, fmt::format("{}: is the journal of --resume, so {} cannot go there",
                                                  path, output.what));
    std::optional<Journal> journal;  // Made late, so that a mistyped command leaves none.
    steps.search = [&, search_rest = std::move(steps.search)](Search& search, const ResultSink& write) {
        journal.emplace(path);
        check_or_begin(*journal, fingerprint_of(search, job.queries));
        replay(*journal, search.queries(), write, session.console);
        return search_rest(search, [&](std::vector<QueryResult> results) {
            journal->append(to_bytes(results));
            write(std::move(results));
        });
    };
    run_job(job, session, steps);
    journal->remove();
}

}  // namespace strandline
