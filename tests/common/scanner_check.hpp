// Holds the candidates of a full scan, on any device, to those that the plain recurrence demands.
#pragma once
#include <gtest/gtest.h>

#include <map>
#include <tuple>

#include "align/reference.hpp"
#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "scoring/schemes.hpp"

namespace strandline::testing {

// The cells at which some alignment first reaches a score.
inline std::vector<Region> first_reached(const Profile& query, Letters subject, GapCosts gaps, int score) {
    std::vector<Region> cells;
    std::vector<int> h(query.length()), e(query.length());
    for (std::uint32_t j = 0; j < subject.size(); ++j) {
        int diagonal = 0, f = 0;
        for (std::uint32_t i = 0; i < h.size(); ++i) {
            int cell = std::max(std::max(0, diagonal + query.row(i)[subject[j]]), std::max(e[i], f));
            if (cell >= score) {
                cells.push_back({{i, i + 1}, {j, j + 1}});
                cell = 0;
            }
            diagonal = h[i];
            h[i] = cell;
            e[i] = std::max(e[i], cell - gaps.open) - gaps.extend;
            f = std::max(f, cell - gaps.open) - gaps.extend;
        }
    }
    return cells;
}

// Relatives of the parent, end to end with a few letters between, so that some cross every border.
inline std::vector<Letter> chain_of_relatives(std::mt19937& random, Alphabet alphabet, Letters parent,
                                              std::size_t length) {
    std::vector<Letter> chain;
    while (chain.size() < length) {
        for (const auto& part :
             {random_letters(random, alphabet, between(random, 0, 8)), mutate(random, alphabet, parent, 8)})
            chain.insert(chain.end(), part.begin(), part.end());
    }
    chain.resize(length);
    return chain;
}

struct ScanCase {
    Scoring scoring;
    Sequences queries = {}, subjects = {};
    bool translated = false;
    std::uint32_t whole_pair_limit = 0;
    int threshold = 1, threshold_step = 0;
};

// Two frames of a gene against chains of its relatives, of lengths around the limit and below a codon.
inline ScanCase translated_chains(unsigned seed, std::uint32_t whole_pair_limit) {
    std::mt19937 random(seed);
    const GeneticCode code(1);
    const std::vector<Letter> gene = random_letters(random, Alphabet::dna, 62);
    ScanCase scan{make_scoring(Alphabet::protein),
                  {code.translate(gene, 1), code.translate(gene, -2)},
                  {},
                  true,
                  whole_pair_limit,
                  50};
    for (const std::uint32_t length : {30'001U, 9'000U, whole_pair_limit + 1, whole_pair_limit,
                                       whole_pair_limit - 1, 64U, 5U, 4U, 3U, 2U, 1U})
        scan.subjects.push_back(chain_of_relatives(random, Alphabet::dna, gene, length));
    return scan;
}

class ScanCheck {
public:
    explicit ScanCheck(ScanCase scan)
        : case_(std::move(scan)),
          database_(
              database_of(case_.subjects, case_.translated ? Alphabet::dna : case_.scoring.matrix.alphabet)),
          strands_(strands_of(case_.queries, case_.scoring)) {
        for (std::uint64_t subject = 0; subject < case_.subjects.size(); ++subject) {
            const Letters stored = case_.subjects[subject];
            if (!case_.translated) expect(subject, 0, stored);
            for (const int frame : kFrames)
                if (case_.translated) expect(subject, frame, code_.translate(stored, frame));
        }
    }

    // A scanner lowers thresholds to `highest`, the most that its numbers can show. Returns the cells that
    // the scan left to others.
    std::uint64_t run(Scanner& scanner, int highest = kUnknownScore) const {
        EXPECT_GE(highest, kLeastLoweredThreshold);
        RecordingListener listener(case_.subjects.size(), case_.threshold, case_.threshold_step);
        scanner.scan(job(&listener));
        EXPECT_TRUE(listener.completed_once({0, case_.subjects.size()}));
        EXPECT_EQ(listener.scanned, cells_);
        std::uint64_t left = listener.rescored;
        std::map<Pair, int> scores;
        std::map<Pair, std::vector<Region>> regions;
        for (const Candidate& found : listener.candidates) {
            const Pair pair{found.strand, found.subject, found.frame};
            if (found.region == Region{})
                EXPECT_EQ(scores.emplace(pair, found.score).first->second, found.score);
            else
                regions[pair].push_back(found.region);
            left += found.region.query.size() * found.region.subject.size();
        }
        EXPECT_EQ(scores, scores_);
        for (const auto& [pair, cells] : first_cells(highest)) EXPECT_EQ(uncovered(cells, regions[pair]), 0);
        return left;
    }

    [[nodiscard]] ScanJob job(ScanListener* listener) const {
        return {strands_,
                &case_.scoring,
                case_.translated ? &code_ : nullptr,
                SubjectSet(*database_),
                case_.whole_pair_limit,
                listener};
    }

    [[nodiscard]] const Scoring& scoring() const { return case_.scoring; }
    [[nodiscard]] const Database& database() const { return *database_; }
    [[nodiscard]] std::uint64_t cells() const { return cells_; }
    [[nodiscard]] std::size_t hits() const { return scores_.size() + first_cells(kUnknownScore).size(); }

private:
    using Pair = std::tuple<std::uint32_t, std::uint64_t, int>;  // Strand, subject and frame.

    static int uncovered(const std::vector<Region>& cells, const std::vector<Region>& regions) {
        return std::ranges::count_if(cells, [&](const Region& cell) {
            return std::ranges::none_of(regions, [&](const Region& region) {
                return region.query.contains(cell.query) && region.subject.contains(cell.subject);
            });
        });
    }

    [[nodiscard]] int threshold_of(std::uint32_t strand) const {
        return case_.threshold + strand * case_.threshold_step;
    }

    void expect(std::uint64_t subject, int frame, Letters letters) {
        for (std::uint32_t strand = 0; strand < strands_.size(); ++strand) {
            const Profile& query = strands_[strand].profile;
            cells_ += query.length() * letters.size();
            if (std::max(query.letters().size(), case_.subjects[subject].size()) > case_.whole_pair_limit)
                long_pairs_[{strand, subject, frame}].assign(letters.begin(), letters.end());
            else if (const int score = reference_score(query, letters, case_.scoring.gaps);
                     score >= threshold_of(strand))
                scores_[{strand, subject, frame}] = score;
        }
    }

    const std::map<Pair, std::vector<Region>>& first_cells(int highest) const {
        highest = std::min(highest, threshold_of(strands_.size()));
        const auto [known, is_new] = first_cells_.try_emplace(highest);
        if (!is_new) return known->second;
        for (const auto& [pair, letters] : long_pairs_) {
            const std::uint32_t strand = std::get<0>(pair);
            auto cells = first_reached(strands_[strand].profile, letters, case_.scoring.gaps,
                                       std::min(threshold_of(strand), highest));
            if (!cells.empty()) known->second[pair] = std::move(cells);
        }
        return known->second;
    }

    ScanCase case_;

    GeneticCode code_{1};
    std::unique_ptr<Database> database_;
    std::vector<QueryStrand> strands_;
    std::uint64_t cells_ = 0;
    std::map<Pair, int> scores_;
    std::map<Pair, std::vector<Letter>> long_pairs_;                          // With the subject's letters.
    mutable std::map<int, std::map<Pair, std::vector<Region>>> first_cells_;  // For each highest threshold.
};

}  // namespace strandline::testing
