// The layout of queries on tapes, which needs no GPU.
#include "gpu/tape.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <tuple>
#include <vector>

#include "common/random_sequences.hpp"
#include "common/scanner_check.hpp"

namespace strandline::gpu {
namespace {

// Random strands, and the tapes that they are laid on. Successive seeds force each shape, and then none.
struct TapedStrands {
    explicit TapedStrands(unsigned seed) {
        using testing::between;
        std::mt19937 random(seed);
        const Alphabet alphabet = random() % 2 ? Alphabet::protein : Alphabet::dna;
        matrix.alphabet = alphabet;
        recipe.padding = letters_of(alphabet).size();
        recipe.warm_up = (alphabet == Alphabet::protein ? 3 : 1) * kSpanColumns;
        recipe.whole_length = random() % 4 ? between(random, 0, 3 * kQueryWindow) : 40;
        if (const std::size_t shape = seed % (std::size(kTapeShapes) + 1); shape < std::size(kTapeShapes))
            recipe.shape = shape;
        // The caller leaves room for the longest whole strand, with its warm-ups.
        row_limit = recipe.whole_length + between(random, 2 * kQueryWindow, 6 * kQueryWindow);

        letters.resize(random() % 4 ? between(random, 1, 12) : between(random, 50, 300));
        for (std::vector<Letter>& one : letters) {
            one = testing::random_letters(random, alphabet, random_length(random));
            strands.push_back({Profile(one, matrix), {}});
        }
        recipe.strands = strands;
        pieces = share_among_tapes(strands, recipe.whole_length, recipe.warm_up, row_limit);
        for (const std::vector<Piece>& of_tape : pieces) tapes.push_back(lay_out(of_tape, recipe));
    }

    // Often within a letter of some limit.
    [[nodiscard]] int random_length(std::mt19937& random) const {
        using testing::between;
        const auto near = [&](int length) { return std::max(1, length + between(random, -1, 1)); };
        const int kind = between(random, 0, letters.size() > 12 ? 99 : 7);
        if (kind == 0) return near(recipe.whole_length);
        if (kind == 1) return near(kQueryWindow + between(random, 0, 2) * (kQueryWindow - recipe.warm_up));
        if (kind == 2) return between(random, 1, 8 * kQueryWindow);
        if (kind % 2 == 0)
            return near(between(random, 0, 16) * (random() % 2 ? kMinStripRows : kMaxStripRows));
        return between(random, 1, 1200);
    }

    [[nodiscard]] bool is_whole(std::uint32_t strand) const {
        return letters[strand].size() <= recipe.whole_length;
    }

    ScoreMatrix matrix;
    std::vector<std::vector<Letter>> letters;
    std::vector<QueryStrand> strands;
    TapeRecipe recipe{};
    std::uint64_t row_limit = 0;
    std::vector<std::vector<Piece>> pieces;
    std::vector<Tape> tapes;
};

template <class Check>
void for_many_tapings(Check check) {
    for (unsigned seed = 0; seed < 200 && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        check(TapedStrands(seed));
    }
}

// Strips that lie one below the other, as the kernel sees them.
struct StripChain {
    std::vector<std::uint32_t> indices;  // In Tape::strips.
    std::vector<Letter> letters;         // With the last strip's padding.
};

// Without those that hold only padding, and without the second half if that repeats the first.
std::vector<StripChain> strip_chains(const Tape& tape) {
    const std::size_t halves = tapes_of(tape.shape.pairing), rows = tape.shape.rows;
    std::vector<StripChain> chains;
    for (std::uint32_t half = 0; half < halves; ++half)
        for (std::uint32_t place = 0; place < tape.tiles() * kLanes; ++place) {
            const std::uint32_t index = 2 * place + half;
            if (place == 0 || tape.strips[index].top != Strip::Top::strip) chains.emplace_back();
            chains.back().indices.push_back(index);
            const auto letters = std::span(tape.rows).subspan((place * halves + half) * rows, rows);
            chains.back().letters.insert(chains.back().letters.end(), letters.begin(), letters.end());
        }
    std::erase_if(chains, [&](const StripChain& chain) {
        return std::ranges::all_of(chain.letters, [&](Letter letter) { return letter == tape.padding; }) &&
               tape.strips[chain.indices.front()].rows.empty();
    });
    return chains;
}

// The row of the strand at which a chain begins, going by its first strip that reports.
std::uint32_t first_row_of(const StripChain& chain, const Tape& tape) {
    std::uint32_t silent_rows = 0;
    for (const std::uint32_t index : chain.indices) {
        if (!tape.strips[index].rows.empty()) return tape.strips[index].rows.begin - silent_rows;
        silent_rows += tape.shape.rows;
    }
    ADD_FAILURE() << "a chain reports nothing";
    return 0;
}

// Calls check(strands, tape, chain, the chain's strand).
template <class Check>
void for_many_chains(Check check) {
    for_many_tapings([&](const TapedStrands& taped) {
        for (const Tape& tape : taped.tapes)
            for (const StripChain& chain : strip_chains(tape))
                check(taped, tape, chain, tape.first_strand + tape.strips[chain.indices.front()].strand);
    });
}

TEST(Tapes, PiecesTakeEachRowOnceBesideTheirWarmUps) {
    for_many_tapings([](const TapedStrands& taped) {
        std::vector<std::size_t> done(taped.letters.size());
        for (std::size_t i = 0; i < taped.tapes.size(); ++i) {
            std::uint64_t new_rows = 0;
            for (const auto [strand, window] : taped.pieces[i]) {
                ASSERT_EQ(window.begin, done[strand] == 0 ? 0 : done[strand] - taped.recipe.warm_up);
                ASSERT_GT(window.end, done[strand]);
                ASSERT_LE(window.size(), kQueryWindow);
                new_rows += window.end - done[strand];
                done[strand] = window.end;
            }
            EXPECT_EQ(taped.tapes[i].counted_rows, new_rows);
        }
        for (std::size_t strand = 0; strand < done.size(); ++strand)
            EXPECT_EQ(done[strand], taped.letters[strand].size());
    });
}

// A warm-up of DNA is no whole number of short strips, so there the strip that it ends in reports too.
TEST(Tapes, EveryRowIsReportedOnceButForTheEndOfAWarmUp) {
    for_many_tapings([](const TapedStrands& taped) {
        std::vector<std::map<Interval, std::uint32_t>> reported(taped.letters.size());  // With the overlap.
        for (const Tape& tape : taped.tapes)
            for (const StripChain& chain : strip_chains(tape)) {
                const bool warms_up = tape.strips[chain.indices.front()].top == Strip::Top::warm_up;
                std::uint32_t overlap = warms_up ? taped.recipe.warm_up % tape.shape.rows : 0;
                for (const std::uint32_t index : chain.indices) {
                    const Strip& strip = tape.strips[index];
                    if (strip.rows.empty() || strip.leader != index) continue;
                    ASSERT_TRUE(
                        reported[tape.first_strand + strip.strand].emplace(strip.rows, overlap).second);
                    overlap = 0;
                }
            }
        for (std::size_t strand = 0; strand < reported.size(); ++strand) {
            std::uint32_t done = 0;
            for (const auto& [rows, overlap] : reported[strand]) {
                ASSERT_EQ(rows.begin + overlap, done);
                done = rows.end;
            }
            EXPECT_EQ(done, taped.letters[strand].size());
        }
    });
}

TEST(Tapes, StripsHoldTheLettersOfTheRowsThatTheyReport) {
    for_many_chains([](const TapedStrands& taped, const Tape& tape, const StripChain& chain, auto strand) {
        const std::uint32_t begin = first_row_of(chain, tape),
                            end = tape.strips[chain.indices.back()].rows.end;
        ASSERT_LT(begin, end);
        ASSERT_LE(end, taped.letters[strand].size());
        ASSERT_LT(chain.letters.size() - (end - begin), tape.shape.rows);
        std::vector<Letter> expected(taped.letters[strand].begin() + begin,
                                     taped.letters[strand].begin() + end);
        expected.resize(chain.letters.size(), taped.recipe.padding);
        ASSERT_EQ(chain.letters, expected);

        std::uint32_t row = begin;
        for (const std::uint32_t index : chain.indices) {
            const Strip& strip = tape.strips[index];
            const Interval own{row, std::min(row + tape.shape.rows, end)};
            row = own.end;
            ASSERT_EQ(tape.first_strand + strip.strand, strand);
            ASSERT_EQ(strip.is_whole, taped.is_whole(strand));
            if (strip.rows.empty()) continue;
            ASSERT_TRUE(strip.rows.contains(own));
            ASSERT_EQ(strip.leader, index - 2 * ((own.begin - strip.rows.begin) / tape.shape.rows));
            ASSERT_EQ(tape.strips[strip.leader].rows, strip.rows);
        }
    });
}

TEST(Tapes, OnlyLaterWindowsWarmUpAndTheyDoSoInSilence) {
    for_many_chains([](const TapedStrands& taped, const Tape& tape, const StripChain& chain,
                       auto /*strand*/) {
        const bool is_later = first_row_of(chain, tape) > 0;
        ASSERT_EQ(tape.strips[chain.indices.front()].top, is_later ? Strip::Top::warm_up : Strip::Top::edge);
        for (std::size_t i = 0; i < chain.indices.size(); ++i)
            ASSERT_EQ(tape.strips[chain.indices[i]].rows.empty(),
                      is_later && (i + 1) * tape.shape.rows <= taped.recipe.warm_up);
    });
}

TEST(Tapes, AWholeStrandLiesOnOneTapeWithItsLetters) {
    for_many_tapings([](const TapedStrands& taped) {
        std::vector<int> tapes_holding(taped.letters.size());
        for (std::size_t i = 0; i < taped.tapes.size(); ++i) {
            const Tape& tape = taped.tapes[i];
            ASSERT_EQ(tape.first_strand, taped.pieces[i].front().strand);
            ASSERT_EQ(tape.first_strand + tape.strands.size(), taped.pieces[i].back().strand + 1);
            std::uint32_t strand = tape.first_strand, longest = 0;
            for (const StrandLetters place : tape.strands) {
                const bool is_whole = taped.is_whole(strand);
                ASSERT_LE(place.end, tape.letters.size());
                ASSERT_TRUE(std::ranges::equal(Letters(tape.letters).subspan(place.begin, place.size()),
                                               is_whole ? Letters(taped.letters[strand]) : Letters()));
                ASSERT_TRUE(++tapes_holding[strand++] == 1 || !is_whole);
                longest = std::max(longest, place.size());
            }
            EXPECT_EQ(tape.longest_whole, longest);
        }
    });
}

// The bounds are those by which memory_plan.cpp sizes the device's buffers.
TEST(Tapes, StayWithinTheirLimit) {
    for_many_tapings([](const TapedStrands& taped) {
        for (const Tape& tape : taped.tapes) {
            std::size_t rows = 0;
            for (const StripChain& chain : strip_chains(tape)) rows += chain.letters.size();
            EXPECT_LE(rows, taped.row_limit);
            EXPECT_LE(tape.letters.size(), taped.row_limit);
            EXPECT_LE(tape.strands.size(), taped.row_limit / kMaxStripRows + 1);
            const std::uint64_t padded_rows = 2 * (taped.row_limit + kQueryWindow);
            EXPECT_LE(tape.rows.size(), padded_rows);
            EXPECT_LE(tape.strips.size(), 2 * padded_rows / kMinStripRows);
        }
    });
}

TEST(Tapes, HoldTheScoresOfProfilesByPosition) {
    const auto length = [](std::mt19937& random) {
        return testing::between(random, 1, random() % 4 ? 100 : 20'000);
    };
    for (unsigned seed = 0; seed < 6; ++seed) {
        const testing::ScanCase scan = testing::random_profile_scan(seed, 12, 1, length);
        std::vector<QueryStrand> strands;
        for (std::size_t i = 0; i < scan.queries.size(); ++i)
            strands.push_back({{scan.queries[i], Alphabet::protein, scan.profiles[i]}, {}});
        constexpr std::uint32_t kWhole = 9000, kWarmUp = 768, kRows = 18'000;
        for (const std::vector<Piece>& pieces : share_among_tapes(strands, kWhole, kWarmUp, kRows)) {
            const Tape tape = lay_out(pieces, {strands, kMaxProfileLetters - 1, kWhole, kWarmUp, 1});
            ASSERT_LE(tape.places(), kRows + kScoreRun);
            const auto holds = [&](std::uint32_t place, const ScoreRow& row) {
                for (std::size_t letter = 0; letter < kProteinLetters.size(); ++letter)
                    if (tape.scores.at(letter * tape.places() + place) != row[letter]) return false;
                return true;
            };
            for (std::size_t index = 0; index < tape.strips.size(); index += 2) {
                const Strip& strip = tape.strips[index];
                if (strip.rows.empty() || strip.leader != index) continue;
                const std::vector<ScoreRow>& rows = scan.profiles[tape.first_strand + strip.strand];
                for (std::uint32_t k = 0; k < strip.rows.size(); ++k)
                    ASSERT_TRUE(
                        holds(tape.rows[index / 2 * tape.shape.rows + k], rows[strip.rows.begin + k]));
                const StrandLetters whole = tape.strands[strip.strand];
                ASSERT_EQ(whole.size(), rows.size() <= kWhole ? rows.size() : 0);
                ASSERT_TRUE(whole.empty() ||
                            (whole.begin % kScoreRun == 0 && holds(whole.end - 1, rows.back())));
            }
        }
    }
}

TEST(Tapes, BandsShareOutTheTilesAndDependOnNoOther) {
    for_many_tapings([](const TapedStrands& taped) {
        for (const Tape& tape : taped.tapes) {
            std::uint32_t done = 0;
            for (const auto [first_tile, end_tile] : tape.bands) {
                ASSERT_EQ(first_tile, done);
                ASSERT_GT(end_tile, first_tile);
                for (const int half : {0, 1})
                    EXPECT_NE(tape.strips[2 * first_tile * kLanes + half].top, Strip::Top::strip);
                done = end_tile;
            }
            EXPECT_EQ(tape.strips.size(), 2 * done * kLanes);
        }
    });
}

TEST(Tapes, HaveTheForcedShapeAndRepeatTheirStripsForTwoSubjects) {
    const auto fields = [](const Strip& strip) {
        return std::tie(strip.strand, strip.leader, strip.rows, strip.top, strip.is_whole);
    };
    for_many_tapings([&](const TapedStrands& taped) {
        for (const Tape& tape : taped.tapes) {
            ASSERT_TRUE(!taped.recipe.shape || tape.shape == kTapeShapes[*taped.recipe.shape]);
            if (tape.shape.pairing != Pairing::subjects) continue;
            for (std::size_t i = 0; i < tape.strips.size(); i += 2)
                ASSERT_TRUE(fields(tape.strips[i]) == fields(tape.strips[i + 1]));
        }
    });
}

TEST(Tapes, TakeTheShapeThatWastesLeast) {
    const auto shape_for = [](std::size_t count, std::size_t length) {
        const ScoreMatrix matrix;
        const std::vector<Letter> letters(length);
        const std::vector<QueryStrand> strands(count, {Profile(letters, matrix), {}});
        const TapeRecipe recipe{strands, kMaxProfileLetters - 1, kQueryWindow, kSpanColumns, std::nullopt};
        return lay_out(share_among_tapes(strands, kQueryWindow, kSpanColumns, 1 << 20).at(0), recipe).shape;
    };
    EXPECT_EQ(shape_for(100, 300).pairing, Pairing::queries);
    EXPECT_EQ(shape_for(1, kLanes * kMaxStripRows), (TapeShape{Pairing::subjects, kMaxStripRows}));
    EXPECT_EQ(shape_for(1, kLanes * kMinStripRows), (TapeShape{Pairing::subjects, kMinStripRows}));
}

TEST(Tapes, AreNotMadeWithoutStrands) {
    EXPECT_TRUE(share_among_tapes({}, kQueryWindow, kSpanColumns, 1 << 20).empty());
}

}  // namespace
}  // namespace strandline::gpu
