// Extends a hit in both directions, with gaps, until the score drops too far below its best.
#pragma once
#include <cstdint>
#include <functional>
#include <vector>

#include "align/alignment.hpp"
#include "search/seeds/band_kernel.hpp"
#include "search/seeds/extension_rules.hpp"
#include "search/seeds/path_map.hpp"

namespace strandline::seeds {

// For one thread. The result depends on the hit and the pair alone, and is the same with or without a path.
class Extender {
public:
    enum class Paths { omitted, traced };
    // Says whether a pair of letters belongs to another alignment. An extension that finds itself on such a
    // pair stops there, some way after it joined. One that does not is the same as without this test.
    using IsTaken = std::function<bool(Anchor)>;

    Extender(const ScoreMatrix& matrix, GapCosts gaps, const ExtensionRules& rules, Paths paths);

    void set_paths(Paths paths) { band_.traced = paths == Paths::traced; }

    // `hit` is a stretch of a diagonal with a positive score. It is extended as far as the rules say, with
    // `drop` for their final one.
    [[nodiscard]] Alignment extend(Letters query, const LetterSource& subject, Region hit, int drop,
                                   const IsTaken& is_taken = nullptr);

    // Whether the hit, or a trial extension of it, scores so much.
    [[nodiscard]] bool passes_trial(Letters query, const LetterSource& subject, Region hit, int needed);

    // The best alignment found through one pair of letters. If `enough` is not 0, it ends once it scores so
    // much.
    [[nodiscard]] Alignment extend_from(Letters query, const LetterSource& subject, Anchor anchor, int drop,
                                        int enough = 0, const IsTaken& is_taken = nullptr);

    [[nodiscard]] const ExtensionRules& rules() const { return rules_; }
    // The work done so far.
    [[nodiscard]] std::uint64_t cells() const { return cells_; }

private:
    struct Start {
        int score;  // Of the hit.
        Anchor anchor;
    };

    struct Arm {
        std::int64_t score = 0;
        std::uint32_t query = 0, subject = 0;  // Letters.
        std::vector<EditRun> path;             // Outward.
    };

    [[nodiscard]] Start examine(Letters query, const LetterSource& subject, Region hit);
    // Here is_taken gets the letters that the arm spans, not their positions.
    [[nodiscard]] Arm grow_arm(std::int64_t enough, const IsTaken& is_taken);
    [[nodiscard]] Leg next_leg(const Arm& arm, int enough, const IsTaken& is_taken);
    void slide(Arm& arm);
    void trace_back(const Leg& leg, Arm& arm) const;

    const ExtensionRules& rules_;
    Band band_;
    std::uint64_t cells_ = 0;
};

}  // namespace strandline::seeds
