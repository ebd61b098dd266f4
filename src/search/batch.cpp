#include "search/batch.hpp"

#include <algorithm>
#include <exception>
#include <limits>
#include <numeric>
#include <utility>

namespace strandline {
namespace {

// Lists are finished during the scan when they hold this many candidates for each query, or in all.
constexpr std::uint64_t kWaitingPerQuery = 1 << 14, kWaitingPerBatch = 1 << 21;
// A list that is not so many times as long as its top N gains too little by that.
constexpr std::uint64_t kLongListFactor = 4;
// Where the hits near the best are wanted, a list counts as one for a top N of this size.
constexpr std::uint64_t kHitsNearBest = 16;
// About so many hits are finished, and held in memory, before they are written.
constexpr std::uint64_t kHitsAtOnce = 1 << 16;

// Short strands have up to so many letters, and one thread finishes about so many of their hits in one go.
constexpr std::uint64_t kShortStrand = 160, kHitsOfThread = 3000;

// The memory is shared out in equal parts. Three batches can have waiting candidates, and the hits of lists
// that finished early. Two can have lists that are being finished, and a wave of pairs. Seldom are all at
// their limit.
std::uint64_t part_of_memory(const BatchServices& services) {
    return std::min<std::uint64_t>(services.memory / 8, 256 << 20);
}

std::int64_t most_in_memory(const BatchServices& services) {
    return part_of_memory(services) / sizeof(Candidate);
}

// One hit more than is asked for tells whether the list was cut. Winnowing needs them all, and those
// near the best may be any number.
std::uint64_t list_size(const SearchOptions& options) {
    const bool all = options.top == 0 || options.top == std::numeric_limits<std::uint64_t>::max();
    return all || options.winnows() || options.within ? 0 : options.top + 1;
}

std::uint64_t most_hits(std::uint64_t candidates, const SearchOptions& options) {
    return list_size(options) != 0 ? std::min(candidates, list_size(options)) : candidates;
}

std::int64_t first_early_finish(std::uint64_t queries, const BatchServices& services) {
    const SearchOptions& options = services.context.options;
    const std::uint64_t size = options.within ? kHitsNearBest : list_size(options);
    const std::uint64_t in_all =
        options.seeds ? queries * kLongListFactor * std::min(size, kWaitingPerQuery) : 0;
    return std::min<std::int64_t>(std::min(kWaitingPerQuery * queries, std::max(kWaitingPerBatch, in_all)),
                                  most_in_memory(services) / 4 * 3);
}

// The cutoff holds only for a subject's best alignment, and for scores that no correction raises. It can
// serve for a whole pair if no other pair of that subject needs it: in one strand and one frame, or where
// only the best alignment is reported.
bool cutoff_holds_for_pairs(const SearchOptions& options) {
    return (options.mode == SearchMode::blastp || options.max_hsps == 1) &&
           options.composition != CompositionMode::adjust_matrix;
}

}  // namespace

Batch::Entry::Entry(NumberedQuery numbered, const SearchContext& context,
                    const StatisticsByLength& statistics)
    : query(std::move(numbered.sequence), context, statistics),
      number(numbered.number),
      hits(list_size(context.options), query.within(), context.options.per_locus) {}

QueryBytes Batch::query_bytes(const SearchOptions& options) {
    constexpr std::uint64_t kAllocatorBytes = 128, kProfileBytesPerLetter = 256;
    const std::uint64_t directions = directions_of_query(options);
    const std::uint64_t strands = directions * (translates_query(options.mode) ? 3 : 1);
    const bool has_own_letters = translates_query(options.mode) || options.mode == SearchMode::blastn;
    return {.each = sizeof(Entry) + kAllocatorBytes +
                    strands * (sizeof(Strand) + sizeof(QueryStrand) + sizeof(std::uint32_t)),
            .per_letter = options.has_profiles ? kProfileBytesPerLetter
                          : has_own_letters    ? directions
                                               : 0};
}

Batch::Batch(std::vector<NumberedQuery> queries, const BatchServices& services)
    : services_(services),
      statistics_(services.context),
      entries_(queries.size()),
      finish_early_at_(first_early_finish(queries.size(), services)),
      order_(queries.size()) {
    std::uint64_t letters = 0;
    for (const NumberedQuery& query : queries) {
        const std::uint32_t length = query.sequence.letters.size();
        statistics_.add_query(length);
        const std::uint32_t of_strand = services.context.query_code ? length / 3 : length;
        longest_strand_ = std::max(longest_strand_, of_strand);
        letters += of_strand;
    }
    is_of_reads_ = letters <= kShortStrand * queries.size();
    std::vector<std::uint32_t> first_strands(queries.size() + 1);
    services.pool.for_each_of_many(queries.size(), [&](std::size_t i) {
        entries_[i] = std::make_unique<Entry>(std::move(queries[i]), services.context, statistics_);
        first_strands[i + 1] = entries_[i]->query.strands().size();
    });
    std::partial_sum(first_strands.begin(), first_strands.end(), first_strands.begin());
    strands_.resize(first_strands.back());
    entry_of_strand_.resize(first_strands.back());
    services.pool.for_each_of_many(queries.size(), [&](std::uint32_t i) {
        const Query& query = entries_[i]->query;
        std::uint32_t next = entries_[i]->first_strand = first_strands[i];
        for (const Strand& strand : query.strands()) {
            strands_[next] = {query.profile(strand), strand.masked, i};
            entry_of_strand_[next++] = i;
        }
    });
    std::iota(order_.begin(), order_.end(), 0);
    unfinished_ = order_;
}

int Batch::threshold(std::uint32_t strand, std::uint32_t shortest, std::uint32_t longest) const {
    const SearchContext& context = services_.context;
    const Entry& entry = *entries_[entry_of_strand_[strand]];
    const auto to_reach = [&](double evalue) {
        return entry.query.threshold(entry.query.strands()[strand - entry.first_strand], evalue,
                                     context.aligned_length(shortest, 3), context.aligned_length(longest, 1));
    };
    std::optional<Rank> cutoff;
    int least_score = 0;
    if (has_cutoffs_ && (cutoff_holds_for_pairs(context.options) || context.options.within) &&
        std::max(longest, strands_[strand].profile.length()) <= context.whole_pair_limit &&
        context.scan_is_exact) {
        const std::lock_guard lock(entry.mutex);
        if (cutoff_holds_for_pairs(context.options)) cutoff = entry.cutoff;
        least_score = entry.least_score;
    }
    if (!cutoff) return std::max(to_reach(context.candidate_evalue), least_score);
    if (cutoff->evalue() > 0) return to_reach(context.raw_evalue_for(cutoff->evalue()));
    return std::max(to_reach(context.raw_evalue_for(kLeastEvalue)),
                    cutoff->score() * context.options.scoring.scale);
}

void Batch::add(std::span<const Candidate> candidates) {
    constexpr std::size_t kPiece = 4096;
    candidate_count_ += candidates.size();
    services_.pool.for_each((candidates.size() + kPiece - 1) / kPiece, [&](std::size_t piece) {
        const std::span<const Candidate> rest = candidates.subspan(piece * kPiece);
        const std::int64_t added = add_to_lists(rest.first(std::min(kPiece, rest.size())));
        waiting_ += added;
        if ((in_memory_ += added) > most_in_memory(services_)) move_to_disk();
    });
}

// Returns by how many they have grown.
std::int64_t Batch::add_to_lists(std::span<const Candidate> candidates) {
    constexpr std::size_t kPrefetchDistance = 8;
    std::int64_t added = 0;
    std::uint64_t regions = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        if (i + kPrefetchDistance < candidates.size())
            __builtin_prefetch(entries_[entry_of_strand_[candidates[i + kPrefetchDistance].strand]].get());
        Candidate candidate = candidates[i];
        Entry& entry = *entries_[entry_of_strand_[candidate.strand]];
        candidate.strand -= entry.first_strand;
        const std::lock_guard lock(entry.mutex);
        if (!may_count(entry, candidate)) continue;
        added -= entry.waiting.in_memory();
        entry.waiting.add(candidate);
        if (!candidate.is_whole_pair()) {
            ++regions;
            if (services_.context.scan_is_exact) entry.waiting.join_regions_if_many();
        }
        added += entry.waiting.in_memory();
    }
    region_count_ += regions;
    return added;
}

// It does not count if a few of many reads hit a long subject.
bool Batch::has_long_pairs() const {
    constexpr std::uint64_t kFew = 16;
    const bool are_all_short = is_of_reads_ && longest_strand_ <= services_.context.whole_pair_limit;
    return region_count_ > (are_all_short ? candidate_count_ / kFew : 0);
}

// A scanner's threshold serves for many lengths of subjects, and may be older than the cutoff.
bool Batch::may_count(const Entry& entry, const Candidate& candidate) const {
    const SearchContext& context = services_.context;
    if (!context.scan_is_exact || !candidate.is_whole_pair()) return true;
    if (candidate.score < entry.least_score) return false;
    if (entry.cutoff && cutoff_holds_for_pairs(context.options)) {
        const std::optional<Rank> best = services_.finisher.best_case(
            {&entry.query, {&candidate, 1}, context.letters_of(candidate.subject)});
        return best && !(*entry.cutoff < *best);
    }
    const Strand& strand = entry.query.strands()[candidate.strand];
    // So far above the threshold, the length hardly ever matters.
    if (candidate.score / 3 * 2 > entry.query.lowest_threshold(strand)) return true;
    const std::uint32_t length =
        context.aligned_length(context.letters_of(candidate.subject).size(), candidate.frame);
    return candidate.score >= entry.query.threshold(strand, context.candidate_evalue, length, length);
}

// Short lists stay, since each costs a write. They hold half of the candidates at most.
void Batch::move_to_disk() {
    const std::lock_guard moving(moving_to_disk_);
    if (in_memory_ <= most_in_memory(services_)) return;
    const std::int64_t short_list = most_in_memory(services_) / 2 / std::ssize(entries_);
    for (const std::unique_ptr<Entry>& entry : entries_) {
        const std::lock_guard lock(entry->mutex);
        if (entry->waiting.in_memory() <= short_list) continue;
        in_memory_ -= entry->waiting.in_memory();
        entry->waiting.move_to(file_);
    }
}

void Batch::complete(Range subjects) {
    if (subjects.size() == 0) return;
    std::unique_lock lock(mutex_);
    if (const auto before = complete_.extract(subjects.begin)) subjects.begin = before.mapped();
    complete_[subjects.end] = subjects.begin;
    const auto has_work = [&] { return !round_.left.empty() && round_.threads < round_.at_once; };
    round_changed_.wait(lock,
                        [&] { return has_work() || round_.threads == 0 || waiting_ < finish_early_at_; });
    if (!has_work()) {
        if (round_.threads > 0 || waiting_ < finish_early_at_) return;
        round_ = {lists_to_shorten(), {}, complete_, portions_at_once(services_.pool.size())};
        round_.left = round_.queries;
        if (round_.left.empty()) return end_round();
        round_changed_.notify_all();
    }
    const unsigned helpers = round_.at_once - round_.threads;
    lock.unlock();
    services_.pool.for_each(helpers, [&](std::size_t) { finish_early(); });
}

void Batch::advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) {
    services_.advance(scanned_cells, rescored_cells);
}

// Bounds the memory that candidates take, and raises the cutoffs.
void Batch::finish_early() {
    std::unique_lock lock(mutex_);
    while (!round_.left.empty() && round_.threads < round_.at_once) {
        const Portion portion = take_portion(round_.left, round_.at_once);
        ++round_.threads;
        lock.unlock();
        std::exception_ptr failure;
        try {
            share_out(portion, [&](const Portion& part, ThreadPool& pool) { shorten(part, pool); });
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (failure) round_.left = {};
        if (--round_.threads == 0 && round_.left.empty()) end_round();
        if (failure) std::rethrow_exception(failure);
    }
}

void Batch::end_round() {
    finish_early_at_ = std::max(finish_early_at_, 2 * waiting_);
    round_changed_.notify_all();
}

std::vector<std::uint32_t> Batch::lists_to_shorten() {
    std::vector<std::uint32_t> queries;
    for (std::uint32_t i = 0; i < entries_.size(); ++i) {
        Entry& entry = *entries_[i];
        const std::uint64_t kept =
            entry.query.within() ? kHitsNearBest : list_size(services_.context.options);
        const std::lock_guard lock(entry.mutex);
        if (kept == 0 || entry.waiting.size() / kLongListFactor < kept) continue;
        queries.push_back(i);
        // The hits near the best have no limit for which memory could be set aside.
        if (!entry.keeps_early_hits && !entry.query.within() &&
            early_hit_bytes_ < part_of_memory(services_)) {
            entry.keeps_early_hits = true;
            early_hit_bytes_ += bytes_of_hits(entry);
        }
    }
    return queries;
}

// Finishes the subjects that are complete. A list with no room for hits keeps their candidates instead.
void Batch::shorten(const Portion& portion, ThreadPool& pool) {
    const auto is_complete = [&](const Candidate& candidate) {
        const auto range = round_.complete.upper_bound(candidate.subject);
        return range != round_.complete.end() && range->second <= candidate.subject;
    };
    std::vector<HitList*> lists(portion.queries.size());
    std::vector<std::vector<Candidate>> copies(lists.size());
    pool.for_each_of_many(lists.size(), [&](std::size_t i) {
        Entry& entry = *entries_[portion.queries[i]];
        std::vector<Candidate> taken = take_candidates(entry);
        const auto incomplete = std::partition(taken.begin(), taken.end(), is_complete);
        put_back(entry, {incomplete, taken.end()});
        taken.erase(incomplete, taken.end());
        if (!entry.keeps_early_hits) copies[i] = taken;
        entry.hits.line_up(entry.query, std::move(taken), services_.finisher);
        lists[i] = &entry.hits;
    });
    finish_lists(lists, services_.finisher, pool, portion.memory);
    pool.for_each_of_many(lists.size(), [&](std::size_t i) {
        Entry& entry = *entries_[portion.queries[i]];
        if (const std::optional<Rank> cutoff = entry.hits.cutoff()) {
            const std::lock_guard lock(entry.mutex);
            entry.cutoff = cutoff;
        }
        if (const double merit = entry.hits.least_merit(); merit > 0) {
            const int least_score = entry.query.least_score_for(merit);
            const std::lock_guard lock(entry.mutex);
            entry.least_score = least_score;
        }
        if (entry.keeps_early_hits) return;
        std::vector<std::uint64_t> listed;
        for (const Hit& hit : entry.hits.release()) listed.push_back(hit.subject);
        std::ranges::sort(listed);
        std::erase_if(copies[i],
                      [&](const Candidate& one) { return !std::ranges::binary_search(listed, one.subject); });
        put_back(entry, copies[i]);
    });
    has_cutoffs_ = true;
}

// The pairs of reads are so quick that threads which share each step would mostly wait for each other and for
// memory. So each takes some of the queries through all steps alone.
void Batch::share_out(const Portion& portion,
                      const std::function<void(const Portion&, ThreadPool&)>& work) const {
    const std::size_t size = portion.queries.size(),
                      parts = std::min<std::size_t>(portion.hits / kHitsOfThread, size);
    if (!is_of_reads_ || has_long_pairs() || parts < 2 || size < 16 * parts)
        return work(portion, services_.pool);
    const std::uint64_t memory = std::min(portion.memory, part_of_memory(services_) / services_.pool.size());
    services_.pool.for_each(parts, [&](std::size_t i) {
        const std::size_t begin = size * i / parts, end = size * (i + 1) / parts;
        ThreadPool alone(1);
        work({portion.queries.subspan(begin, end - begin), memory, portion.hits / parts}, alone);
    });
}

// The entry's mutex must be held.
std::uint64_t Batch::bytes_of_hits(const Entry& entry) const {
    const std::uint64_t longest = services_.context.subjects.totals().longest;
    return most_hits(entry.waiting.size(), services_.context.options) *
           bytes_of_hit(std::min<std::uint64_t>(entry.query.sequence().letters.size(), longest));
}

// Removes the first of `queries`: those that fit, and at least one.
Batch::Portion Batch::take_portion(std::span<const std::uint32_t>& queries, unsigned at_once) const {
    const std::uint64_t memory = part_of_memory(services_) / at_once;
    std::size_t count = 0;
    std::uint64_t hits = 0;
    for (std::uint64_t bytes = 0; count < queries.size(); ++count) {
        const Entry& entry = *entries_[queries[count]];
        const std::lock_guard lock(entry.mutex);
        hits += std::max<std::uint64_t>(most_hits(entry.waiting.size(), services_.context.options), 1);
        bytes += bytes_of_hits(entry) + entry.waiting.size() * HitList::kBytesPerCandidate;
        if (count > 0 && (hits > kHitsAtOnce || bytes > memory)) break;
    }
    return {std::exchange(queries, queries.subspan(count)).first(count), memory, std::min(hits, kHitsAtOnce)};
}

std::vector<Candidate> Batch::take_candidates(Entry& entry) {
    const std::lock_guard lock(entry.mutex);
    waiting_ -= entry.waiting.size();
    in_memory_ -= entry.waiting.in_memory();
    return entry.waiting.take(file_);
}

void Batch::put_back(Entry& entry, std::span<const Candidate> candidates) {
    const std::lock_guard lock(entry.mutex);
    for (const Candidate& candidate : candidates) entry.waiting.add(candidate);
    waiting_ += std::ssize(candidates);
    in_memory_ += std::ssize(candidates);
}

Batch::Portion Batch::next_portion(unsigned at_once) { return take_portion(unfinished_, at_once); }

std::vector<QueryResult> Batch::finish(const Portion& portion) {
    std::vector<QueryResult> results(portion.queries.size());
    share_out(portion, [&](const Portion& part, ThreadPool& pool) {
        std::vector<HitList*> lists(part.queries.size());
        pool.for_each_of_many(lists.size(), [&](std::size_t i) {
            Entry& entry = *entries_[part.queries[i]];
            entry.hits.line_up(entry.query, entry.waiting.take(file_), services_.finisher);
            lists[i] = &entry.hits;
        });
        finish_lists(std::move(lists), services_.finisher, pool, part.memory);
        pool.for_each_of_many(part.queries.size(), [&](std::size_t i) {
            const std::unique_ptr<Entry> entry = std::move(entries_[part.queries[i]]);
            results[part.queries[i] - portion.queries.front()] = result_of(*entry);
        });
    });
    return results;
}

QueryResult Batch::result_of(Entry& entry) const {
    QueryResult result;
    result.number = entry.number;
    result.hits = entry.hits.release();
    result.capped = entry.hits.capped();
    result.too_short = result.hits.empty() && entry.query.too_short();
    if (const Statistics* statistics = entry.query.statistics())
        result.parameters = {statistics->lambda, statistics->k, statistics->entropy};
    if (!entry.query.strands().empty()) {
        if (const QueryStatistics* statistics = entry.query.strands().front().statistics) {
            result.length_adjustment = statistics->length_adjustment();
            result.effective_space = statistics->effective_space();
        }
    }
    result.query = entry.query.release();
    cut_to_top(result, services_.context.options);
    return result;
}

}  // namespace strandline
