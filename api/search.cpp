#include "api/search.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <limits>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <utility>

#include "scoring/statistics.hpp"
#include "search/context.hpp"
#include "search/ranking.hpp"

namespace strandline {
namespace {

// Most jobs are read whole, so that their size is known before they start.
constexpr std::uint64_t kBytesAhead = 8 << 20;

// The letters of all queries, which a thread counts if the queue has not reached their end.
class LetterTotal {
public:
    LetterTotal(const QueryQueue& queries, const LetterCounter& count) : queries_(queries) {
        if (count && !queries.has_ended())
            counter_ = std::jthread(
                [this, &count](const std::stop_token& stop) { counted_ = count(stop).value_or(0); });
    }

    [[nodiscard]] bool is_known() const { return queries_.has_ended() || counted_ != 0; }
    [[nodiscard]] std::uint64_t at_least() const {
        return std::max(queries_.letters_read(), counted_.load());
    }

private:
    const QueryQueue& queries_;
    std::atomic<std::uint64_t> counted_ = 0;
    std::jthread counter_;
};

void keep_best_and_significant(QueryResult& result, double evalue) {
    bool is_best = true;
    for (Hit& hit : result.hits) {
        const auto first = hit.hsps.begin() + (std::exchange(is_best, false) ? 1 : 0);
        const auto is_chance = [&](const Hsp& hsp) { return hsp.evalue > evalue; };
        hit.hsps.erase(std::remove_if(first, hit.hsps.end(), is_chance), hit.hsps.end());
    }
    std::erase_if(result.hits, [](const Hit& hit) { return hit.hsps.empty(); });
}

}  // namespace

Search::Search(Searcher& searcher, SequenceInput queries, const SearchRequest& request, Observer observer)
    : searcher_(searcher),
      observer_(std::move(observer)),
      taxa_(std::make_shared<TaxonChoice>(searcher.database(), request.taxa, request.excluded_taxa)),
      subjects_(taxa_->among(
          choose_subjects(searcher.database(), request.ids, request.excluded_ids, observer_.warn),
          observer_.warn)),
      headers_(searcher.database().alphabet(), request.ids, request.excluded_ids, taxa_),
      evalue_of_best_(request.evalue_of_best),
      count_letters_(observer_.searching ? std::move(queries.count_letters) : nullptr),
      queries_(std::move(queries.next)) {
    read_first_queries(queries.share_read);
    options_ = resolve(request, queries.alphabet, searcher.database().alphabet(), queries.has_profiles);
    word_size_ = word_size_of(request, options_.mode);
    if (!word_size_) searcher_.expect_cells(expected_work());
}

// A twin keeps the original's device, unless it is to be exact and that one can only run words.
Search::Search(const Search& original, SequenceStream queries, Observer observer, bool drops_seeds)
    : searcher_(original.searcher_),
      observer_(std::move(observer)),
      taxa_(original.taxa_),
      subjects_(original.subjects_),
      headers_(original.headers_),
      evalue_of_best_(original.evalue_of_best_),
      queries_(std::move(queries)),
      options_(original.options_),
      word_size_(drops_seeds ? std::nullopt : original.word_size_),
      engine_(word_size_ == original.word_size_ ? original.engine_ : nullptr),
      device_(original.device_) {
    read_first_queries(nullptr);
    if (drops_seeds) options_.seeds.reset();
    device_.costs = {};
    if (!engine_ && !word_size_) searcher_.expect_cells(expected_work());
}

Search Search::twin(SequenceStream queries, Observer observer) const {
    return {*this, std::move(queries), std::move(observer), false};
}

Search Search::exact_twin(SequenceStream queries, Observer observer) const {
    return {*this, std::move(queries), std::move(observer), true};
}

SearchTotals Search::run(const ResultSink& write, const std::stop_token& stop, const SearchShare& share) {
    // A failed run has taken queries that it never answered.
    if (std::exchange(has_run_, true)) throw std::logic_error("a Search runs only once");
    std::ignore = device();
    SearchOptions options = share.subjects ? options_for_parts(options_) : options_;
    if (evalue_of_best_) options.evalue = std::max(options.evalue, *evalue_of_best_);
    const ResultSink trim_and_write = [&](std::vector<QueryResult> results) {
        for (QueryResult& result : results) {
            if (evalue_of_best_) keep_best_and_significant(result, options_.evalue);
            for (Hit& hit : result.hits) headers_.narrow(hit.title, hit.taxa, hit.has_parsed_id);
        }
        write(std::move(results));
    };
    EngineJob job{options, subjects_, queries_, trim_and_write, nullptr, stop, share.subjects};
    const LetterTotal letters(queries_, count_letters_);
    if (observer_.searching)
        job.progress = [&, skipped = queries_.letters_skipped()](double cells) {
            const bool is_total = letters.is_known();
            const double done = cells / share.of_work;
            observer_.searching({done, std::max(done, cells_of(letters.at_least() - skipped)), is_total});
        };

    const ScannerCosts before = engine_->scanner().report().costs;
    const SearchTotals totals = engine_->search(job);
    device_.costs = engine_->scanner().report().costs.since(before);
    return totals;
}

std::vector<QueryResult> Search::results(const std::stop_token& stop) {
    std::vector<QueryResult> all;
    run([&](std::vector<QueryResult> some) { std::ranges::move(some, std::back_inserter(all)); }, stop);
    return all;
}

bool Search::has_statistics() const { return find_statistics(options_.scoring).has_value(); }

const ScannerReport& Search::device() {
    if (!engine_) {
        engine_ = word_size_ ? searcher_.seed_engine(*word_size_, subjects_.totals(), options_)
                             : searcher_.exact_engine(observer_.note);
        device_ = engine_->scanner().report();
        device_.costs = {};
    }
    return device_;
}

ScanEstimate Search::estimate_scan() {
    return {expected_work() / device().typical_cells_per_second,
            queries_.has_ended() || expected_letters_.has_value()};
}

void Search::read_first_queries(const std::function<double(std::uint64_t)>& share_read) {
    queries_.read_ahead(std::numeric_limits<std::size_t>::max(), kBytesAhead);
    const double share = queries_.has_ended() ? 1 : share_read ? share_read(queries_.queries_read()) : 0;
    if (share > 0)
        expected_letters_ = std::llround(static_cast<double>(queries_.letters_read()) / std::min(share, 1.0));
}

double Search::expected_work() const {
    const double cells = cells_of(queries_.has_ended() ? queries_.letters_read()
                                                       : expected_letters_.value_or(queries_.letters_read()));
    constexpr double kSpeedupOfSites = 12;
    if (options_.max_mismatches) return cells / kSpeedupOfSites;
    if (!options_.seeds || options_.rounds.most > 1) return cells;
    // Seeds save little where a pair that they find is too long to be scored whole.
    constexpr double kSpeedupOfLongPairs = 4;
    const auto is_long = [&](std::uint64_t letters, std::uint64_t count) {
        return letters > count * whole_pair_limit_of(options_.mode);
    };
    const bool has_long_pairs = is_long(queries_.letters_read(), queries_.queries_read()) ||
                                is_long(subjects_.totals().letters, subjects_.totals().count);
    return cells / (has_long_pairs ? kSpeedupOfLongPairs : seeded_speedup(*options_.seeds));
}

double Search::cells_of(std::uint64_t query_letters) const {
    return static_cast<double>(query_letters) * cells_per_query_letter(options_, subjects_.totals()) *
           options_.rounds.expected();
}

}  // namespace strandline
