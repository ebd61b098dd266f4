#include "mpi/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "mpi/hardware_share.hpp"
#include "mpi/part_search.hpp"
#include "mpi/result_merger.hpp"
#include "mpi/shared_input.hpp"
#include "options/search_options.hpp"
#include "program/text.hpp"
#include "resume/encoding.hpp"
#include "resume/fingerprint.hpp"
#include "resume/resume.hpp"

namespace strandline {
namespace {

// From rank 0, before the search.
struct Plan {
    Fingerprint fingerprint;
    std::uint64_t finished_queries = 0;  // By an earlier run.
    Division division = Division::database;
};

// To rank 0, after the search.
struct RankReport {
    SearchTotals totals;
    std::string hardware;
};

STRANDLINE_SERIALIZE(Plan, fingerprint, finished_queries, division)
STRANDLINE_SERIALIZE(RankReport, totals, hardware)

SearchJob job_of_rank(const Arguments& arguments, Session& session, World& world) {
    SearchJob job = search_job(arguments);
    job.table_on_terminal = false;  // mpirun gives its ranks a terminal even if its own stdout is a file.
    job.ranks = world.size();
    share_inputs(job, world);
    take_own_share(job.hardware, arguments, world, session.console);
    return job;
}

std::uint64_t backlog_limit(const Hardware& hardware) {
    constexpr std::uint64_t kMost = 256 << 20;
    return hardware.memory == 0 ? kMost : std::min(kMost, hardware.memory / 16);
}

RankReport report_of(const PartSearch& part, Search& search) {
    return {part.totals(),
            search.device().device + " with " + counted(search.searcher().pool().size(), "thread")};
}

Division decide_division(const Arguments& arguments, Search& search, int ranks) {
    const std::string choice = arguments.text("divide").value_or("auto");
    if (search.options().rounds.make_profiles()) {
        if (choice == "database")
            throw Error(Fault::usage,
                        "each round of --iterations needs the whole database; use --divide queries");
        return Division::queries;
    }
    if (choice != "auto") return choice == "queries" ? Division::queries : Division::database;
    return choose_division(search.subjects(), search.queries(), ranks);
}

void write_all_results(PartSearch& own, World& world, ResultMerger& merger, const ResultSink& write) {
    for (Pause pause; !merger.is_done();) {
        world.check_others();
        bool has_news = false;
        for (int rank = 0; rank < world.size(); ++rank) {
            if (!merger.wants(rank)) continue;
            auto batch = rank == 0 ? own.try_fetch() : world.try_receive(rank, Topic::results);
            if (batch) merger.add(rank, from_bytes<std::vector<QueryResult>>(std::move(*batch)));
            has_news |= batch.has_value();
        }
        if (auto results = merger.take(); !results.empty()) write(std::move(results));
        if (has_news)
            pause = {};
        else
            pause();
    }
}

// Every rank reads all the queries. Work adds up over ranks, and each stage takes as long as on the slowest.
void add_totals(SearchTotals& sum, const SearchTotals& part) {
    sum.queries = part.queries;
    sum.query_letters = part.query_letters;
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
        const RankReport report =
            rank == 0 ? own : from_bytes<RankReport>(world.receive(rank, Topic::report));
        add_totals(totals, report.totals);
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

void search_own_part(const SearchJob& job, Session& session, World& world) {
    Search search = prepare_search(job, session);
    const Fingerprint fingerprint = fingerprint_of(search, job.queries);

    const auto plan = from_bytes<Plan>(world.receive(0, Topic::plan));
    if (const std::string_view what = difference(plan.fingerprint, fingerprint); !what.empty())
        throw Error(Fault::usage, fmt::format("has {} than rank 0", what));
    for (std::uint64_t skipped = 0; skipped < plan.finished_queries && search.queries().skip();) ++skipped;

    PartSearch part(search, {plan.division, world.rank(), world.size()}, backlog_limit(job.hardware));
    for (Pause pause; !part.is_fetched(); pause())
        if (const auto batch = part.try_fetch()) {
            world.send(0, Topic::results, *batch);
            pause = {};
        }
    world.send(0, Topic::report, to_bytes(report_of(part, search)));
}

}  // namespace

void lead_search(const Arguments& arguments, Session& session, World& world) {
    const SearchJob job = job_of_rank(arguments, session, world);
    JobSteps steps;
    steps.search = [&](Search& search, const ResultSink& write) {
        const Division division = decide_division(arguments, search, world.size());
        const Plan plan{fingerprint_of(search, job.queries), search.queries().queries_skipped(), division};
        world.send_to_others(Topic::plan, to_bytes(plan));

        PartSearch own(search, {division, 0, world.size()}, backlog_limit(job.hardware));
        ResultMerger merger(search.options(), division, world.size());
        write_all_results(own, world, merger, write);
        return gather_reports(report_of(own, search), world, division, session.console);
    };
    run_resumable_job(job, session, steps);
}

void follow_search(const Arguments& arguments, Session& session, World& world) {
    // Rank 0 reads the same inputs, and says the same of them.
    session.console.set_verbosity(Verbosity::errors);
    try {
        search_own_part(job_of_rank(arguments, session, world), session, world);
    } catch (const std::exception& error) {
        world.send_failure(error);
    }
}

}  // namespace strandline
