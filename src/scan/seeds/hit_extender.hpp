// Extends the hits of seeds with gaps, each only as far as it shows promise.
#pragma once
#include "align/extender.hpp"
#include "scan/seeds/extension_rules.hpp"

namespace strandline::seeds {

// For one thread. The result depends on the hit and the pair alone, and is the same with or without a path.
class HitExtender {
public:
    HitExtender(const ScoreMatrix& matrix, GapCosts gaps, const ExtensionRules& rules, Extender::Paths paths)
        : matrix_(matrix), rules_(rules), extender_(matrix, gaps, paths, rules.uniform_match()) {}

    void set_paths(Extender::Paths paths) { extender_.set_paths(paths); }

    // `hit` is a stretch of a diagonal with a positive score. It is extended as far as the rules say, with
    // `drop` for their final one.
    [[nodiscard]] Alignment extend(Letters query, const LetterSource& subject, Region hit, int drop,
                                   const Extender::IsTaken& is_taken = nullptr);

    // Whether the hit, or a trial extension of it, scores so much.
    [[nodiscard]] bool passes_trial(Letters query, const LetterSource& subject, Region hit, int needed);

    [[nodiscard]] const ExtensionRules& rules() const { return rules_; }
    // The work done so far.
    [[nodiscard]] std::uint64_t cells() const { return examined_ + extender_.cells(); }

private:
    struct Start {
        int score;  // Of the hit.
        Anchor anchor;
    };

    [[nodiscard]] Start examine(Letters query, const LetterSource& subject, Region hit);

    const ScoreMatrix& matrix_;
    const ExtensionRules& rules_;
    Extender extender_;
    OutwardReader subject_;
    std::uint64_t examined_ = 0;
};

}  // namespace strandline::seeds
