#include "scan/protein_seeds/rules.hpp"

#include <fstream>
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

    rules.floor_score = rules.score_margin + 30;
    rules.groups.fill(kNoQueryGroup);
    rules.codes.fill(~0U);
    for (std::size_t group = 0; group < kGroups.size(); ++group) {
        const auto [letters, code] = kGroups[group];
        for (const Letter letter : encode(letters, Alphabet::protein)) rules.groups[letter] = group;
        rules.codes[group] = code.size();
        for (std::size_t i = 0; i < code.size(); ++i) rules.codes[group] |= (code[i] == '1' ? 1U : 0U) << (31 - i);
    }

    const ScoreMatrix blosum62 = make_scoring(Alphabet::protein).matrix;
    for (std::size_t a = 0; a < kMaxLetters; ++a)
        for (std::size_t b = 0; b < kMaxLetters; ++b)
            rules.scores[a][b] = static_cast<std::int8_t>(a == kSpacer || b == kSpacer ? -4 : blosum62.rows[a][b]);
    return rules;
}

}  // namespace

SeedRules seed_rules(SeedLevel level) {
    if (!getenv("SEEDS")) {
        SeedRules r{.key_bits = 21, .least_agreeing = 16, .score_margin = 8, .short_margin = 8, .tune_a = 1920, .tune_b = 218};
        if (level == SeedLevel::fast) return rules_with({"11011101111011","1001011111010111","111101100100010111","11111000111000011001","10110101001010100110001","1100010010011101010000101","1000110110000101110000101","101100100010110110101","11001101011110001000001","1010011111111001","1100010110001010110011","10000111011001001001101","111110000000000110010111","11100100001100010100110001","1001101110111000101","1100110110010010111"}, r);
        r.key_bits = 24;
        r.least_agreeing = 18;
        r.score_margin = 12;
        if (level == SeedLevel::faster) return rules_with({"110111011101111","1001011111000100000000101101","111110010111111","11010111101111001","1000001001101111110010001","110110001001111111"}, r);
        r.key_bits = 27;
        r.least_agreeing = 22;
        r.score_margin = 20;
        return rules_with({"1101111110111111"}, r);
    }
    std::ifstream in(getenv("SEEDS"));
    SeedRules r;
    in >> r.key_bits >> r.least_agreeing >> r.score_margin >> r.short_margin >> r.tune_a >> r.tune_b;
    std::vector<std::string> p;
    for (std::string s; in >> s;) p.push_back(s);
    return rules_with({p.begin(), p.end()}, r);
}

}  // namespace strandline::protein_seeds
