#include "search/batch.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace strandline {
namespace {

// Lists are settled during the scan when they hold this many candidates for each query, or in all.
constexpr std::uint64_t kWaitingPerQuery = 1 << 14, kWaitingPerBatch = 1 << 21;
constexpr std::size_t kFewRegions = 1024;
// About so many hits are finished, and held in memory, before they are written.
constexpr std::uint64_t kHitsAtOnce = 1 << 15;

// One hit more than is asked for tells whether the list was cut. Culling needs them all.
std::uint64_t list_size(const SearchOptions& options) {
    const bool all = options.top == 0 || options.top == std::numeric_limits<std::uint64_t>::max();
    return all || options.culling_limit != 0 ? 0 : options.top + 1;
}

// Joins regions that have the same rows and whose columns touch. A low threshold flags whole chromosomes.
void join_regions(std::vector<Candidate>& candidates) {
    const auto rows = [](const Candidate& one) {
        return std::tie(one.subject, one.strand, one.frame, one.region.query);
    };
    std::ranges::sort(candidates, {},
                      [&](const Candidate& one) { return std::pair(rows(one), one.region.subject.begin); });
    auto last = candidates.begin();
    for (const Candidate& next : std::span(candidates).subspan(1)) {
        Interval& columns = last->region.subject;
        if (rows(next) == rows(*last) && next.region.subject.begin <= columns.end)
            columns.end = std::max(columns.end, next.region.subject.end);
        else
            *++last = next;
    }
    candidates.erase(last + 1, candidates.end());
}

}  // namespace

Batch::Batch(std::vector<Sequence> sequences, const BatchServices& services)
    : services_(services),

      settle_at_(std::min(kWaitingPerQuery * sequences.size(), kWaitingPerBatch)) {
    std::vector<std::optional<Query>> queries(sequences.size());
    services.pool.for_each(queries.size(), [&](std::size_t i) {
        queries[i].emplace(std::move(sequences[i]), services.setting);
    });
    entries_.reserve(queries.size());
    for (std::optional<Query>& prepared : queries) {
        entries_.push_back({std::move(*prepared), static_cast<std::uint32_t>(strands_.size()),
                            HitList(list_size(services.setting.options))});
        const Query& query = entries_.back().query;
        for (const Strand& strand : query.strands()) {
            strands_.push_back({query.profile(strand), strand.masked});
            entry_of_strand_.push_back(entries_.size() - 1);
        }
    }
}

int Batch::threshold(std::uint32_t strand, std::uint32_t shortest, std::uint32_t longest) const {
    const SearchSetting& setting = services_.setting;
    const Entry& entry = entries_[entry_of_strand_[strand]];
    const auto to_reach = [&](double evalue) {
        return entry.query.threshold(entry.query.strands()[strand - entry.first_strand], evalue,
                                     setting.aligned_length(shortest, 3), setting.aligned_length(longest, 1));
    };
    // The bar holds only for a subject's best alignment. It can serve as a threshold only where that one's
    // candidate brings all the others along: in a whole pair of one strand and one frame.
    const bool may_rise = setting.options.mode == SearchMode::blastp &&
                          setting.options.composition != CompositionMode::adjust_matrix &&
                          std::max(longest, strands_[strand].profile.length()) <= setting.whole_pair_limit;
    std::optional<Rank> bar;
    if (may_rise && has_settled_) {
        const std::lock_guard lock(mutex_);
        bar = entry.bar;
    }
    if (!bar) return to_reach(setting.candidate_evalue);
    if (bar->evalue() > 0) return to_reach(bar->evalue());
    return std::max(to_reach(kLeastEvalue), bar->score() * setting.options.scoring.scale);
}

void Batch::add(std::span<const Candidate> candidates) {
    const std::lock_guard lock(mutex_);
    for (Candidate candidate : candidates) {
        Entry& entry = entries_[entry_of_strand_[candidate.strand]];
        candidate.strand -= entry.first_strand;
        entry.waiting.push_back(candidate);
        ++waiting_;
        if (!services_.setting.scan_is_exact || candidate.region == Region{} ||
            entry.waiting.size() < 2 * entry.joined_size + kFewRegions)
            continue;
        waiting_ -= entry.waiting.size();
        join_regions(entry.waiting);
        waiting_ += entry.joined_size = entry.waiting.size();
    }
    candidate_count_ += candidates.size();
}

void Batch::complete(Range subjects) {
    if (subjects.size() == 0) return;
    {
        const std::lock_guard lock(mutex_);
        if (const auto before = complete_.extract(subjects.begin)) subjects.begin = before.mapped();
        complete_[subjects.end] = subjects.begin;
        if (waiting_ < settle_at_) return;
    }
    settle_early();
}

void Batch::advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) {
    services_.advance(scanned_cells, rescored_cells);
}

// Bounds the memory that candidates take, and raises the bars. Other scanning threads wait for it if they
// find the lists too long as well.
void Batch::settle_early() {
    const std::lock_guard settling(settling_);
    if (const std::lock_guard lock(mutex_); waiting_ < settle_at_) return;
    services_.pool.for_each(entries_.size(), [&](std::size_t i) {
        Entry& entry = entries_[i];
        settle(entry, take_complete(entry));
        const std::lock_guard lock(mutex_);
        entry.bar = entry.hits.bar();
    });
    const std::lock_guard lock(mutex_);
    settle_at_ = std::max(settle_at_, 2 * waiting_);
    has_settled_ = true;
}

// A list that is not much longer than its top N takes less room as candidates than as hits, and is left.
std::vector<Candidate> Batch::take_complete(Entry& entry) {
    const std::lock_guard lock(mutex_);
    const std::uint64_t kept = list_size(services_.setting.options);
    if (kept == 0 || entry.waiting.size() / 4 < kept) return {};
    const auto ready =
        std::partition(entry.waiting.begin(), entry.waiting.end(), [&](const Candidate& candidate) {
            const auto range = complete_.upper_bound(candidate.subject);
            return range == complete_.end() || range->second > candidate.subject;
        });
    std::vector<Candidate> taken(ready, entry.waiting.end());
    entry.waiting.erase(ready, entry.waiting.end());
    waiting_ -= taken.size();
    return taken;
}

void Batch::settle(Entry& entry, std::vector<Candidate> candidates) const {
    if (candidates.empty()) return;
    const Finisher finisher(entry.query, services_.setting, services_.scanner, services_.pool);
    entry.hits.settle(std::move(candidates), finisher, services_.pool, [&] { services_.advance(0, 0); });
}

std::vector<QueryResult> Batch::finish_some() {
    const std::uint64_t most = list_size(services_.setting.options);
    const std::size_t first = finished_entries_;
    for (std::uint64_t hits = 0; finished_entries_ < entries_.size() && hits < kHitsAtOnce;
         ++finished_entries_) {
        const std::uint64_t waiting = entries_[finished_entries_].waiting.size();
        hits += most != 0 ? std::min(waiting, most) : waiting;
    }
    // The longest first, so that no thread is left with a long one at the end.
    std::vector<Entry*> order;
    for (std::size_t i = first; i < finished_entries_; ++i) order.push_back(&entries_[i]);
    std::ranges::stable_sort(order, std::greater{},
                             [](Entry* entry) { return entry->query.sequence().letters.size(); });
    std::vector<QueryResult> results(order.size());
    services_.pool.for_each(order.size(),
                            [&](std::size_t i) { results[order[i] - &entries_[first]] = finish(*order[i]); });
    return results;
}

QueryResult Batch::finish(Entry& entry) {
    settle(entry, std::exchange(entry.waiting, {}));
    finished_subjects_ += entry.hits.finished_subjects();
    QueryResult result;
    result.hits = entry.hits.release();
    result.capped = entry.hits.capped();
    result.too_short = result.hits.empty() && entry.query.too_short();
    cut_to_top(result, services_.setting.options);
    if (!entry.query.strands().empty()) {
        if (const auto& statistics = entry.query.strands().front().statistics) {
            result.length_adjustment = statistics->length_adjustment();
            result.effective_space = statistics->effective_space();
        }
    }
    result.query = entry.query.release();
    return result;
}

}  // namespace strandline
