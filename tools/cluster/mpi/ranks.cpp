#include "cluster/mpi/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cluster/encoding.hpp"
#include "cluster/fingerprint.hpp"
#include "cluster/mpi/hardware_share.hpp"
#include "cluster/mpi/part_search.hpp"
#include "cluster/mpi/result_merger.hpp"
#include "cluster/mpi/shared_input.hpp"
#include "cluster/resume.hpp"
#include "program/text.hpp"

namespace strandline {
namespace {

// From rank 0, before the search.
struct Plan {
    Fingerprint fingerprint;
    std::uint64_t first_number = 0;  // The queries before it were finished by an earlier run.
    Division division = Division::database;
};

// To rank 0, after the search.
struct RankReport {
    SearchTotals totals;
    std::string hardware;
};

auto members(Is<Plan> auto& plan) { return std::tie(plan.fingerprint, plan.first_number, plan.division); }
auto members(Is<RankReport> auto& report) { return std::tie(report.totals, report.hardware); }

SearchSettings settings_of_rank(const Arguments& arguments, Session& session, World& world) {
    SearchSettings settings = search_settings(arguments);
    settings.table_on_terminal =
        false;  // mpirun gives its ranks a terminal even if its own stdout is a file.
    share_inputs(settings, world);
    take_own_share(settings.hardware, arguments, world, session.console);
    return settings;
}

std::uint64_t backlog_limit(const Hardware& hardware) {
    constexpr std::uint64_t kMost = 256 << 20;
    return hardware.memory == 0 ? kMost : std::min(kMost, hardware.memory / 16);
}

RankReport report_of(const PartSearch& part, Searcher& searcher) {
    return {part.totals(), searcher.engine().scanner().report().device + " with " +
                               counted(searcher.pool().size(), "thread")};
}

// May read queries ahead, which `streams` then gives again.
Division decide_division(const Arguments& arguments, const Database& database, int ranks,
                         SearchStreams& streams) {
    const std::string choice = arguments.text("divide").value_or("auto");
    if (choice != "auto") return choice == "queries" ? Division::queries : Division::database;

    constexpr std::uint64_t kMostLetters = 32 << 20;
    std::vector<Sequence> ahead;
    bool has_more = true;
    for (std::uint64_t letters = 0; letters < kMostLetters && ahead.size() < kQueriesToBalance * ranks;) {
        Sequence query;
        has_more = streams.next_query(query);
        if (!has_more) break;
        letters += query.letters.size();
        ahead.push_back(std::move(query));
    }
    const Division division = choose_division(database, ahead, ranks);
    std::ranges::reverse(ahead);
    streams.next_query = [ahead = std::move(ahead), has_more,
                          next = std::move(streams.next_query)](Sequence& query) mutable {
        if (ahead.empty()) return has_more && next(query);
        query = std::move(ahead.back());
        ahead.pop_back();
        return true;
    };
    return division;
}

void write_all_results(PartSearch& own, World& world, ResultMerger& merger, const SearchStreams& streams) {
    for (Pause pause; !merger.is_done();) {
        world.check_others();
        bool has_news = false;
        for (int rank = 0; rank < world.size(); ++rank) {
            if (!merger.wants(rank)) continue;
            const auto batch = rank == 0 ? own.try_fetch() : world.try_receive(rank, Subject::results);
            if (batch) merger.add(rank, decode<std::vector<QueryResult>>(*batch));
            has_news |= batch.has_value();
        }
        if (auto results = merger.take(); !results.empty()) streams.write(std::move(results));
        if (has_news)
            pause = {};
        else
            pause();
    }
}

// Counts add up over ranks, and each stage takes as long as on the slowest.
void add_totals(SearchTotals& sum, const SearchTotals& part, Division division) {
    const bool has_other_queries = division == Division::queries;
    sum.queries = part.queries + (has_other_queries ? sum.queries : 0);
    sum.query_letters = part.query_letters + (has_other_queries ? sum.query_letters : 0);
    sum.cells += part.cells;
    sum.rescored_cells += part.rescored_cells;
    sum.candidates += part.candidates;
    sum.aligned_pairs += part.aligned_pairs;
    for (const auto stage :
         {&SearchTotals::read_seconds, &SearchTotals::scan_seconds, &SearchTotals::finish_seconds,
          &SearchTotals::align_seconds, &SearchTotals::write_seconds})
        sum.*stage = std::max(sum.*stage, part.*stage);
}

SearchTotals gather_reports(const RankReport& own, World& world, Division division, Console& console) {
    SearchTotals totals;
    std::map<std::string, int> ranks_by_hardware;
    for (int rank = 0; rank < world.size(); ++rank) {
        const RankReport report = rank == 0 ? own : decode<RankReport>(world.receive(rank, Subject::report));
        add_totals(totals, report.totals, division);
        ++ranks_by_hardware[report.hardware];
    }
    std::vector<std::string> kinds;
    kinds.reserve(ranks_by_hardware.size());
    for (const auto& [hardware, ranks] : ranks_by_hardware)
        kinds.push_back(counted(ranks, "rank") + " on " + hardware);
    console.note(fmt::format("divided the {} among {}",
                             division == Division::queries ? "queries" : "database", join(kinds, " and ")));
    return totals;
}

void search_own_part(const SearchSettings& settings, Session& session, World& world) {
    const auto searcher = std::make_shared<Searcher>(settings, session.console);
    session.leftovers.push_back(searcher);
    const SequenceInput queries = open_named_queries(settings, session.console);
    const SearchOptions options = search_options(settings, queries.alphabet, searcher->database().alphabet());
    const Fingerprint fingerprint = fingerprint_of(settings, options, searcher->database());

    const auto plan = decode<Plan>(world.receive(0, Subject::plan));
    if (const std::string_view what = difference(plan.fingerprint, fingerprint); !what.empty())
        throw Error(Fault::usage, fmt::format("has {} than rank 0", what));
    Sequence finished;
    for (std::uint64_t skipped = 0; skipped < plan.first_number && queries.next(finished);) ++skipped;

    PartSearch part(*searcher, options,
                    {.next_query = queries.next, .write = nullptr, .first_number = plan.first_number},
                    {plan.division, world.rank(), world.size()}, backlog_limit(settings.hardware));
    for (Pause pause; !part.is_fetched(); pause())
        if (const auto batch = part.try_fetch()) {
            world.send(0, Subject::results, *batch);
            pause = {};
        }
    world.send(0, Subject::report, encode(report_of(part, *searcher)));
}

}  // namespace

void lead_search(const Arguments& arguments, Session& session, World& world) {
    const SearchSettings settings = settings_of_rank(arguments, session, world);
    SearchSteps steps;
    steps.search = [&](Searcher& searcher, const SearchOptions& options, SearchStreams streams) {
        const Division division = decide_division(arguments, searcher.database(), world.size(), streams);
        const Plan plan{fingerprint_of(settings, options, searcher.database()), streams.first_number,
                        division};
        world.send_to_others(Subject::plan, encode(plan));

        PartSearch own(searcher, options, streams, {division, 0, world.size()},
                       backlog_limit(settings.hardware));
        ResultMerger merger(options, division, world.size());
        write_all_results(own, world, merger, streams);
        return gather_reports(report_of(own, searcher), world, division, session.console);
    };
    run_resumable_search(settings, session, steps);
}

void follow_search(const Arguments& arguments, Session& session, World& world) {
    session.console.set_silent();  // Rank 0 reads the same inputs, and says the same of them.
    try {
        search_own_part(settings_of_rank(arguments, session, world), session, world);
    } catch (const std::exception& error) {
        world.send_failure(error);
    }
}

}  // namespace strandline
