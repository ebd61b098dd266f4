#include "scan/cpu/lane_kernel.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "align/reference.hpp"
#include "common/every_target.hpp"
#include "common/random_sequences.hpp"
#include "scoring/schemes.hpp"

namespace strandline::cpu {
namespace {

using namespace strandline::testing;
using Sequences = std::vector<std::vector<Letter>>;

struct Case {
    Scoring scoring;
    Sequences rows, lanes;
};

// Half of the lengths lie at the edge of a block, a pass, a square of the transposition or a tile.
std::size_t random_length(std::mt19937& random) {
    constexpr std::array<int, 6> kEdges = {2, 4, 8, 16, 32, kTileSide};
    if (random() % 2) return between(random, 1, 90);
    const int edge = kEdges[random() % kEdges.size()];
    return edge + between(random, -1, 1);
}

Case random_case(unsigned seed) {
    std::mt19937 random(seed);
    const Alphabet alphabet = seed % 2 ? Alphabet::protein : Alphabet::dna;
    Case made{random_scoring(random, alphabet), Sequences(3), Sequences(seed % 8 ? 5 : kMaxLanes)};
    if (seed % 7 == 0) made.scoring.gaps = kNoGaps;
    if (seed % 7 == 1) made.scoring.gaps = {between(random, 0, 130), between(random, 60, 130)};
    if (seed % 7 == 2) made.scoring.matrix.rows[0][1] = between(random, -200, -126);
    for (auto& row : made.rows) row = random_letters(random, alphabet, random_length(random));
    for (auto& lane : made.lanes) {
        const Letters parent = made.rows[random() % made.rows.size()];
        const Letters tail = parent.subspan(random() % parent.size());
        lane = mutate(random, alphabet, tail, between(random, 0, 50));
        if (random() % 3 == 0) lane = random_letters(random, alphabet, random_length(random));
    }
    return made;
}

// The best score of each row against each lane.
std::vector<int> scan(const Case& c, const ByteScoring& scoring, Recurrence recurrence) {
    Tape tape;
    for (const auto& row : c.rows) tape.append(row, {}, scoring.padding);
    std::vector<int> best(c.rows.size() * c.lanes.size());
    for (std::size_t first = 0; first < c.lanes.size(); first += lane_count()) {
        std::vector<Lane> lanes;
        for (std::size_t i = first; i < std::min(c.lanes.size(), first + lane_count()); ++i)
            lanes.push_back({c.lanes[i], {}});
        for (const Mark& mark : scan_lanes(tape, lanes, scoring, recurrence)) {
            int& score = best[tape.strips[mark.strip].segment * c.lanes.size() + first + mark.lane];
            score = std::max<int>(score, mark.score);
        }
    }
    return best;
}

std::vector<int> reference_scores(const Case& c, bool transposed) {
    std::vector<int> scores;
    for (const Letters row : c.rows)
        for (const Letters lane : c.lanes)
            scores.push_back(reference_score({transposed ? lane : row, c.scoring.matrix},
                                             transposed ? row : lane, c.scoring.gaps));
    return scores;
}

TEST(LaneKernel, TheBoundIsNeverBelowTheReferenceAndTheExactRecurrenceEqualsIt) {
    int exact_results = 0;
    for (unsigned seed = 0; seed < 250; ++seed) {
        const Case c = random_case(seed);
        const bool transposed = seed % 3 == 0;
        const ByteScoring scoring(c.scoring, transposed);
        const std::vector<int> expected = reference_scores(c, transposed);
        on_every_target([&] {
            const auto bound = scan(c, scoring, Recurrence::bound),
                       exact = scan(c, scoring, Recurrence::exact);
            for (std::size_t i = 0; i < expected.size(); ++i) {
                const int least =
                    std::min((expected[i] + scoring.divisor - 1) / scoring.divisor, kByteCeiling);
                ASSERT_GE(bound[i], least) << "seed " << seed << ", pair " << i;
                ASSERT_GE(exact[i], least) << "seed " << seed << ", pair " << i;
                if (exact[i] >= scoring.exact_below) continue;
                ASSERT_EQ(exact[i], expected[i]) << "seed " << seed << ", pair " << i;
                ++exact_results;
            }
        });
    }
    EXPECT_GT(exact_results, 1000);
}

// The window holds the last match of an alignment that is one short of the threshold before it.
TEST(LaneKernel, AWarmUpStartsJustBelowTheThresholdOnEitherBorder) {
    const ByteScoring scoring(make_scoring(Alphabet::dna), false);
    const std::vector<Letter> edge = encode("ANNN", Alphabet::dna),
                              inside = encode("NNNNNNNNNNNA", Alphabet::dna);
    const auto score = [&](Letters rows, bool warm_rows, Letters lane, bool warm_lane,
                           Recurrence recurrence) {
        Tape tape;
        tape.append(rows, {99, warm_rows}, scoring.padding);
        const std::vector<Mark> marks =
            scan_lanes(tape, std::array{Lane{lane, {0, warm_lane}}}, scoring, recurrence);
        return marks.empty() ? 0 : marks[0].score;
    };
    on_every_target([&] {
        for (const Recurrence recurrence : {Recurrence::bound, Recurrence::exact}) {
            EXPECT_EQ(score(edge, true, inside, false, recurrence), 101);
            EXPECT_EQ(score(inside, false, edge, true, recurrence), 101);
            EXPECT_EQ(score(edge, false, inside, false, recurrence), 0);
        }
    });
}

TEST(LaneKernel, TheBoundIsCloseOnUnrelatedSequences) {
    std::mt19937 random(1);
    Case c{{}, {random_letters(random, Alphabet::dna, 300)}, Sequences(kMaxLanes)};
    c.scoring.matrix.alphabet = Alphabet::dna;
    for (std::size_t a = 0; a < kDnaLetters.size(); ++a)
        for (std::size_t b = 0; b < kDnaLetters.size(); ++b) c.scoring.matrix.rows[a][b] = a == b ? 2 : -3;
    c.scoring.gaps = {5, 2};
    for (auto& lane : c.lanes) lane = random_letters(random, Alphabet::dna, 300);
    const int best = std::ranges::max(reference_scores(c, false));
    on_every_target([&] {
        EXPECT_LE(std::ranges::max(scan(c, ByteScoring(c.scoring, false), Recurrence::bound)), best * 3 / 2);
    });
}

std::vector<Letters> views_of(const Sequences& sequences) { return {sequences.begin(), sequences.end()}; }

TEST(LaneKernel, WordsGiveTheReferenceScores) {
    std::size_t beyond_byte = 0;
    for (unsigned seed = 0; seed < 240; ++seed) {
        Case c = random_case(seed);
        c.rows.resize(1);
        c.lanes.push_back(c.rows[0]);
        const bool transposed = seed % 3 == 0;
        const ByteScoring scoring(c.scoring, transposed);
        if (!scoring.is_true()) continue;
        const std::vector<int> expected = reference_scores(c, transposed);
        beyond_byte += std::ranges::count_if(expected, [](int score) { return score > kByteCeiling; });
        Tape tape;
        tape.append(c.rows[0], {}, scoring.padding);
        on_every_target(
            [&] { EXPECT_EQ(score_lanes(tape, views_of(c.lanes), scoring), expected) << "seed " << seed; });
    }
    EXPECT_GT(beyond_byte, 10);
}

TEST(LaneKernel, BoundsOfWholeSequencesAreNeverLowAndMostlyClose) {
    double true_sum = 0, bound_sum = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
        std::mt19937 random(seed);
        const bool is_usual = seed % 3 == 0, transposed = seed % 2 == 0;
        Case c{is_usual ? make_scoring(Alphabet::protein) : random_scoring(random, Alphabet::protein),
               {random_letters(random, Alphabet::protein, between(random, 1, 600))},
               {}};
        for (const int change : {0, 15, 30, 50, 80})
            c.lanes.push_back(mutate(random, Alphabet::protein, c.rows[0], change));
        const ByteScoring scoring(c.scoring, transposed);
        const std::vector<int> expected = reference_scores(c, transposed);
        Tape tape;
        tape.append(c.rows[0], {}, scoring.padding);
        on_every_target([&] {
            const std::vector<int> bounds = bound_lanes(tape, views_of(c.lanes), scoring);
            for (std::size_t i = 0; i < bounds.size(); ++i) {
                EXPECT_GE(bounds[i], expected[i]) << "seed " << seed;
                if (!is_usual || bounds[i] == kBeyondLanes) continue;
                true_sum += expected[i];
                bound_sum += bounds[i];
            }
        });
    }
    EXPECT_GT(true_sum, 40'000);
    EXPECT_LT(bound_sum, 1.15 * true_sum);
}

// Some score so much that they wrap round, and none may leave anything in its lane.
TEST(LaneKernel, ASequenceGetsTheSameNumberInAUsedLane) {
    std::mt19937 random(1);
    const ByteScoring scoring(make_scoring(Alphabet::protein), false);
    std::vector<Letter> rows = random_letters(random, Alphabet::protein, 200);
    std::fill_n(rows.begin(), 30, encode("W", Alphabet::protein).front());
    Sequences sequences;
    while (sequences.size() < 3 * kMaxLanes) {
        const Letters part = Letters(rows).subspan(between(random, 0, 60));
        const int length = between(random, 1, 140);
        sequences.push_back(mutate(random, Alphabet::protein, part.first(length), between(random, 0, 80)));
    }
    Tape tape;
    tape.append(rows, {}, scoring.padding);
    on_every_target([&] {
        for (const auto kernel : {bound_lanes, score_lanes}) {
            std::vector<int> alone;
            for (const Letters letters : sequences)
                alone.push_back(kernel(tape, {&letters, 1}, scoring).front());
            EXPECT_EQ(kernel(tape, views_of(sequences), scoring), alone);
            EXPECT_EQ(std::ranges::count(alone, kBeyondLanes) > 0, kernel == bound_lanes);
        }
    });
}

TEST(LaneKernel, WordsStopAtTheirCeiling) {
    const ByteScoring scoring(make_scoring(Alphabet::protein), false);
    const std::vector<Letter> rows = encode(std::string(3100, 'W'), Alphabet::protein);  // Each scores 11.
    Tape tape;
    tape.append(rows, {}, scoring.padding);
    const auto score_of = [&](std::size_t length) {
        return score_lanes(tape, std::array{Letters(rows).first(length)}, scoring).front();
    };
    EXPECT_EQ(score_of(2900), 31'900);
    EXPECT_EQ(score_of(3100), kBeyondLanes);
}

}  // namespace
}  // namespace strandline::cpu
