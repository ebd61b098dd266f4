#include <gtest/gtest.h>

#include <algorithm>

#include "common/random_sequences.hpp"
#include "sequence/masking.hpp"
#include "sequence/translation.hpp"
#include "support/error.hpp"

namespace strandline::testing {
namespace {

using Intervals = std::vector<Interval>;

std::string translated(std::string_view bases, int frame = 1, int code = 1) {
    return decode(GeneticCode(code).translate(encode(bases, Alphabet::dna), frame), Alphabet::protein);
}

TEST(Translation, GivesNcbisTables) {
    std::string codons;  // In the order of NCBI's tables.
    for (int i = 0; i < 64; ++i) codons += {"TCAG"[i / 16], "TCAG"[i / 4 % 4], "TCAG"[i % 4]};
    const std::vector<std::pair<int, std::string>> tables = {
        {1, "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {2, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSS**VVVVAAAADDEEGGGG"},
        {3, "FFLLSSSSYY**CCWWTTTTPPPPHHQQRRRRIIMMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {4, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {5, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSSSSVVVVAAAADDEEGGGG"},
        {6, "FFLLSSSSYYQQCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {9, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNNKSSSSVVVVAAAADDEEGGGG"},
        {10, "FFLLSSSSYY**CCCWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {11, "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {12, "FFLLSSSSYY**CC*WLLLSPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {13, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSSGGVVVVAAAADDEEGGGG"},
        {14, "FFLLSSSSYYY*CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNNKSSSSVVVVAAAADDEEGGGG"},
        {15, "FFLLSSSSYY*QCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {16, "FFLLSSSSYY*LCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {21, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNNKSSSSVVVVAAAADDEEGGGG"},
        {22, "FFLLSS*SYY*LCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {23, "FF*LSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {24, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSSKVVVVAAAADDEEGGGG"},
        {25, "FFLLSSSSYY**CCGWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {26, "FFLLSSSSYY**CC*WLLLAPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {27, "FFLLSSSSYYQQCCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {28, "FFLLSSSSYYQQCCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {29, "FFLLSSSSYYYYCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {30, "FFLLSSSSYYEECC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {31, "FFLLSSSSYYEECCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {32, "FFLLSSSSYY*WCC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
        {33, "FFLLSSSSYYY*CCWWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSSKVVVVAAAADDEEGGGG"},
    };
    for (const auto& [code, residues] : tables) EXPECT_EQ(translated(codons, 1, code), residues) << code;
    for (const int absent : {-1, 0, 7, 8, 17, 20, 34}) EXPECT_THROW(GeneticCode{absent}, Error);
}

TEST(Translation, ResolvesAmbiguousCodonsAsBlastDoes) {
    EXPECT_EQ(translated("GCN"
                         "YTR"
                         "MGR"
                         "TRA"
                         "RAY"
                         "SAR"
                         "MTY"
                         "WTA"
                         "NNN"
                         "TGN"
                         "RAN"),
              "ALR*BZJJXXX");
    EXPECT_EQ(translated("TGR"
                         "ATR",
                         1, 2),
              "WM");
}

TEST(Translation, FramesAgreeWithTheirCoordinates) {
    EXPECT_EQ(translated("ATGGCCTAAG", 2), "WPK");
    EXPECT_EQ(translated("ATGGCCTAAG", -1), "LRP");
    const GeneticCode code(1);
    std::mt19937 random(1);
    for (std::uint32_t length = 0; length < 40; ++length) {
        const auto bases = random_letters(random, Alphabet::dna, length);
        for (const int frame : kFrames) {
            const auto residues = code.translate(bases, frame);
            ASSERT_EQ(residues.size(), frame_length(length, frame));
            for (std::uint32_t i = 0; i < residues.size(); ++i) {
                const Interval place = bases_of({i, i + 1}, length, frame);
                std::vector<Letter> codon(bases.begin() + place.begin, bases.begin() + place.end);
                if (frame < 0) reverse_complement(codon);
                ASSERT_EQ(residues[i], code.table()[codon[0] * 256 + codon[1] * 16 + codon[2]]);
            }
        }
    }
}

TEST(Merged, JoinsWhatOverlapsOrTouches) {
    EXPECT_EQ(merged({{9, 12}, {0, 3}, {20, 20}, {3, 5}, {10, 11}, {6, 8}}),
              (Intervals{{0, 5}, {6, 8}, {9, 12}}));
}

// Random stretches between imperfect tandem repeats.
std::vector<Letter> repetitive(std::mt19937& random, Alphabet alphabet, std::size_t length) {
    std::vector<Letter> letters;
    while (letters.size() < length) {
        const auto unit = random_letters(random, alphabet, between(random, 1, random() % 3 ? 6 : 60));
        for (int i = 0, size = between(random, 5, 70); i < size; ++i)
            letters.push_back(random() % 12 ? unit[i % unit.size()] : random_letter(random, alphabet));
    }
    return letters;
}

// The definition, by growing length: a stretch's best part is itself or that of one of its two longest parts.
Intervals plain_dust(Letters bases, const DustOptions& options) {
    Intervals perfect;
    std::vector<double> best(bases.size() + 1);
    for (int length = 4; length <= options.window; ++length) {
        for (std::uint32_t begin = 0; begin + length <= bases.size(); ++begin) {
            const Letters part = bases.subspan(begin, length);
            if (std::ranges::max(part) >= kPlainBases) continue;
            std::array<int, 64> counts{};
            int pairs = 0;
            for (int i = 2; i < length; ++i) pairs += counts[part[i - 2] * 16 + part[i - 1] * 4 + part[i]]++;
            const double score = pairs / (length - 3.0);
            best[begin] = std::max({score, best[begin], best[begin + 1]});
            if (10 * pairs > options.level * (length - 3) && score == best[begin])
                perfect.push_back({begin, begin + length + options.linker - 1});
        }
    }
    Intervals mask = merged(perfect);
    for (Interval& interval : mask) interval.end -= options.linker - 1;
    return mask;
}

TEST(Dust, EqualsItsDefinitionOnBothStrands) {
    std::size_t intervals = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        std::mt19937 random(seed);
        auto bases = repetitive(random, Alphabet::dna, between(random, 0, 300));
        const DustOptions options =
            seed % 2 ? DustOptions{}
                     : DustOptions{between(random, 2, 64), between(random, 8, 64), between(random, 1, 32)};
        Intervals mask = dust(bases, options);
        ASSERT_EQ(mask, plain_dust(bases, options)) << "seed " << seed;
        intervals += mask.size();

        reverse_complement(bases);
        const auto size = static_cast<std::uint32_t>(bases.size());
        for (Interval& interval : mask) interval = {size - interval.end, size - interval.begin};
        ASSERT_EQ(dust(bases, options), merged(mask)) << "seed " << seed;
    }
    EXPECT_GT(intervals, 150U);
}

// The expected intervals are those of NCBI's dustmasker and segmasker, joined where they overlap.
TEST(Masking, AgreesWithNcbi) {
    const auto bases = encode(
        "GGTTGTACTGTACAGGAACTTATAGAATAATTCTGGATGTAAAAAAAAATCCAAACGAGCCTCCCGATAGTATCGAAATATTTCCGTAGT"
        "TATACGTCTGCCAAAGTAATGCAGTCCATCACACACACACACACACACACACAACTAGTGTACATCCTTTCCGCCCACTTGCCACTTCTT"
        "GGTCGCCTGCTGGATATTTTTATTTATCTCCTTATCTTTTATTTATTTTAATTATTATAAAAAAATATTACAAAAATAATATAGTTCTGC"
        "AGGTTGCTAAGGAGTCCACTCTT",
        Alphabet::dna);
    EXPECT_EQ(dust(bases), (Intervals{{40, 49}, {119, 143}, {194, 262}}));
    EXPECT_EQ(dust(bases, {.level = 1000, .window = 1000, .linker = 0}), dust(bases));
    const auto residues = encode(
        "KQVIHEVIQINMHQSTALQYSCQDVQQQQPQQQQHQQQMIMMPNSELEQLIGPKAQIYWLASHKPMIASSAGGAGAASGAAGSSSGGXEK"
        "PPKKEPKKKKPKPEKKPPKPEEPMANGRRKPWNHEMIYGRFDMLYKMQKKEEKKAESSSSSSSSSSSSSSSSSSSSKQSLNCGPDPFRFR"
        "NKCWIETTXTTXTTT*TTTTSAPRDVFCN",
        Alphabet::protein);
    EXPECT_EQ(seg(residues), (Intervals{{18, 38}, {67, 113}, {146, 166}, {186, 200}}));
    EXPECT_EQ(seg(residues, {.window = 10, .low_cut = 1.8, .high_cut = 2.1}),
              (Intervals{{22, 38}, {67, 87}, {88, 113}, {146, 166}, {186, 200}}));
}

TEST(Masking, CoversLongRepeatsInOnePiece) {
    std::vector<Letter> letters(100'000);
    for (std::size_t i = 0; i < letters.size(); ++i) letters[i] = i % 2;
    EXPECT_EQ(dust(letters), (Intervals{{0, 100'000}}));
    EXPECT_EQ(seg(letters), (Intervals{{0, 100'000}}));
}

TEST(Seg, GivesOrderedIntervalsUnderAnyOptions) {
    EXPECT_TRUE(seg(encode("AAAAAAAAAAA", Alphabet::protein)).empty());
    EXPECT_TRUE(seg(std::vector<Letter>(50, kAnyResidue)).empty());
    for (unsigned seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const auto residues = repetitive(random, Alphabet::protein, between(random, 0, 300));
        const Intervals mask = seg(
            residues, {between(random, 0, 70), between(random, 0, 45) / 10.0, between(random, 0, 45) / 10.0});
        ASSERT_EQ(mask, merged(mask));
        ASSERT_TRUE(mask.empty() || mask.back().end <= residues.size());
    }
}

}  // namespace
}  // namespace strandline::testing
