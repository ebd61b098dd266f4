#include "search/batch.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace strandline {
namespace {

// Lists are finished during the scan when they hold this many candidates for each query, or in all.
constexpr std::uint64_t kWaitingPerQuery = 1 << 14, kWaitingPerBatch = 1 << 21;
constexpr std::size_t kFewRegions = 1024;
// About so many hits are finished, and held in memory, before they are written.
constexpr std::uint64_t kHitsAtOnce = 1 << 16;

// The memory is shared out in equal parts. Three batches can have waiting candidates, and the hits of lists
// that finished early. Two can have lists that are being finished, and a wave of pairs. Seldom are all at
// their limit.
std::uint64_t part_of_memory(const BatchServices& services) {
    return std::min<std::uint64_t>(services.memory / 8, 256 << 20);
}

std::uint64_t most_in_memory(const BatchServices& services) {
    return part_of_memory(services) / sizeof(Candidate);
}

// One hit more than is asked for tells whether the list was cut. Culling needs them all.
std::uint64_t list_size(const SearchOptions& options) {
    const bool all = options.top == 0 || options.top == std::numeric_limits<std::uint64_t>::max();
    return all || options.culling_limit != 0 ? 0 : options.top + 1;
}

std::uint64_t most_hits(std::uint64_t candidates, const SearchOptions& options) {
    return list_size(options) != 0 ? std::min(candidates, list_size(options)) : candidates;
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

Batch::Batch(std::vector<NumberedQuery> queries, const BatchServices& services)
    : services_(services),
      finish_early_at_(
          std::min({kWaitingPerQuery * queries.size(), kWaitingPerBatch, most_in_memory(services) / 4 * 3})) {
    std::vector<std::optional<Query>> prepared(queries.size());
    services.pool.for_each(queries.size(), [&](std::size_t i) {
        prepared[i].emplace(std::move(queries[i].sequence), services.context);
    });
    entries_.reserve(queries.size());
    for (std::size_t i = 0; i < queries.size(); ++i) {
        entries_.push_back({queries[i].number, std::move(*prepared[i]),
                            static_cast<std::uint32_t>(strands_.size()),
                            HitList(list_size(services.context.options))});
        const Query& query = entries_.back().query;
        for (const Strand& strand : query.strands()) {
            strands_.push_back({query.profile(strand), strand.masked, static_cast<std::uint32_t>(i)});
            entry_of_strand_.push_back(entries_.size() - 1);
        }
        order_.push_back(&entries_.back());
    }
    unfinished_ = order_;
}

int Batch::threshold(std::uint32_t strand, std::uint32_t shortest, std::uint32_t longest) const {
    const SearchContext& context = services_.context;
    const Entry& entry = entries_[entry_of_strand_[strand]];
    const auto to_reach = [&](double evalue) {
        return entry.query.threshold(entry.query.strands()[strand - entry.first_strand], evalue,
                                     context.aligned_length(shortest, 3), context.aligned_length(longest, 1));
    };
    // The cutoff holds only for a subject's best alignment. It can serve as a threshold only where that one's
    // candidate brings all the others along: in a whole pair of one strand and one frame.
    const bool may_rise = context.options.mode == SearchMode::blastp &&
                          context.options.composition != CompositionMode::adjust_matrix &&
                          std::max(longest, strands_[strand].profile.length()) <= context.whole_pair_limit;
    std::optional<Rank> cutoff;
    if (may_rise && has_cutoffs_) {
        const std::lock_guard lock(mutex_);
        cutoff = entry.cutoff;
    }
    if (!cutoff) return to_reach(context.candidate_evalue);
    if (cutoff->evalue() > 0) return to_reach(cutoff->evalue());
    return std::max(to_reach(kLeastEvalue), cutoff->score() * context.options.scoring.scale);
}

void Batch::add(std::span<const Candidate> candidates) {
    const std::lock_guard lock(mutex_);
    for (Candidate candidate : candidates) {
        Entry& entry = entries_[entry_of_strand_[candidate.strand]];
        candidate.strand -= entry.first_strand;
        entry.waiting.push_back(candidate);
        ++waiting_;
        ++in_memory_;
        if (!services_.context.scan_is_exact || candidate.is_whole_pair() ||
            entry.waiting.size() < 2 * entry.joined_size + kFewRegions)
            continue;
        const std::size_t before = entry.waiting.size();
        join_regions(entry.waiting);
        entry.joined_size = entry.waiting.size();
        waiting_ -= before - entry.joined_size;
        in_memory_ -= before - entry.joined_size;
    }
    candidate_count_ += candidates.size();
    if (in_memory_ > most_in_memory(services_)) move_to_disk();
}

void Batch::move_to_disk() {
    for (Entry& entry : entries_) {
        file_.append(entry.on_disk, std::exchange(entry.waiting, {}));
        entry.joined_size = 0;
    }
    in_memory_ = 0;
}

void Batch::complete(Range subjects) {
    if (subjects.size() == 0) return;
    {
        const std::lock_guard lock(mutex_);
        if (const auto before = complete_.extract(subjects.begin)) subjects.begin = before.mapped();
        complete_[subjects.end] = subjects.begin;
        if (waiting_ < finish_early_at_) return;
    }
    finish_early();
}

void Batch::advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) {
    services_.advance(scanned_cells, rescored_cells);
}

// Bounds the memory that candidates take, and raises the cutoffs. Other scanning threads wait for it if they
// find the lists too long as well.
void Batch::finish_early() {
    const std::lock_guard finishing_early(finishing_early_);
    if (const std::lock_guard lock(mutex_); waiting_ < finish_early_at_) return;
    const std::vector<Entry*> entries = lists_to_shorten();
    for (std::span<Entry* const> left = entries; !left.empty();) {
        const std::span<Entry* const> some = first_that_fit(left);
        finish_waiting(some, Subjects::complete);
        left = left.subspan(some.size());
    }
    const std::lock_guard lock(mutex_);
    for (Entry* entry : entries) entry->cutoff = entry->hits.cutoff();
    finish_early_at_ = std::max(finish_early_at_, 2 * waiting_);
    has_cutoffs_ = true;
}

// A list that is not much longer than its top N takes less room as candidates than as hits, and is left.
std::vector<Batch::Entry*> Batch::lists_to_shorten() {
    const std::uint64_t kept = list_size(services_.context.options);
    const std::lock_guard lock(mutex_);
    std::vector<Entry*> entries;
    for (Entry& entry : entries_) {
        if (kept == 0 || entry.candidates() / 4 < kept) continue;
        if (!entry.finishes_early && early_hit_bytes_ < part_of_memory(services_)) {
            entry.finishes_early = true;
            early_hit_bytes_ += bytes_of_hits(entry);
        }
        if (entry.finishes_early) entries.push_back(&entry);
    }
    return entries;
}

std::uint64_t Batch::bytes_of_hits(const Entry& entry) const {
    const std::uint64_t longest = services_.context.subjects.totals().longest;
    return most_hits(entry.candidates(), services_.context.options) *
           bytes_of_hit(std::min<std::uint64_t>(entry.query.sequence().letters.size(), longest));
}

// At least one.
std::span<Batch::Entry* const> Batch::first_that_fit(std::span<Entry* const> entries) const {
    const std::lock_guard lock(mutex_);
    std::size_t count = 0;
    for (std::uint64_t hits = 0, bytes = 0; count < entries.size(); ++count) {
        const Entry& entry = *entries[count];
        if (entry.candidates() == 0) continue;
        hits += most_hits(entry.candidates(), services_.context.options);
        bytes += bytes_of_hits(entry) + entry.candidates() * HitList::kBytesPerCandidate;
        if (count > 0 && (hits > kHitsAtOnce || bytes > part_of_memory(services_))) break;
    }
    return entries.first(count);
}

void Batch::finish_waiting(std::span<Entry* const> entries, Subjects subjects) {
    std::vector<HitList*> lists(entries.size());
    services_.pool.for_each_of_many(entries.size(), [&](std::size_t i) {
        Entry& entry = *entries[i];
        entry.hits.line_up(entry.query, take_candidates(entry, subjects), services_.finisher);
        lists[i] = &entry.hits;
    });
    finish_lists(std::move(lists), services_.finisher, services_.pool, part_of_memory(services_));
}

std::vector<Candidate> Batch::take_candidates(Entry& entry, Subjects subjects) {
    const std::lock_guard lock(mutex_);
    waiting_ -= entry.candidates();
    in_memory_ -= entry.waiting.size();
    std::vector<Candidate> taken = std::exchange(entry.waiting, {});
    file_.read(std::exchange(entry.on_disk, {}), taken);
    if (subjects == Subjects::all) return taken;
    const auto incomplete = std::partition(taken.begin(), taken.end(), [&](const Candidate& candidate) {
        const auto range = complete_.upper_bound(candidate.subject);
        return range != complete_.end() && range->second <= candidate.subject;
    });
    entry.waiting.assign(incomplete, taken.end());
    taken.erase(incomplete, taken.end());
    waiting_ += entry.waiting.size();
    in_memory_ += entry.waiting.size();
    return taken;
}

std::vector<QueryResult> Batch::finish_some() {
    const std::span<Entry* const> some = first_that_fit(unfinished_);
    unfinished_ = unfinished_.subspan(some.size());
    finish_waiting(some, Subjects::all);
    std::vector<QueryResult> results(some.size());
    services_.pool.for_each_of_many(some.size(), [&](std::size_t i) { results[i] = result_of(*some[i]); });
    return results;
}

QueryResult Batch::result_of(Entry& entry) const {
    QueryResult result;
    result.number = entry.number;
    result.hits = entry.hits.release();
    result.capped = entry.hits.capped();
    result.too_short = result.hits.empty() && entry.query.too_short();
    cut_to_top(result, services_.context.options);
    if (const Statistics* statistics = entry.query.statistics())
        result.parameters = {statistics->lambda, statistics->k, statistics->entropy};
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
