#include "cluster/resume.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "cluster/encoding.hpp"
#include "cluster/fingerprint.hpp"
#include "cluster/journal.hpp"
#include "program/text.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

std::string journal_path(const std::string& output) {
    std::error_code ignored;
    const bool is_stream = output == "-" || output.starts_with("/dev/std") || output.starts_with("/dev/fd/");
    if (is_stream || std::filesystem::is_other(output, ignored))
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
        const std::string_view what = difference(decode<Fingerprint>(*first), fingerprint);
        if (what.empty()) return;
        if (journal.read()) refuse(journal, what);
        journal.rewind();  // It holds no work that could be lost.
    }
    journal.append(encode(fingerprint));
}

// Reports the journal's results, and reads past their queries. Comparing those serves queries from a pipe,
// of which the fingerprint knows nothing.
SearchTotals replay(Journal& journal, const SearchStreams& streams) {
    SearchTotals replayed;
    Sequence query;
    while (const auto record = journal.read()) {
        auto results = decode<std::vector<QueryResult>>(*record);
        for (const QueryResult& result : results) {
            if (!streams.next_query(query) || members(std::as_const(query)) != members(result.query))
                refuse(journal, "other queries");
            ++replayed.queries;
            replayed.query_letters += query.letters.size();
        }
        streams.write(std::move(results));
    }
    return replayed;
}

}  // namespace

void run_resumable_search(const SearchSettings& settings, Session& session, SearchSteps steps) {
    if (!settings.resume) return run_search(settings, session, steps);

    const std::string path = journal_path(settings.output);
    if (settings.stats && resolved(*settings.stats) == resolved(path))
        throw Error(Fault::usage, path + ": is the journal of --resume, so --stats cannot go there");
    std::optional<Journal> journal;  // Made late, so that a mistyped command leaves none.
    steps.search = [&, search = std::move(steps.search)](Searcher& searcher, const SearchOptions& options,
                                                         const SearchStreams& streams) {
        journal.emplace(path);
        check_or_begin(*journal, fingerprint_of(settings, options, searcher.database()));
        const SearchTotals replayed = replay(*journal, streams);
        if (replayed.queries > 0)
            session.console.note("resuming after " + counted(replayed.queries, "query", "queries"));

        SearchStreams rest = streams;
        rest.first_number = replayed.queries;
        rest.write = [&](std::vector<QueryResult> results) {
            journal->append(encode(results));
            streams.write(std::move(results));
        };
        SearchTotals totals = search(searcher, options, rest);
        totals.queries += replayed.queries;
        totals.query_letters += replayed.query_letters;
        return totals;
    };
    run_search(settings, session, steps);
    journal->remove();
}

}  // namespace strandline
