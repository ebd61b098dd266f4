#include "scan/protein_seeds/cpu/pair_choice.hpp"

#include <bit>
#include <functional>
#include <utility>

#include "scan/protein_seeds/cpu/seed_kernels.hpp"

namespace strandline::protein_seeds {
namespace {

// Open addressing, at most half full.
class PairSet {
public:
    [[nodiscard]] bool contains(SegmentPair pair) const { return keys_[place_of(key_of(pair))] != kFree; }

    // The pair must be new.
    void insert(SegmentPair pair) {
        keys_[place_of(key_of(pair))] = key_of(pair);
        pairs.push_back(pair);
        if (2 * pairs.size() < keys_.size()) return;
        keys_.assign(2 * keys_.size(), kFree);
        for (const SegmentPair old : pairs) keys_[place_of(key_of(old))] = key_of(old);
    }

    std::vector<SegmentPair> pairs;

private:
    static constexpr std::uint64_t kFree = ~std::uint64_t{0};

    static std::uint64_t key_of(SegmentPair pair) { return std::uint64_t{pair.query} << 32 | pair.subject; }

    [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
        std::size_t place = key * 0x9e37'79b9'7f4a'7c15ULL >> (std::countl_zero(keys_.size()) + 1);
        while (keys_[place] != kFree && keys_[place] != key) place = (place + 1) & (keys_.size() - 1);
        return place;
    }

    std::vector<std::uint64_t> keys_ = std::vector<std::uint64_t>(1024, kFree);
};

// Each step is a loop over many seeds or hits, so that their reads from memory overlap.
class PairChooser {
public:
    PairChooser(const QueryIndex& queries, const GroupedText& subjects, std::size_t most, HitBins* bins)
        : rules_(queries.rules),
          index_(queries),
          queries_(queries.text),
          subjects_(subjects),
          most_(most),
          bins_(bins) {}

    // False if there are too many pairs.
    bool run(Interval places) {
        if (bins_ != nullptr) bins_->clear();
        for (shape_ = 0; shape_ < rules_.shape_count; ++shape_) {
            for (std::uint32_t begin = places.begin; begin < places.end; begin += kKeysAtOnce)
                if (!look_up(begin, std::min(kKeysAtOnce, places.end - begin))) return false;
            if (!pass_on_hits()) return false;
            if (bins_ != nullptr && !bins_->empty_all(std::bind_front(&PairChooser::test, this)))
                return false;
        }
        return true;
    }

    PairSet chosen;

private:
    static constexpr std::size_t kHitsAtOnce = 2048, kAhead = 16;

    struct Bucket {
        std::uint32_t begin, end, subject;
    };

    bool look_up(std::uint32_t first, std::uint32_t count) {
        const std::uint32_t *starts = index_.shapes[shape_].starts.get(),
                            *places = index_.shapes[shape_].places.get();
        const int spare_bits = index_.spare_bits;
        Keys keys;
        read_keys(rules_, shape_, &subjects_.groups[first], count, keys);
        std::array<std::uint32_t, kKeysAtOnce> passed;
        const std::size_t passed_count = filter_keys({keys.data(), count}, index_.shapes[shape_].filter.get(),
                                                     index_.unfiltered_bits, passed.data());
        std::array<Bucket, kKeysAtOnce> buckets;
        std::size_t filled = 0;
        const auto start_of = [&](std::size_t i) { return &starts[keys[passed[i]] >> spare_bits]; };
        for (std::size_t i = 0; i < passed_count; ++i) {
            __builtin_prefetch(start_of(std::min(i + 2 * kAhead, passed_count - 1)));
            const std::uint32_t* start = start_of(i);
            buckets[filled] = {start[0], start[1], first + passed[i]};
            filled += (start[0] != start[1]) & is_sought(keys[passed[i]], 0);
        }
        for (std::size_t i = 0; i < filled; ++i) {
            const Bucket& later = buckets[std::min(i + kAhead, filled - 1)];
            __builtin_prefetch(&places[later.begin]);
            __builtin_prefetch(&places[later.end + kPlacesAtOnce / 2]);
            const auto [begin, end, subject] = buckets[i];
            for (std::uint32_t at = begin; at < end; at += kPlacesAtOnce) {
                for (std::uint32_t k = 0; k < kPlacesAtOnce; ++k)
                    hits_[hit_count_ + k] = {places[at + k], subject};
                hit_count_ += std::min(kPlacesAtOnce, end - at);
                if (hit_count_ >= kHitsAtOnce && !pass_on_hits()) return false;
            }
        }
        return true;
    }

    bool pass_on_hits() {
        const std::span hits(hits_.data(), std::exchange(hit_count_, 0));
        return bins_ != nullptr ? bins_->add(hits, std::bind_front(&PairChooser::test, this)) : test(hits);
    }

    bool test(std::span<SeedHit> hits) {
        hits = hits.first(keep_agreeing(rules_, queries_.groups.get(), subjects_.groups.get(), hits));
        scores_.resize(std::max(scores_.size(), hits.size()));
        score_stretches(index_.scores, queries_.bytes, subjects_.bytes, hits, scores_.data());
        for (std::size_t i = 0; i < hits.size(); ++i)
            if (scores_[i] >= rules_.floor_score) judge(hits[i], scores_[i]);
        return chosen.pairs.size() <= most_;
    }

    // The hit's seeds share a bucket, but perhaps not their keys.
    void judge(SeedHit hit, int score) {
        const SegmentPair pair{queries_.owners[hit.query / kTextBlock],
                               subjects_.owners[hit.subject / kTextBlock], score * 4 / 3};
        if (!chosen.contains(pair) &&
            score >= rules_.least_score(queries_.segments[pair.query].length,
                                        subjects_.segments[pair.subject].length) &&
            key_at(queries_, hit.query) == key_at(subjects_, hit.subject))
            chosen.insert(pair);
    }

    [[nodiscard]] std::uint32_t key_at(const GroupedText& text, std::uint32_t place) const {
        return rules_.key(shape_,
                          [&](int offset) { return rules_.codes[text.groups[place + offset] & kOwnGroup]; });
    }

    const SeedRules& rules_;
    const QueryIndex& index_;
    const GroupedText &queries_, &subjects_;
    const std::size_t most_;
    HitBins* const bins_;
    int shape_ = 0;
    std::array<SeedHit, kHitsAtOnce + kPlacesAtOnce> hits_{};
    std::size_t hit_count_ = 0;
    std::vector<std::uint8_t> scores_;
};

}  // namespace

std::optional<std::vector<SegmentPair>> choose_pairs(const QueryIndex& queries, const GroupedText& subjects,
                                                     Interval segments, std::size_t most, HitBins* bins) {
    PairChooser chooser(queries, subjects, most, bins);
    if (!chooser.run({subjects.segments[segments.begin].begin, subjects.segments[segments.end - 1].end()}))
        return std::nullopt;
    return std::move(chooser.chosen.pairs);
}

}  // namespace strandline::protein_seeds
