#include "scan/seeds/hit_finder.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "align/score_limit.hpp"
#include "sequence/equal_bases.hpp"

namespace strandline::seeds {
namespace {

// Each stage handles this many items at a time, so that their cache misses overlap.
constexpr std::size_t kBatch = 256;
constexpr std::uint32_t kRecentDiagonals = 1 << 18, kDiagonalsOfARepeat = 1 << 14;
constexpr std::uint64_t kKeysPerPoll = 1 << 22;
// A few chance seeds are not worth unpacking all the letters, so the first ones read only those nearby.
constexpr std::uint32_t kNearLetters = 128, kMostNearReads = 12;
constexpr unsigned kWordBytes = kWordLetters / 4;

bool same_pair(const UngappedHit& a, const UngappedHit& b) {
    return a.subject == b.subject && a.strand == b.strand;
}

struct Gain {
    std::int64_t score = 0;
    std::uint32_t letters = 0;
    bool has_faded = false;  // The walk ended before its room did.
};

// Walks along a diagonal for at most `room` letters. Going backward, it starts before the given ones.
template <int kDirection>
Gain best_gain(const ScoreMatrix& matrix, const Letter* query, const Letter* subject, std::int64_t room,
               const ExtensionRules& rules) {
    const int match = rules.uniform_match(), drop = rules.ungapped_drop();
    Gain best;
    std::int64_t score = 0, taken = 0;
    const auto take = [&](std::int64_t letters, int gain) {
        score += gain;
        taken += letters;
        best.letters = score > best.score ? taken : best.letters;
        best.score = std::max(best.score, score);
    };
    while (taken < room) {
        const std::int64_t end = std::min(taken + 8, room), first = kDirection > 0 ? taken : -end;
        if (match > 0 && end == taken + 8 && eight_match(query + first, subject + first)) take(8, 8 * match);
        while (taken < end) {
            const std::int64_t at = kDirection > 0 ? taken : -taken - 1;
            take(1, matrix.rows[query[at]][subject[at]]);
            if (score < best.score - drop) return {best.score, best.letters, true};
        }
    }
    return best;
}

}  // namespace

void sort_and_cut(std::vector<UngappedHit>& hits) {
    std::ranges::sort(hits, {}, [](const UngappedHit& hit) {
        return std::tuple(hit.subject, hit.strand, -hit.score, hit.subject_begin, hit.query_begin,
                          hit.length);
    });
    std::size_t kept = 0, of_pair = 0;
    for (const UngappedHit& hit : hits) {
        if (kept > 0 && hit == hits[kept - 1]) continue;
        if (kept > 0 && !same_pair(hit, hits[kept - 1])) of_pair = 0;
        if (of_pair++ <= kMaxPairHits) hits[kept++] = hit;
    }
    hits.resize(kept);
}

std::span<const UngappedHit> take_pair(std::span<const UngappedHit>& hits) {
    std::size_t count = 0;
    while (count < hits.size() && same_pair(hits[count], hits[0])) ++count;
    return std::exchange(hits, hits.subspan(count)).first(count);
}

FlankBound::FlankBound(const ScoreMatrix& matrix, int drop)
    : best_(extremes_of(matrix.rows).highest), drop_(drop) {
    for (int a = 0; a < kPlainBases; ++a)
        for (int b = 0; b < kPlainBases; ++b)
            if (a != b) mismatch_ = std::max(mismatch_, matrix.rows[a][b]);
    for (unsigned byte = 0; byte < forward_.size(); ++byte) {
        const auto take = [&](Step& step, unsigned letter) {
            step.sum += (byte >> 2 * letter & 3) == 0 ? best_ : mismatch_;
            step.peak = std::max(step.peak, step.sum);
        };
        for (unsigned letter = 0; letter < 4; ++letter) {
            take(forward_[byte], letter);
            take(backward_[byte], 3 - letter);
        }
    }
}

inline std::int64_t FlankBound::forward(std::uint64_t differences) const {
    Step all;
    for (unsigned i = 0; i < kWordBytes; ++i) {
        const Step step = forward_[differences >> 8 * i & 255];
        all = {all.sum + step.sum, std::max(all.peak, all.sum + step.peak)};
    }
    return all.sum >= -drop_ ? kUnbounded : all.peak;
}

inline std::int64_t FlankBound::backward(std::uint64_t differences) const {
    Step all;
    for (unsigned i = kWordBytes; i-- > 0;) {
        const Step step = backward_[differences >> 8 * i & 255];
        all = {all.sum + step.sum, std::max(all.peak, all.sum + step.peak)};
    }
    return all.sum >= -drop_ ? kUnbounded : all.peak;
}

HitFinder::HitFinder(const HitSearch& search, const WordIndex& index, Range letters)
    : search_(search),
      index_(index),
      range_(letters),
      text_(search.source, letters),
      unpacked_{letters.begin} {
    pending_.reserve(kBatch);
}

void HitFinder::find(Part subject, std::vector<UngappedHit>& hits) {
    subject.text_begin += PackedText::kPadding;
    subject_ = subject;
    hits_ = &hits;
    if (!covered_.empty()) covered_ = {};
    const Sampling& sampling = index_.sampling();
    const Interval positions{
        subject.in_text(subject.owned.begin),
        std::min(subject.in_text(subject.owned.end) + sampling.period(), subject.text_end())};
    if (index_.has_sieve())
        probe_whole_bytes(positions);
    else if (sampling.masks.size() == 1)
        probe<1>(positions);
    else
        probe<WordShape::kMostMasks>(positions);
    examine_pending();
}

template <std::size_t kMasks>
void HitFinder::probe(Interval positions) {
    const std::uint32_t step = index_.sampling().subject_step;
    std::array<std::uint64_t, kMasks> masks;
    std::ranges::copy_n(index_.sampling().masks.begin(), kMasks, masks.begin());
    std::array<Probe, kBatch> probes;
    for (std::uint32_t at = positions.begin; at < positions.end;) {
        std::size_t count = 0;
        for (const std::uint32_t stop = std::min<std::uint32_t>(positions.end, at + kBatch / kMasks * step);
             at < stop; at += step)
            for (const std::uint64_t mask : masks) {
                const std::uint64_t hash = index_.hash(text_.bases(at) & mask);
                probes[count] = {hash, at};
                count += index_.may_hold(hash);
            }
        look_up({probes.data(), count});
    }
}

// For a few queries this loop is most of a search. Any first position within a step finds the same seeds.
void HitFinder::probe_whole_bytes(Interval positions) {
    constexpr std::size_t kStride = 64;
    const std::size_t step = index_.sampling().subject_step / 4, end = (positions.end + 3) / 4;
    std::array<std::uint32_t, kBatch> passed;
    std::array<Probe, kBatch> probes;
    for (std::size_t byte = (positions.begin + 3) / 4; byte < end;) {
        std::size_t count = 0;
        while (byte < end && count + kStride <= kBatch) {
            const std::size_t stop = std::min(end, byte + kStride * step);
#pragma GCC unroll 4
            for (; byte < stop; byte += step) {
                passed[count] = byte;
                count += index_.sift(text_.bases_from_byte(byte));
            }
        }
        std::size_t held = 0;
        for (const std::uint32_t first : std::span(passed).first(count)) {
            const std::uint64_t hash = index_.hash(text_.bases_from_byte(first));
            probes[held] = {hash, 4 * first};
            held += index_.may_hold(hash);
        }
        look_up({probes.data(), held});
    }
}

inline bool HitFinder::known_to_be_covered(Cell key) const {
    if (recently_covered_.empty()) return false;
    const std::uint32_t diagonal = key.query - key.subject;
    const Cover cover = recently_covered_[diagonal % kRecentDiagonals];
    return cover.diagonal == diagonal && key.subject < cover.end;
}

void HitFinder::cover(std::uint64_t part_and_diagonal, std::uint32_t end) {
    covered_[part_and_diagonal] = end;
    if (covered_.size() == kDiagonalsOfARepeat) recently_covered_.resize(kRecentDiagonals);
    const auto diagonal = static_cast<std::uint32_t>(part_and_diagonal);
    if (!recently_covered_.empty()) recently_covered_[diagonal % kRecentDiagonals] = {diagonal, end};
}

void HitFinder::look_up(std::span<const Probe> probes) {
    struct Bucket {
        const std::uint32_t *begin, *end;
    };
    std::array<Bucket, kBatch> buckets;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const auto positions = index_.positions(probes[i].hash);
        buckets[i] = {positions.data(), positions.data() + positions.size()};
        __builtin_prefetch(positions.data());
        keys_since_poll_ += positions.size();
    }
    if (keys_since_poll_ > kKeysPerPoll) {
        keys_since_poll_ = 0;
        search_.listener.advance(0, 0);  // A repeat can take many seconds; the search may be cancelled.
    }
    const std::uint64_t key_mask = letter_mask(index_.sampling().key_letters);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        if ((text_.stops(probes[i].at) & key_mask) != 0) continue;
        for (const std::uint32_t at : std::span(buckets[i].begin, buckets[i].end)) {
            if (known_to_be_covered({at, probes[i].at})) continue;
            index_.text().prefetch(at);
            pending_.push_back({at, probes[i].at});
            if (pending_.size() == kBatch) examine_pending();
        }
    }
}

inline std::uint64_t HitFinder::mismatches(Cell at) const {
    const PackedText& queries = index_.text();
    return (queries.bases(at.query) ^ text_.bases(at.subject)) | queries.stops(at.query) |
           text_.stops(at.subject);
}

inline std::uint64_t HitFinder::sure_mismatches(Cell at) const {
    const PackedText& queries = index_.text();
    return (queries.bases(at.query) ^ text_.bases(at.subject)) &
           ~(queries.stops(at.query) | text_.stops(at.subject));
}

inline bool HitFinder::may_reach_a_level(Cell seed, std::uint32_t length, std::uint32_t unequal) const {
    const FlankBound& flanks = search_.flanks;
    return flanks.of_seed(length, unequal) +
               flanks.backward(sure_mismatches({seed.query - kWordLetters, seed.subject - kWordLetters})) +
               flanks.forward(sure_mismatches({seed.query + length, seed.subject + length})) >=
           search_.least_level;
}

inline void HitFinder::examine(Cell key) {
    constexpr unsigned kSpareBits = 64 - 2 * kWordLetters;
    const std::uint64_t before = mismatches({key.query - kWordLetters, key.subject - kWordLetters});
    const std::uint32_t left =
        std::min<std::uint32_t>(std::countl_zero(before << kSpareBits | 1U << (kSpareBits - 1)) / 2,
                                key.subject - subject_.text_begin);
    if (left >= index_.sampling().period()) return;  // An earlier key stands for this run.

    const std::uint32_t room = subject_.text_end() - key.subject;
    std::uint32_t right = 0;
    for (std::uint32_t equal = kWordLetters; equal == kWordLetters && right < room; right += equal)
        equal = std::countr_zero(mismatches({key.query + right, key.subject + right}) |
                                 ~letter_mask(kWordLetters)) /
                2;
    const std::uint32_t length = left + std::min(right, room);
    if (length < search_.word.length) return;

    const Cell seed{key.query - left, key.subject - left};
    if (may_reach_a_level(seed, length, 0)) extend(seed, length);
}

inline void HitFinder::examine_spaced(Cell key) {
    constexpr std::uint64_t kLowBits = 0x5555555555555555;
    const WordShape& word = search_.word;
    const std::uint64_t unequal = mismatches(key) & letter_mask(word.length);
    if (subject_.text_end() - key.subject >= word.length &&
        std::ranges::any_of(word.masks, [&](std::uint64_t mask) { return (unequal & mask) == 0; }) &&
        may_reach_a_level(key, word.length, std::popcount((unequal | unequal >> 1) & kLowBits)))
        extend(key, word.length);
}

void HitFinder::examine_pending() {
    if (search_.word.is_spaced())
        for (const Cell key : pending_) examine_spaced(key);
    else
        for (const Cell key : pending_) examine(key);
    pending_.clear();
    if (hits_->size() < cut_at_) return;
    sort_and_cut(*hits_);
    cut_at_ = std::max(cut_at_, 2 * hits_->size());
}

void HitFinder::unpack() {
    if (!unpacked_.letters.empty()) return;
    unpacked_.letters.resize(range_.size());
    search_.source.read(range_, unpacked_.letters.data());
}

void HitFinder::extend(Cell seed, std::uint32_t length) {
    const Part& query = index_.part_at(seed.query);
    const std::uint32_t q = query.in_sequence(seed.query), s = subject_.in_sequence(seed.subject);
    if (!query.owned.contains({q, q + 1}) || !subject_.owned.contains({s, s + 1})) return;
    const std::uint64_t diagonal = std::uint64_t{query.text_begin} << 32 | (seed.query - seed.subject);
    if (const auto found = covered_.find(diagonal); found != covered_.end() && seed.subject < found->second)
        return;

    const Profile& profile = search_.strands[query.owner].profile;
    const ScoreMatrix& matrix = *profile.matrix();
    const Letter* const a = &profile.letters()[q];
    const std::uint32_t room_before = std::min(q - query.loaded.begin, s - subject_.loaded.begin),
                        room_after = std::min(query.loaded.end - q, subject_.loaded.end - s) - length;
    Gain before, after;
    std::int64_t score = 0;
    // False if the extension needs letters that lie further from the seed than `reach`.
    const auto extend_along = [&](const Letter* b, std::uint32_t reach) {
        before = best_gain<-1>(matrix, a, b, std::min(room_before, reach), search_.rules);
        after = best_gain<1>(matrix, a + length, b + length, std::min(room_after, reach), search_.rules);
        score = before.score + after.score;
        if (const int match = search_.rules.uniform_match(); match > 0 && !search_.word.is_spaced())
            score += std::int64_t{length} * match;
        else
            for (std::uint32_t i = 0; i < length; ++i) score += matrix.rows[a[i]][b[i]];
        return (before.has_faded || room_before <= reach) && (after.has_faded || room_after <= reach);
    };
    const std::uint32_t place = seed.subject - PackedText::kPadding;
    const auto extend_nearby = [&] {
        std::array<Letter, 3 * std::size_t{kNearLetters}> near;
        const std::uint32_t lead = std::min(room_before, kNearLetters);
        const std::uint64_t first = range_.begin + place;
        search_.source.read({first - lead, first + length + std::min(room_after, kNearLetters)}, near.data());
        return extend_along(near.data() + lead, kNearLetters);
    };
    if (!unpacked_.letters.empty() || length > kNearLetters || ++near_reads_ > kMostNearReads ||
        !extend_nearby()) {
        unpack();
        extend_along(&unpacked_.letters[place], std::numeric_limits<std::uint32_t>::max());
    }

    const StrandLevels levels = search_.levels[query.owner];
    if (score < std::min(levels.trigger, levels.threshold)) return;
    if (score >= levels.trigger) cover(diagonal, seed.subject + length + after.letters);
    hits_->push_back({subject_.owner, static_cast<std::uint32_t>(query.owner), checked_score(score),
                      q - before.letters, s - before.letters, before.letters + length + after.letters});
}

}  // namespace strandline::seeds
