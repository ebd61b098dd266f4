// How far seeds are extended, from the scoring, the length of the query and the size of the database.
#pragma once
#include <cstdint>

#include "scan/seeds/seed_scanner.hpp"
#include "scoring/scoring.hpp"

namespace strandline::seeds {

class ExtensionRules {
public:
    ExtensionRules(const Scoring& scoring, std::uint64_t database_letters, const SeedOptions& options = {});

    // If not 0, all equal plain bases score this and nothing scores more, so runs of them can be skipped.
    [[nodiscard]] int uniform_match() const { return uniform_match_; }

    // An extension ends once its score is this far below its best.
    [[nodiscard]] int ungapped_drop() const { return ungapped_drop_; }
    [[nodiscard]] int trial_drop() const { return trial_drop_; }
    [[nodiscard]] int final_drop() const { return final_drop_; }

    // What lies within a better alignment is another one only if it is so many diagonals from its path.
    [[nodiscard]] std::uint32_t separation() const { return separation_; }

    // A hit without gaps that scores this much gets a trial extension with gaps.
    [[nodiscard]] int trigger(std::uint32_t query_length) const;
    // A hit or a trial that scores this much, which few do by chance, goes on to the final extension.
    [[nodiscard]] int promising(std::uint32_t query_length) const;

    // A hit whose trial scores less is given up, as too unlikely to reach the threshold.
    [[nodiscard]] int hopeful(std::uint32_t query_length, int threshold) const;

private:
    [[nodiscard]] int score_of(double bits) const;

    double lambda_;
    double database_letters_;
    int uniform_match_;
    std::uint32_t separation_;
    bool tries_every_seed_, trial_must_pass_;
    int ungapped_drop_, trial_drop_, final_drop_;
};

}  // namespace strandline::seeds
