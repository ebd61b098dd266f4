#include "scan/protein_seeds/rules.hpp"

#include <string_view>
#include <vector>

#include "scoring/schemes.hpp"

namespace strandline::protein_seeds {
namespace {

struct ResidueGroup {
    std::string_view letters, code;
};

// The ten groups of Murphy, Wallqvist and Levy (2000), with a prefix code that follows their frequencies.
constexpr std::array<ResidueGroup, 10> kGroups = {{{"ILVM", "00"},
                                                   {"EDNQ", "01"},
                                                   {"KR", "100"},
                                                   {"ST", "101"},
                                                   {"A", "1100"},
                                                   {"FYW", "1101"},
                                                   {"G", "1110"},
                                                   {"P", "11110"},
                                                   {"H", "111110"},
                                                   {"C", "111111"}}};

SeedRules rules_with(const std::vector<std::string_view>& patterns, SeedRules rules) {
    for (const std::string_view pattern : patterns) {
        Shape& shape = rules.shapes.at(rules.shape_count++);
        for (std::size_t offset = 0, taken = 0; offset < pattern.size(); ++offset)
            if (pattern[offset] == '1') shape.at(taken++) = offset;
    }

    rules.groups.fill(kNoQueryGroup);
    rules.codes.fill(~0U);
    for (std::size_t group = 0; group < kGroups.size(); ++group) {
        const auto [letters, code] = kGroups[group];
        for (const Letter letter : encode(letters, Alphabet::protein)) rules.groups[letter] = group;
        rules.codes[group] = code.size();
        for (std::size_t i = 0; i < code.size(); ++i)
            rules.codes[group] |= (code[i] == '1' ? 1U : 0U) << (31 - i);
    }

    const ScoreMatrix blosum62 = make_scoring(Alphabet::protein).matrix;
    for (std::size_t a = 0; a < kMaxLetters; ++a)
        for (std::size_t b = 0; b < kMaxLetters; ++b)
            rules.scores[a][b] =
                static_cast<std::int8_t>(a == kSpacer || b == kSpacer ? -4 : blosum62.rows[a][b]);
    return rules;
}

}  // namespace

// The shapes are from tools/scripts/train_shapes.py.
SeedRules seed_rules(SeedLevel level) {
    if (level == SeedLevel::fast)
        return rules_with({"1100101111111", "111011001010111", "10111011011000011", "11101000010011010010001",
                           "1011010101110000011", "101000010010000011101011", "111001101100010011",
                           "10010000110001111011", "11011111101001", "111000100111111"},
                          {.key_bits = 20, .least_agreeing = 16, .floor_score = 43, .score_per_doubling = 3});
    if (level == SeedLevel::faster)
        return rules_with({"110111011101111", "1001011110000110110001001", "1110111110111001",
                           "10110010011111111", "11111000000101111101"},
                          {.key_bits = 23, .least_agreeing = 16, .floor_score = 54, .score_per_doubling = 4});
    return rules_with({"110111111011111"},
                      {.key_bits = 26, .least_agreeing = 19, .floor_score = 66, .score_per_doubling = 16});
}

}  // namespace strandline::protein_seeds
