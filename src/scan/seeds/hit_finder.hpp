// Finds the seeds of some subjects and extends them without gaps.
//
// A seed is a maximal run of at least a word of equal, plain bases that are not masked in the query. With
// a spaced shape it is a word of such bases that are equal where the shape says.
#pragma once
#include <array>
#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

#include "scan/seeds/extension_rules.hpp"
#include "scan/seeds/subject_letters.hpp"
#include "scan/seeds/word_index.hpp"

namespace strandline::seeds {

// An alignment without gaps.
struct UngappedHit {
    std::uint64_t subject = 0;
    std::uint32_t strand = 0;
    int score = 0;
    std::uint32_t query_begin = 0, subject_begin = 0, length = 0;

    [[nodiscard]] Region region() const {
        return {{query_begin, query_begin + length}, {subject_begin, subject_begin + length}};
    }
    friend bool operator==(const UngappedHit&, const UngappedHit&) = default;
};

// The most hits of one pair that are extended with gaps.
inline constexpr std::size_t kMaxPairHits = 1'000'000;

// Sorts by pair and then best first. A pair keeps one hit more than is extended, to show that it had more.
void sort_and_cut(std::vector<UngappedHit>& hits);

// Takes the hits of the first pair off sorted hits.
[[nodiscard]] std::span<const UngappedHit> take_pair(std::span<const UngappedHit>& hits);

// Bounds the gain of an extension from the packed letters, so that few chance seeds need a real one.
class FlankBound {
public:
    static constexpr std::int64_t kUnbounded = 1LL << 32;

    FlankBound(const ScoreMatrix& matrix, int drop);

    // The most that so many pairs can score, if so many of them are unequal.
    [[nodiscard]] std::int64_t of_seed(std::int64_t length, std::int64_t unequal) const {
        return (length - unequal) * best_ + unequal * mismatch_;
    }
    // `differences` holds kWordLetters letters, 0 where they may be equal.
    [[nodiscard]] std::int64_t forward(std::uint64_t differences) const;
    [[nodiscard]] std::int64_t backward(std::uint64_t differences) const;

private:
    struct Step {
        int sum = 0, peak = 0;
    };

    int best_, mismatch_ = std::numeric_limits<int>::min(), drop_;
    std::array<Step, 256> forward_, backward_;  // For each four letters.
};

struct StrandLevels {
    int trigger = 0, hopeful = 0, threshold = 0;
};

// What all the finders of a job share.
struct HitSearch {
    const ChunkSource& source;
    ScanListener& listener;
    std::span<const QueryStrand> strands;
    const WordShape& word;
    const ExtensionRules& rules;
    FlankBound flanks;
    std::vector<StrandLevels> levels = {};  // A hit is kept if it reaches the trigger or the threshold.
    int least_level = 0;
};

// For one thread.
class HitFinder {
public:
    // `letters` are the database's, and begin at a multiple of kPackingUnit.
    HitFinder(const HitSearch& search, const WordIndex& index, Range letters);

    // Appends the hits of a part of a subject, whose text_begin counts from the start of those letters.
    void find(Part subject, std::vector<UngappedHit>& hits);

    // All the letters, once there have been more than a few seeds to extend.
    [[nodiscard]] const Unpacked& unpacked() const { return unpacked_; }

private:
    // A position in each of the two texts.
    struct Cell {
        std::uint32_t query, subject;
    };

    // A key of the subject.
    struct Probe {
        std::uint64_t hash;
        std::uint32_t at;
    };

    struct Cover {
        std::uint32_t diagonal, end;
    };

    [[nodiscard]] bool known_to_be_covered(Cell key) const;
    void cover(std::uint64_t part_and_diagonal, std::uint32_t end);
    template <std::size_t kMasks>
    void probe(Interval positions);
    void probe_whole_bytes(Interval positions);
    void look_up(std::span<const Probe> probes);
    void examine_pending();
    void examine(Cell key);
    void examine_spaced(Cell key);
    [[nodiscard]] bool may_reach_a_level(Cell seed, std::uint32_t length, std::uint32_t unequal) const;
    void unpack();
    void extend(Cell seed, std::uint32_t length);
    [[nodiscard]] std::uint64_t mismatches(Cell at) const;
    [[nodiscard]] std::uint64_t sure_mismatches(Cell at) const;

    const HitSearch& search_;
    const WordIndex& index_;
    Range range_;
    PackedText text_;
    Unpacked unpacked_;
    std::uint32_t near_reads_ = 0;

    Part subject_;
    std::vector<UngappedHit>* hits_ = nullptr;
    std::size_t cut_at_ = 2 * kMaxPairHits;
    std::uint64_t keys_since_poll_ = 0;
    std::vector<Cell> pending_;
    // By query part and diagonal: where the last hit that reached the trigger ends in the subject's text.
    std::unordered_map<std::uint64_t, std::uint32_t> covered_;
    // A quicker copy of some of that. It is made only for repeats, where nearly every key is covered.
    std::vector<Cover> recently_covered_;
};

}  // namespace strandline::seeds
