#include "search/rounds.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "search/finisher.hpp"
#include "search/loci.hpp"
#include "search/near_best.hpp"
#include "search/relatives.hpp"

namespace strandline {
namespace {

// A query on its way through the rounds.
struct Traveller {
    NumberedQuery input;
    Family family = {};                        // For its next round.
    std::vector<std::uint64_t> included = {};  // The subjects of that family, ascending.
    std::vector<QueryResult> results = {};     // Those that are to be written.

    [[nodiscard]] bool is_done() const { return !results.empty() && results.back().is_last_round; }
};

bool feeds_next_round(unsigned round, const Rounds& rounds) {
    return round < rounds.most || rounds.reports_all;
}

// What a round includes does not depend on the limits of the report.
SearchOptions options_of_round(SearchOptions options, unsigned round) {
    if (round > 1) use_profiles(options);
    if (!feeds_next_round(round, options.rounds)) {
        options.rounds = {};  // Its alignments need no firm columns.
        return options;
    }
    options.evalue = std::max(options.evalue, options.rounds.inclusion);
    options.max_hsps = 0;
    options.within.reset();
    if (std::exchange(options.per_locus, 0) != 0) options.top = 0;
    if (options.top != 0) options.top = std::max(options.top, kMostIncludedSubjects);
    return options;
}

void keep_within_limits(QueryResult& result, const SearchOptions& options) {
    if (options.per_locus != 0) keep_best_of_loci(result.hits, options.per_locus);
    for (Hit& hit : result.hits) {
        std::erase_if(hit.hsps, [&](const Hsp& hsp) { return hsp.evalue > options.evalue; });
        if (options.max_hsps != 0 && hit.hsps.size() > options.max_hsps) hit.hsps.resize(options.max_hsps);
    }
    if (std::erase_if(result.hits, [](const Hit& hit) { return hit.hsps.empty(); }) > 0) result.cut = false;
    if (options.within) keep_near_best(result.hits, *options.within);
    if (options.top == 0 || result.hits.size() <= options.top) return;
    result.hits.resize(options.top);
    result.hits.shrink_to_fit();
    result.cut = true;
}

// The rows that the query came with stay in every round.
void include_hits(const QueryResult& result, double inclusion, Traveller& traveller) {
    const Sequence& query = traveller.input.sequence;
    std::vector<Relative> rows = query.family.relatives;
    if (rows.empty()) rows.push_back({0, query.letters});
    for (const Hit& hit : result.hits) {
        if (hit.hsps.front().evalue > inclusion || traveller.included.size() == kMostIncludedSubjects) break;
        traveller.included.push_back(hit.subject);
        for (const Hsp& hsp : hit.hsps)
            if (hsp.evalue <= inclusion && !hsp.firm_columns.empty()) rows.push_back(relative_of(hsp));
    }
    std::ranges::sort(traveller.included);
    traveller.family = traveller.included.empty() ? Family{} : Family{std::move(rows)};
}

void take_result(QueryResult result, unsigned round, const SearchOptions& options, Traveller& traveller) {
    const Rounds& rounds = options.rounds;
    const std::vector<std::uint64_t> before = std::exchange(traveller.included, {});
    for (Hit& hit : result.hits) hit.was_included = std::ranges::binary_search(before, hit.subject);
    if (feeds_next_round(round, rounds)) {
        include_hits(result, rounds.inclusion, traveller);
        result.converged = round > 1 && std::ranges::includes(before, traveller.included);
    }
    result.number = traveller.input.number;
    result.round = round;
    result.is_last_round = round == rounds.most || result.converged || traveller.included.empty();
    if (!result.is_last_round && !rounds.reports_all) return;

    keep_within_limits(result, options);
    if (rounds.reports_all)
        result.next_family = traveller.family;
    else
        result.query = std::move(traveller.input.sequence);
    if (result.is_last_round) traveller.family = {};
    traveller.results.push_back(std::move(result));
}

BatchSize size_of_group(const EngineJob& job, std::uint64_t memory) {
    constexpr std::uint64_t kMostLetters = 1 << 22;
    const SearchOptions& options = job.options;
    const std::uint64_t subjects = job.subjects.totals().count,
                        rows = std::min(subjects, kMostIncludedSubjects);
    const std::uint64_t hits = options.top == 0 ? rows : std::min(subjects, options.top);
    const std::uint64_t results = options.rounds.reports_all ? options.rounds.expected() : 1;
    return {.letters = kMostLetters,
            .last_letters = kMostLetters,
            .overhead = 0,
            .bytes = memory,
            .query_bytes = {
                .each = sizeof(Traveller) + results * (rows * sizeof(Relative) + hits * bytes_of_hit(0)),
                .per_letter = results * (rows + 2 * hits)}};
}

class RoundSearch {
public:
    RoundSearch(const EngineJob& job, const SearchOnce& search_once, ThreadPool& pool)
        : job_(job), search_once_(search_once), pool_(pool) {}

    void search(std::vector<NumberedQuery> queries) {
        group_.clear();
        written_ = 0;
        std::uint64_t letters = 0;
        for (NumberedQuery& query : queries) {
            letters += query.sequence.letters.size();
            group_.push_back({std::move(query)});
            group_.back().family = group_.back().input.sequence.family;
        }
        const double cells = letters * cells_per_query_letter(job_.options, job_.subjects.totals());
        const unsigned expected = job_.options.rounds.expected();
        const double first = progress_;
        for (unsigned round = 1; written_ < group_.size(); ++round) {
            progress_ = std::max(progress_, first + std::min(round - 1, expected) * cells);
            run_round(round);
        }
        progress_ = std::max(progress_, first + expected * cells);
    }

    [[nodiscard]] const SearchTotals& totals() const { return totals_; }

private:
    void run_round(unsigned round) {
        std::vector<Traveller*> active;
        for (Traveller& traveller : std::span(group_).subspan(written_))
            if (!traveller.is_done()) active.push_back(&traveller);
        QueryQueue queue([&active, next = std::size_t{0}](Sequence& sequence) mutable {
            if (next == active.size()) return false;
            Traveller& traveller = *active[next++];
            const Sequence& query = traveller.input.sequence;
            sequence = {query.title, query.letters, query.lowercase, std::move(traveller.family)};
            return true;
        });
        const auto take = [&](std::vector<QueryResult>&& results) {
            pool_.for_each(results.size(), [&](std::size_t i) {
                Traveller& traveller = *active[results[i].number];
                take_result(std::move(results[i]), round, job_.options, traveller);
            });
            write_finished();
        };
        const SearchOptions options = options_of_round(job_.options, round);
        EngineJob once{options, job_.subjects, queue, take, nullptr, job_.stop};
        if (job_.progress) once.progress = [&](double cells) { job_.progress(progress_ + cells); };
        const SearchTotals totals = search_once_(once);
        progress_ += totals.cells;
        totals_.add(totals);
    }

    void write_finished() {
        std::vector<QueryResult> results;
        for (; written_ < group_.size() && group_[written_].is_done(); ++written_)
            std::ranges::move(group_[written_].results, std::back_inserter(results));
        if (!results.empty()) job_.write(std::move(results));
    }

    const EngineJob& job_;
    const SearchOnce& search_once_;
    ThreadPool& pool_;
    std::vector<Traveller> group_;
    std::size_t written_ = 0;
    double progress_ = 0;  // Cells so far, as if no query had converged before the expected round.
    SearchTotals totals_;
};

}  // namespace

SearchTotals search_in_rounds(const EngineJob& job, const SearchOnce& search_once, ThreadPool& pool,
                              std::uint64_t memory) {
    if (job.share) throw std::logic_error("a round needs the hits of all subjects");
    RoundSearch rounds(job, search_once, pool);
    const BatchSize size = size_of_group(job, memory);
    for (std::vector<NumberedQuery> group; !(group = job.queries.take_batch(size)).empty();)
        rounds.search(std::move(group));
    SearchTotals totals = rounds.totals();
    totals.queries = job.queries.queries_read();
    totals.query_letters = job.queries.letters_read();
    return totals;
}

}  // namespace strandline
