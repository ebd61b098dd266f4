#include <gtest/gtest.h>

#include "common/every_target.hpp"
#include "common/seed_check.hpp"
#include "scan/cpu/cpu_scanner.hpp"
#include "scan/protein_seeds/cpu/pair_choice.hpp"

namespace strandline {
namespace {

using namespace strandline::testing;

constexpr std::uint64_t kAmpleSeedMemory = 1 << 30, kScantSeedMemory = 20'000;

TEST(ProteinSeeds, ChooseThePairsThatThePlainRulesDo) {
    std::size_t kept = 0, lost = 0;
    for (unsigned seed = 0; seed < 15; ++seed) {
        SCOPED_TRACE(seed);
        const SeedCheck check(seed);
        ThreadPool pool(1 + seed % 3);
        const auto scanner = make_cpu_scanner(check.database(), pool);
        const auto [some_kept, some_lost] = check.run(*scanner, pool, kAmpleSeedMemory);
        check.run(*scanner, pool, kScantSeedMemory);
        kept += some_kept;
        lost += some_lost;
    }
    EXPECT_GT(kept, 500);
    EXPECT_GT(lost, 200);
}

TEST(ProteinSeeds, AreTheSameWithEveryInstructionSet) {
    ThreadPool pool(2);
    for (const unsigned seed : {18, 26}) {
        const SeedCheck check(seed);
        on_every_target([&] {
            EXPECT_GT(check.run(*make_cpu_scanner(check.database(), pool), pool, kAmpleSeedMemory).first, 5);
        });
    }
}

TEST(ProteinSeeds, LoseNothingWhenPairsOutgrowTheMemory) {
    ThreadPool pool(2);
    expect_all_pairs_of_copies(
        300, 200, [&](const Database& database) { return make_cpu_scanner(database, pool); }, pool, 400'000);
}

// Only a batch of a million residues gets bins in a search.
TEST(ProteinSeeds, ChooseTheSamePairsThroughBins) {
    using namespace protein_seeds;
    std::mt19937 random(1);
    const std::vector<Letter> parent = random_letters(random, Alphabet::protein, 200);
    QueryText text;  // It serves as the subjects too.
    std::vector<Letter> bytes(kSpacing, kSpacer);
    for (std::uint32_t strand = 0; strand < 80; ++strand) {
        const std::vector<Letter> letters =
            mutate(random, Alphabet::protein, parent, between(random, 20, 70));
        text.add(strand, {0, static_cast<std::uint32_t>(letters.size())}, strand);
        bytes.insert(bytes.end(), letters.begin(), letters.end());
        bytes.insert(bytes.end(), kSpacing, kSpacer);
    }
    bytes.resize(text.size(), kSpacer);
    text.bytes = std::make_unique<Letter[]>(bytes.size());
    std::ranges::copy(bytes, text.bytes.get());
    const SeedRules rules = seed_rules(SeedLevel::fast);
    ThreadPool pool(1);
    const QueryIndex index(text, rules, pool);
    const GroupedText subjects(bytes.data(), text.segments, rules, kNoSubjectGroup, pool);
    const auto chosen = [&](Interval segments, HitBins* bins) {
        std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
        const std::vector<SegmentPair> found = choose_pairs(index, subjects, segments, 80 * 80, bins).value();
        for (const SegmentPair pair : found) pairs.emplace(pair.query, pair.subject);
        return pairs;
    };
    const auto expected = chosen({40, 80}, nullptr);
    ASSERT_GT(expected.size(), 500);
    ASSERT_LT(expected.size(), 3000);
    for (const auto [place_bits, capacity] : {std::pair{4, 1}, {10, 37}, {12, 50'000}}) {
        HitBins bins(text.size(), place_bits, capacity);
        EXPECT_FALSE(choose_pairs(index, subjects, {0, 40}, 3, &bins));  // It leaves hits behind.
        EXPECT_EQ(chosen({40, 80}, &bins), expected) << place_bits;
    }
}

// How many seeds start in a query, in the first shape.
std::size_t seeds_in(const std::string& query, std::vector<Interval> masked = {}) {
    using namespace protein_seeds;
    const Scoring scoring = make_scoring(Alphabet::protein);
    const SeedRules rules = seed_rules(SeedLevel::fast);
    Sequences letters{encode(query, Alphabet::protein)};
    const auto database = database_of(letters, Alphabet::protein);
    const std::vector<QueryStrand> strands{{{letters[0], scoring.matrix}, masked}};
    RecordingListener listener(1, 1);
    ThreadPool pool(1);
    QueryText text;
    text.add(0, {0, static_cast<std::uint32_t>(query.size())}, 0);
    text.fill({strands, &scoring, nullptr, SubjectSet(*database), 1000, &listener}, rules, pool);
    std::size_t seeds = 0;
    for (const Letter* first = text.bytes.get(); first < &text.bytes[text.segments[0].end()]; ++first) {
        const auto code_at = [&](int offset) {
            return rules.codes[rules.group_of(first[offset], kNoQueryGroup)];
        };
        seeds += is_sought(rules.key(0, code_at), *first) ? 1 : 0;
    }
    return seeds;
}

std::string repeated(const std::string& unit, std::size_t length) {
    std::string text;
    while (text.size() < length) text += unit;
    return text;
}

TEST(ProteinSeeds, AvoidRepeatsAndMasks) {
    std::mt19937 random(1);
    const std::string varied = decode(random_letters(random, Alphabet::protein, 900), Alphabet::protein);
    EXPECT_GT(seeds_in(varied), 700);
    EXPECT_LE(seeds_in(varied, {{10, 890}}), 20);
    for (const std::string unit : {"Q", "GPA", "GPPGERGAKGDP"})
        EXPECT_EQ(seeds_in(repeated(unit, 900)), 0) << unit;
    const std::size_t of_long_unit = seeds_in(repeated("YKCEECGKAFSQSSNLTRHQRIHTGEKP", 900));
    EXPECT_GT(of_long_unit, 20);
    EXPECT_LT(of_long_unit, 900 / 4);  // Words that share a slot of the table are forgotten in every copy.
    EXPECT_GT(seeds_in(varied.substr(0, 300) + repeated("GPA", 300) + varied.substr(600)), 450);
    EXPECT_EQ(seeds_in(repeated("X", 900)), 0);
    std::string two_groups;
    while (two_groups.size() < 900) two_groups += "EDKR"[random() % 4];
    EXPECT_LE(seeds_in(two_groups), 9);
}

TEST(ProteinSeeds, HaveShapesThatFillAKey) {
    for (const SeedLevel level : kSeedLevels) {
        const protein_seeds::SeedRules rules = protein_seeds::seed_rules(level);
        for (int shape = 0; shape < rules.shape_count; ++shape) {
            const auto offsets = std::span(rules.shapes[shape]).first(rules.shape_weight());
            EXPECT_EQ(std::ranges::adjacent_find(offsets, std::greater_equal{}), offsets.end());
            EXPECT_LT(offsets.back(), protein_seeds::kMaxSpan);
        }
    }
}

}  // namespace
}  // namespace strandline
