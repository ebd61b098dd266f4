// Holds the candidates of a full scan, on any device, to those that the plain recurrence demands.
#pragma once
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <tuple>

#include "align/reference.hpp"
#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "scan/bound_scoring.hpp"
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
    std::vector<std::vector<ScoreRow>> profiles = {};  // If any, the scores of each query by position.
};

// Random scores up to the limit of a profile's, which favour the given letters. Subjects are parts of the
// queries' relatives, and one pair lies exactly on the threshold. `length` draws those of both sides.
inline ScanCase random_profile_scan(unsigned seed, std::size_t queries, std::size_t subjects,
                                    const std::function<int(std::mt19937&)>& length) {
    std::mt19937 random(seed);
    ScanCase scan{make_scoring(Alphabet::protein), Sequences(queries), Sequences(subjects), seed % 4 == 3};
    scan.scoring.gaps = {between(random, 0, 14), between(random, 1, 4)};
    const std::vector<Letter> gene = random_letters(random, Alphabet::dna, 900);
    const std::vector<Letter> parent = GeneticCode(1).translate(gene, seed % 8 == 3 ? 1 : -2);
    const int best = between(random, 2, kMaxProfileScore), worst = between(random, 4, kMaxProfileScore);
    for (std::vector<Letter>& query : scan.queries) {
        query = chain_of_relatives(random, Alphabet::protein, parent, length(random));
        std::vector<ScoreRow>& rows = scan.profiles.emplace_back(query.size());
        for (std::size_t i = 0; i < query.size(); ++i) {
            for (std::size_t b = 0; b < kProteinLetters.size(); ++b) rows[i][b] = between(random, -worst, 1);
            rows[i][query[i]] = between(random, 0, best);
        }
    }
    const Alphabet alphabet = scan.translated ? Alphabet::dna : Alphabet::protein;
    for (std::vector<Letter>& subject : scan.subjects) {
        subject = mutate(random, alphabet, scan.translated ? gene : parent, between(random, 0, 60));
        subject.resize(length(random));
    }
    scan.whole_pair_limit = seed % 3 != 0 ? 40'000 : between(random, 50, 400);
    const Profile first(scan.queries[0], Alphabet::protein, scan.profiles[0]);
    scan.threshold =
        scan.translated ? 8 * best : std::max(1, reference_score(first, scan.subjects[0], scan.scoring.gaps));
    scan.threshold_step = between(random, 0, 2);
    return scan;
}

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
        for (std::size_t i = 0; i < case_.profiles.size(); ++i)
            strands_[i].profile = {case_.queries[i], Alphabet::protein, case_.profiles[i]};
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
        // A threshold that was lowered may let further pairs through, with their true scores.
        std::erase_if(scores, [&](const auto& found) {
            const auto lower = lower_scores_.find(found.first);
            return found.second >= highest && lower != lower_scores_.end() && lower->second == found.second;
        });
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

    [[nodiscard]] Scoring scoring() const {
        return case_.profiles.empty() ? case_.scoring : like_profiles(case_.scoring.gaps);
    }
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
            else
                lower_scores_[{strand, subject, frame}] = score;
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
    std::map<Pair, int> scores_, lower_scores_;  // Of whole pairs that reach their threshold, and the rest.
    std::map<Pair, std::vector<Letter>> long_pairs_;                          // With the subject's letters.
    mutable std::map<int, std::map<Pair, std::vector<Region>>> first_cells_;  // For each highest threshold.
};

}  // namespace strandline::testing
