// Extends a hit in both directions, with gaps, until the score drops too far below its best.
#pragma once
#include <cstdint>
#include <vector>

#include "align/alignment.hpp"
#include "search/seeds/band_kernel.hpp"
#include "search/seeds/extension_rules.hpp"

namespace strandline::seeds {

// A pair of letters that an alignment must hold.
struct Anchor {
    std::uint32_t query = 0, subject = 0;
};

// For one thread. The result depends on the hit and the pair alone, and is the same with or without a path.
class Extender {
public:
    enum class Paths { omitted, traced };

    Extender(const ScoreMatrix& matrix, GapCosts gaps, const ExtensionRules& rules, Paths paths);

    // `hit` is a stretch of a diagonal with a positive score. It is extended as far as the rules say.
    [[nodiscard]] Alignment extend(Letters query, const LetterSource& subject, Region hit);

    // Whether the hit, or a trial extension of it, scores so much.
    [[nodiscard]] bool passes_trial(Letters query, const LetterSource& subject, Region hit, int needed);

    // The best alignment found through one pair of letters. If `enough` is not 0, it ends once it scores so
    // much.
    [[nodiscard]] Alignment extend_from(Letters query, const LetterSource& subject, Anchor anchor, int drop,
                                        int enough = 0);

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
    [[nodiscard]] Arm grow_arm(std::int64_t enough);
    void slide(Arm& arm);
    void trace_back(const Leg& leg, Arm& arm) const;

    const ExtensionRules& rules_;
    Band band_;
    std::uint64_t cells_ = 0;
};

}  // namespace strandline::seeds
