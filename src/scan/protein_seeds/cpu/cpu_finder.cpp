#include "scan/protein_seeds/cpu/cpu_finder.hpp"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "scan/cpu/layout.hpp"
#include "scan/protein_seeds/cpu/pair_choice.hpp"
#include "scan/protein_seeds/cpu/pair_scores.hpp"
#include "scan/protein_seeds/full_scans.hpp"
#include "support/large_array.hpp"

namespace strandline::protein_seeds {
namespace {

// A chunk, read and translated.
struct LoadedChunk {
    LoadedChunk(Chunk planned, const ChunkSource& source, const ScanJob& job)
        : chunk(std::move(planned)),
          letters(source, chunk, kWindowing.warm_up, job.subject_code),
          layout(chunk, job.whole_pair_limit) {}

    [[nodiscard]] Letters letters_of(const TextSegment& segment) const {
        return letters.segments()[segment.source].letters;
    }

    [[nodiscard]] std::vector<Letter> text() const {
        std::vector<Letter> bytes(text_size(layout.segments.back().end()), kSpacer);
        for (const TextSegment& segment : layout.segments)
            std::ranges::copy(letters_of(segment), &bytes[segment.begin]);
        return bytes;
    }

    const Chunk chunk;
    const cpu::ChunkSegments letters;
    const SubjectLayout layout;
};

// The segments of a chunk that one thread looks up: all, unless they have too many pairs.
struct Slice {
    std::shared_ptr<const LoadedChunk> loaded;
    Interval segments;
    std::vector<SegmentPair> pairs = {};
};

// One pass goes in rounds. In each, threads gather the pairs of many chunks and then score them together,
// since only among many pairs does a sequence have enough partners to fill a vector.
class Pass {
public:
    Pass(const ScanJob& job, const SeedRules& rules, const QueryText& queries, const ChunkSource& source,
         ThreadPool& pool, std::uint64_t round_bytes)
        : job_(job),
          queries_(queries),
          source_(source),
          pool_(pool),
          index_(queries, rules, pool),
          most_letters_(std::min(round_bytes / 4, kAmpleLetters)),
          most_pairs_(std::min(round_bytes / 2 / bytes_per_pair(job), kAmplePairs)),
          bin_bytes_(round_bytes / 4 / pool.size()),
          planner_(job.subjects, seeded_chunk_shape(job, chunk_letters(), chunk_letters() / 32)) {}

    void run() {
        while (gather_round()) {
            score_and_report();
            pool_.for_each(round_.size(),
                           [&](std::size_t i) { round_[i].pairs = other_frames_of(round_[i]); });
            score_and_report();
            if (waiting_.empty()) job_.listener->complete({job_.subjects.bounds().begin, planned_end_});
        }
    }

private:
    static constexpr std::uint64_t kAmpleLetters = 128 << 20, kAmplePairs = 8 << 20;

    // With the copies and the pointer that scoring takes, and with the other frames.
    static std::uint64_t bytes_per_pair(const ScanJob& job) {
        const std::uint64_t frames =
            strands_of_query(job, 0).size() * (job.subject_code != nullptr ? kFrames.size() : 1);
        return (2 * sizeof(SegmentPair) + sizeof(void*)) * (frames + 1) / 2;
    }

    [[nodiscard]] std::uint64_t chunk_letters() const {
        const std::uint64_t share =
            std::min(job_.subjects.totals().letters, most_letters_) / (16 * pool_.size());
        return std::clamp<std::uint64_t>(share, 1 << 12, 1 << 17);
    }

    // False if nothing was left.
    bool gather_round() {
        round_.clear();
        letters_ = pairs_ = 0;
        pool_.for_each(pool_.size(), [&](std::size_t) {
            std::optional<HitBins> bins =
                HitBins::where_useful(index_.rules, queries_.size(), chunk_letters(), bin_bytes_);
            while (std::optional<Slice> slice = next_slice())
                look_up(std::move(*slice), bins ? &*bins : nullptr);
        });
        return !round_.empty() || !waiting_.empty();
    }

    std::optional<Slice> next_slice() {
        std::unique_lock lock(mutex_);
        if (letters_ > most_letters_ || pairs_ > most_pairs_) return std::nullopt;
        if (!waiting_.empty()) {
            Slice slice = std::move(waiting_.back());
            waiting_.pop_back();
            return slice;
        }
        Chunk chunk;
        if (!planner_.next(chunk)) return std::nullopt;
        planned_end_ = chunk.subjects.end;
        letters_ += chunk.letter_count() + chunk.residues + chunk.segments * sizeof(cpu::Segment);
        lock.unlock();
        if (!source_.fits_in_memory()) {
            const Range last = chunk.parts.back().letters;
            source_.prefetch({last.end, last.end + 4 * pool_.size() * last.size()});
        }
        job_.listener->advance(queries_.letters * chunk.residues, 0);
        const auto count = static_cast<std::uint32_t>(chunk.segments);
        return Slice{std::make_shared<LoadedChunk>(std::move(chunk), source_, job_), {0, count}};
    }

    void look_up(Slice slice, HitBins* bins) {
        const std::vector<Letter> text = slice.loaded->text();
        const GroupedText subjects(text.data(), slice.loaded->layout.segments, index_.rules, kNoSubjectGroup,
                                   pool_);
        const auto [begin, end] = slice.segments;
        const std::size_t most = end - begin > 1 ? most_pairs_ / pool_.size() : queries_.segments.size();
        auto pairs = choose_pairs(index_, subjects, slice.segments, most, bins);
        const std::lock_guard lock(mutex_);
        if (pairs) {
            pairs_ += pairs->size();
            round_.push_back({std::move(slice.loaded), slice.segments, std::move(*pairs)});
        } else {
            waiting_.push_back({slice.loaded, {(begin + end) / 2, end}});
            waiting_.push_back({slice.loaded, {begin, (begin + end) / 2}});
        }
    }

    // Leaves the slices with the pairs that reach their thresholds.
    void score_and_report() {
        struct Start {
            std::uint32_t pair, subject;
        };
        std::vector<Start> starts{{0, 0}};  // Of each slice, in the lists of all.
        for (const Slice& slice : round_) {
            Start next = starts.back();
            next.pair += slice.pairs.size();
            next.subject += slice.pairs.empty() ? 0 : slice.loaded->layout.segments.size();
            starts.push_back(next);
        }
        std::vector<SubjectSegment> subjects(starts.back().subject);
        const auto pairs = make_large_array<SegmentPair>(starts.back().pair);
        pool_.for_each(round_.size(), [&](std::size_t i) {
            const Slice& slice = round_[i];
            if (slice.pairs.empty()) return;
            std::ranges::transform(slice.loaded->layout.segments, &subjects[starts[i].subject],
                                   [&](const TextSegment& one) {
                                       return SubjectSegment{slice.loaded->letters_of(one), one.is_whole()};
                                   });
            std::ranges::transform(slice.pairs, &pairs[starts[i].pair], [&](SegmentPair pair) {
                return SegmentPair{pair.query, starts[i].subject + pair.subject, pair.score};
            });
        });
        score_pairs({pairs.get(), starts.back().pair}, {job_, queries_, subjects}, pool_);
        pool_.for_each(round_.size(), [&](std::size_t i) {
            Slice& slice = round_[i];
            const std::span scored(pairs.get() + starts[i].pair, slice.pairs.size());
            slice.pairs.clear();
            std::vector<Candidate> candidates;
            for (SegmentPair pair : scored) {
                if (pair.score < queries_.thresholds[pair.query]) continue;
                pair.subject -= starts[i].subject;
                slice.pairs.push_back(pair);
                candidates.push_back(candidate_of(pair, queries_, slice.loaded->layout));
            }
            if (!candidates.empty()) job_.listener->add(candidates);
        });
    }

    [[nodiscard]] std::vector<SegmentPair> other_frames_of(Slice& slice) const {
        const std::span<const TextSegment> queries = queries_.segments,
                                           subjects = slice.loaded->layout.segments;
        std::vector<SegmentPair>& found = slice.pairs;
        std::erase_if(found, [&](SegmentPair pair) {
            return !queries[pair.query].is_whole() || !subjects[pair.subject].is_whole();
        });
        const auto families = [&](SegmentPair pair) {
            return std::pair(queries[pair.query].family, subjects[pair.subject].family);
        };
        std::ranges::sort(found, {}, families);
        std::vector<SegmentPair> others;
        for (auto begin = found.begin(), end = begin; begin != found.end(); begin = end) {
            end = std::find_if(begin, found.end(),
                               [&](SegmentPair pair) { return families(pair) != families(*begin); });
            const Interval of_query = family_of(queries, begin->query),
                           of_subject = family_of(subjects, begin->subject);
            for (std::uint32_t query = of_query.begin; query < of_query.end; ++query)
                for (std::uint32_t subject = of_subject.begin; subject < of_subject.end; ++subject)
                    if (std::none_of(begin, end, [&](SegmentPair pair) {
                            return pair.query == query && pair.subject == subject;
                        }))
                        others.push_back({query, subject, 0});
        }
        return others;
    }

    const ScanJob& job_;
    const QueryText& queries_;
    const ChunkSource& source_;
    ThreadPool& pool_;
    const QueryIndex index_;
    const std::uint64_t most_letters_, most_pairs_;  // Of a round.
    const std::uint64_t bin_bytes_;                  // Of each thread.

    std::mutex mutex_;  // Guards the rest while a round is gathered.
    ChunkPlanner planner_;
    std::uint64_t planned_end_ = 0;  // Of the subjects.
    std::vector<Slice> waiting_, round_;
    std::uint64_t letters_ = 0, pairs_ = 0;
};

// Two thirds of the memory are for the index, and one for a round.
class CpuFinder final : public SeedFinder {
public:
    CpuFinder(const ChunkSource& source, ThreadPool& pool, std::uint64_t memory)
        : source_(source), pool_(pool), memory_(memory) {}

    [[nodiscard]] bool make_room(const ScanJob& /*job*/, const SeedRules& rules, std::uint64_t text_bytes,
                                 std::uint64_t /*segments*/) override {
        constexpr std::uint64_t kSmallText = 1 << 16;  // A smaller one needs no smaller index.
        return text_bytes < kSmallText || QueryIndex::bytes(rules, text_bytes) <= memory_ / 3 * 2;
    }

    void find(const ScanJob& job, const SeedRules& rules, const QueryText& queries) override {
        Pass(job, rules, queries, source_, pool_, memory_ / 3).run();
    }

private:
    const ChunkSource& source_;
    ThreadPool& pool_;
    const std::uint64_t memory_;
};

}  // namespace

std::unique_ptr<SeedFinder> make_cpu_finder(const ChunkSource& source, ThreadPool& pool,
                                            std::uint64_t memory) {
    return std::make_unique<CpuFinder>(source, pool, memory);
}

}  // namespace strandline::protein_seeds
