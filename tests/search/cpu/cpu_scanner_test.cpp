#include "search/cpu/cpu_scanner.hpp"

#include <gtest/gtest.h>

#include <map>
#include <tuple>

#include "align/reference.hpp"
#include "common/random_sequences.hpp"
#include "scoring/schemes.hpp"
#include "search/cpu/every_target.hpp"
#include "search/cpu/lane_kernel.hpp"
#include "search/cpu/layout.hpp"
#include "search/cpu/scan_harness.hpp"

namespace strandline::cpu {
namespace {

using namespace strandline::testing;
using Pair = std::tuple<std::uint32_t, std::uint64_t, int>;  // Strand, subject and frame.

// The cells at which some alignment first reaches a score.
std::vector<Region> first_reached(const Profile& query, Letters subject, GapCosts gaps, int score) {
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

struct Search {
    Scoring scoring;
    Sequences queries = {}, subjects = {};
    bool translated = false;
    std::uint32_t whole_pair_limit = 0;
    int threshold = 1, threshold_step = 0;
};

// Holds a scanner's candidates to those that the plain recurrence demands.
class Check {
public:
    explicit Check(Search search)
        : search_(std::move(search)),
          database_(database_of(search_.subjects,
                                search_.translated ? Alphabet::dna : search_.scoring.matrix.alphabet)),
          strands_(strands_of(search_.queries, search_.scoring)) {
        for (std::uint64_t subject = 0; subject < search_.subjects.size(); ++subject) {
            const Letters stored = search_.subjects[subject];
            if (!search_.translated) expect(subject, 0, stored);
            for (const int frame : kFrames)
                if (search_.translated) expect(subject, frame, code_.translate(stored, frame));
        }
    }

    // Returns the cells that the scan left to others.
    std::uint64_t run(unsigned threads) const {
        ThreadPool pool(threads);
        RecordingListener listener(search_.subjects.size(), search_.threshold, search_.threshold_step);
        make_cpu_scanner(*database_, pool)->scan(job(&listener));
        EXPECT_TRUE(listener.completed_once({0, search_.subjects.size()}));
        EXPECT_EQ(listener.scanned, cells_);
        std::uint64_t left = listener.rescored;
        std::map<Pair, int> scores;
        std::map<Pair, std::vector<Region>> regions;
        for (const Candidate& found : listener.candidates) {
            const Pair pair{found.strand, found.subject, found.frame};
            if (found.region == Region{})
                EXPECT_TRUE(scores.emplace(pair, found.score).second) << "a whole pair came twice";
            else
                regions[pair].push_back(found.region);
            left += found.region.query.size() * found.region.subject.size();
        }
        EXPECT_EQ(scores, scores_);
        for (const auto& [pair, cells] : first_cells_) EXPECT_EQ(uncovered(cells, regions[pair]), 0);
        return left;
    }

    [[nodiscard]] std::uint64_t cells() const { return cells_; }
    [[nodiscard]] std::size_t hits() const { return scores_.size() + first_cells_.size(); }
    [[nodiscard]] Layout layout() const { return choose_layout(*database_, job(nullptr), lane_count()); }

private:
    static int uncovered(const std::vector<Region>& cells, const std::vector<Region>& regions) {
        return std::ranges::count_if(cells, [&](const Region& cell) {
            return std::ranges::none_of(regions, [&](const Region& region) {
                return region.query.contains(cell.query) && region.subject.contains(cell.subject);
            });
        });
    }

    [[nodiscard]] ScanJob job(ScanListener* listener) const {
        return {strands_,
                &search_.scoring,
                search_.translated ? &code_ : nullptr,
                {0, search_.subjects.size()},
                search_.whole_pair_limit,
                listener};
    }

    void expect(std::uint64_t subject, int frame, Letters letters) {
        const GapCosts gaps = search_.scoring.gaps;
        const int most_shown = (kByteCeiling - 1) * ByteScoring(search_.scoring, false).divisor + 1;
        for (std::uint32_t strand = 0; strand < strands_.size(); ++strand) {
            const Profile& query = strands_[strand].profile;
            const int threshold = search_.threshold + strand * search_.threshold_step;
            cells_ += query.length() * letters.size();
            if (std::max(query.letters.size(), search_.subjects[subject].size()) <=
                search_.whole_pair_limit) {
                if (const int score = reference_score(query, letters, gaps); score >= threshold)
                    scores_[{strand, subject, frame}] = score;
            } else if (auto cells = first_reached(query, letters, gaps, std::min(threshold, most_shown));
                       !cells.empty()) {
                first_cells_[{strand, subject, frame}] = std::move(cells);
            }
        }
    }

    Search search_;
    GeneticCode code_{1};
    std::unique_ptr<Database> database_;
    std::vector<QueryStrand> strands_;
    std::uint64_t cells_ = 0;
    std::map<Pair, int> scores_;
    std::map<Pair, std::vector<Region>> first_cells_;
};

// Relatives of the parent, end to end with a few letters between, so that some cross every border.
std::vector<Letter> chain_of_relatives(std::mt19937& random, Alphabet alphabet, Letters parent,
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

TEST(CpuScanner, FindsEveryHitUnderRandomScoring) {
    std::size_t hits = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 2 ? Alphabet::protein : Alphabet::dna;
        Search search{random_scoring(random, alphabet)};
        if (seed % 9 == 0) search.scoring.gaps = kNoGaps;
        search.queries.resize(seed % 4 < 2 ? 2 : 70);
        search.subjects.resize(seed % 4 < 2 ? 70 : 2);
        const std::vector<Letter> parent = random_letters(random, alphabet, 300);
        for (Sequences* side : {&search.queries, &search.subjects})
            for (auto& sequence : *side)
                sequence = mutate(random, alphabet,
                                  Letters(parent).last(between(random, 1, random() % 2 ? 60 : 300)),
                                  between(random, 0, 60));
        search.whole_pair_limit = between(random, 50, 300);
        search.threshold = between(random, 1, 25 * search.scoring.matrix.rows[0][0]);
        search.threshold_step = between(random, 0, 3);
        const Check check(std::move(search));
        on_every_target([&] { check.run(1 + seed % 3); });
        hits += check.hits();
    }
    EXPECT_GT(hits, 500);
}

// Each copy reaches the threshold only near its end, and only if a window's start loses none of it.
TEST(CpuScanner, FindsAlignmentsThatAreLongerThanAWarmUp) {
    std::mt19937 random(1);
    const std::vector<Letter> gene = random_letters(random, Alphabet::dna, 700);
    std::vector<Letter> weak = gene, chromosome;
    for (std::size_t i = 0; i < weak.size(); ++i)
        if (i % 3 == 2) weak[i] = (weak[i] + 1) % kPlainBases;
    for (int copy = 0; copy < 5; ++copy) chromosome.insert(chromosome.end(), weak.begin(), weak.end());
    const Scoring scoring = make_scoring(Alphabet::dna);
    const int threshold =
        std::min(kByteCeiling, reference_score({gene, &scoring.matrix}, weak, scoring.gaps)) - 4;
    for (const std::uint32_t limit : {0, 20'000}) {
        const Check as_subject({scoring, {gene}, {chromosome}, false, limit, threshold});
        const Check as_query({scoring, {chromosome}, {gene}, false, limit, threshold});
        EXPECT_FALSE(as_subject.layout().queries_in_lanes);
        EXPECT_TRUE(as_query.layout().queries_in_lanes);
        EXPECT_EQ(as_subject.hits() + as_query.hits(), 2);
        on_every_target([&] {
            as_subject.run(2);
            as_query.run(2);
        });
    }
}

TEST(CpuScanner, FindsHitsAcrossWindowsInAllFrames) {
    std::mt19937 random(2);
    const GeneticCode code(1);
    const std::vector<Letter> gene = random_letters(random, Alphabet::dna, 62);
    Search search{make_scoring(Alphabet::protein),
                  {code.translate(gene, 1), code.translate(gene, -2)},
                  {},
                  true,
                  500,
                  50};
    for (const std::size_t length : {30'001, 9'000, 501, 500, 499, 64, 5, 4, 3, 2, 1})
        search.subjects.push_back(chain_of_relatives(random, Alphabet::dna, gene, length));
    const Check check(std::move(search));
    EXPECT_GE(check.hits(), 12);
    on_every_target([&] { check.run(2); });
}

TEST(CpuScanner, FindsHitsAcrossChunks) {
    std::mt19937 random(3);
    const std::vector<Letter> probe = random_letters(random, Alphabet::dna, 12);
    Search search{make_scoring(Alphabet::dna), {probe}, {}, false, 100, 20};
    search.subjects.emplace_back(4'400'000, kAnyBase);
    // Copies around the end of every window, each at another offset.
    for (std::size_t end = 8192, offset = 0; end < 4'390'000; end += 8192 - 256, offset = (offset + 1) % 14)
        std::ranges::copy(probe, search.subjects[0].begin() + end - offset);
    for (int i = 0; i < 2000; ++i)
        search.subjects.push_back(chain_of_relatives(random, Alphabet::dna, probe, between(random, 1, 40)));
    const Check check(std::move(search));
    EXPECT_GT(check.hits(), 500);
    check.run(3);
}

TEST(CpuScanner, LeavesLittleWorkWhetherTheBoundPrunesOrNot) {
    for (const int threshold : {25, 80}) {
        std::mt19937 random(4);
        Search search{make_scoring(Alphabet::protein),
                      {random_letters(random, Alphabet::protein, 150)},
                      {},
                      false,
                      1000,
                      threshold};
        for (int i = 0; i < 300; ++i)
            search.subjects.push_back(random_letters(random, Alphabet::protein, 100));
        const Check check(std::move(search));
        EXPECT_EQ(check.hits() > 100, threshold == 25);
        EXPECT_LT(check.run(1), check.cells() / 20);
    }
}

}  // namespace
}  // namespace strandline::cpu
