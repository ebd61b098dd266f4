// Extends an alignment from one pair of letters in both directions, with gaps, until the score drops too far
// below its best (X-drop).
#pragma once
#include <cstdint>
#include <functional>
#include <vector>

#include "align/alignment.hpp"
#include "align/band_kernel.hpp"

namespace strandline {

// For one thread. The result depends on the anchor and the pair alone, and is the same with or without a
// path.
class Extender {
public:
    enum class Paths { omitted, traced };
    // Says whether a pair of letters belongs to another alignment. An extension that finds itself on such a
    // pair stops there, some way after it joined. One that does not is the same as without this test.
    using IsTaken = std::function<bool(Anchor)>;

    // If `uniform_match` is not 0, all equal plain bases score so much and nothing scores more, so runs of
    // them are skipped.
    Extender(const ScoreMatrix& matrix, GapCosts gaps, Paths paths, int uniform_match = 0);

    void set_paths(Paths paths) { band_.traced = paths == Paths::traced; }

    // The best alignment found through one pair of letters. If `enough` is not 0, it ends once it scores so
    // much.
    [[nodiscard]] Alignment extend_from(Letters query, const LetterSource& subject, Anchor anchor, int drop,
                                        int enough = 0, const IsTaken& is_taken = nullptr);

    // The work done so far.
    [[nodiscard]] std::uint64_t cells() const { return cells_; }

private:
    // What an extension has aligned on one side of its anchor.
    struct HalfExtension {
        std::int64_t score = 0;
        std::uint32_t query = 0, subject = 0;  // Letters.
        std::vector<EditRun> path;             // Outward.
    };

    // Here is_taken gets the letters that the half spans, not their positions.
    [[nodiscard]] HalfExtension extend_one_way(std::int64_t enough, const IsTaken& is_taken);
    [[nodiscard]] ExtensionPart next_part(const HalfExtension& half, int enough, const IsTaken& is_taken);
    [[nodiscard]] ExtensionPart realigned(const ExtensionPart& part, int enough);
    void take_matches(HalfExtension& half);
    void trace_back(const ExtensionPart& part, HalfExtension& half) const;

    Band band_;
    std::uint64_t cells_ = 0;
};

}  // namespace strandline
