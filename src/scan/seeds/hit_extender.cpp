#include "scan/seeds/hit_extender.hpp"

#include <algorithm>

#include "align/score_limit.hpp"

namespace strandline::seeds {

HitExtender::Start HitExtender::examine(Letters query, const LetterSource& subject, Region hit) {
    const std::uint32_t length = hit.query.size();
    subject_.aim(subject, hit.subject.begin, false);
    const Letters letters = subject_.reach(length);
    std::int64_t score = 0;
    std::uint32_t run = 0, longest = 0, longest_end = 0;
    for (std::uint32_t i = 0; i < length; ++i) {
        const int pair = matrix_.rows[query[hit.query.begin + i]][letters[i]];
        score += pair;
        run = pair > 0 ? run + 1 : 0;
        longest_end = run > longest ? i : longest_end;
        longest = std::max(longest, run);
    }
    examined_ += length;
    // The middle of the longest run of matches is the pair most surely on the best path.
    const std::uint32_t middle = longest_end - longest / 2;
    return {checked_score(score), {hit.query.begin + middle, hit.subject.begin + middle}};
}

bool HitExtender::passes_trial(Letters query, const LetterSource& subject, Region hit, int needed) {
    const auto [score, anchor] = examine(query, subject, hit);
    return score >= needed ||
           (score >= rules_.trigger(query.size()) &&
            extender_.extend_from(query, subject, anchor, rules_.trial_drop(), needed).score >= needed);
}

Alignment HitExtender::extend(Letters query, const LetterSource& subject, Region hit, int drop,
                              const Extender::IsTaken& is_taken) {
    const auto [score, anchor] = examine(query, subject, hit);
    if (score < rules_.trigger(query.size()))
        return {score, hit.query, hit.subject, {{Edit::pair, hit.query.size()}}};
    if (const int promising = rules_.promising(query.size()); score < promising) {
        Alignment trial =
            extender_.extend_from(query, subject, anchor, std::min(drop, rules_.trial_drop()), promising);
        if (trial.score < promising) return trial;
    }
    return extender_.extend_from(query, subject, anchor, drop, 0, is_taken);
}

}  // namespace strandline::seeds
