#include "profile/model.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "common/random_sequences.hpp"
#include "profile/columns.hpp"
#include "profile/path_sum.hpp"
#include "scoring/profile.hpp"
#include "scoring/schemes.hpp"

namespace strandline::testing {
namespace {

// '-' is a deletion.
Relative row_of(std::string_view text, std::uint32_t begin = 0, std::vector<Insertion> insertions = {}) {
    Relative row{begin, encode(text, Alphabet::protein), std::move(insertions)};
    for (std::size_t i = 0; i < text.size(); ++i)
        if (text[i] == '-') row.letters[i] = kDeleted;
    return row;
}

Letter residue(char letter) { return kProteinLetters.find(letter); }

Sequence random_family(std::mt19937& random, int length) {
    Sequence query{"q", random_letters(random, Alphabet::protein, length)};
    query.family.relatives = {{0, query.letters}};
    for (int left = between(random, 0, 30); left > 0; --left) {
        const std::uint32_t begin = between(random, 0, length - 1);
        Relative row{begin, {query.letters.begin() + begin, query.letters.end()}};
        for (std::uint32_t k = 1; k + 1 < row.letters.size(); ++k) {
            if (random() % 2 == 0)
                row.letters[k] = random() % 9 ? random_letter(random, Alphabet::protein) : kDeleted;
            if (random() % 20 == 0)
                row.insertions.push_back({begin + k, 1 + static_cast<std::uint32_t>(random() % 15)});
        }
        query.family.relatives.push_back(std::move(row));
    }
    return query;
}

TEST(Columns, CopiesOfARowShareItsWeight) {
    std::vector<Relative> rows(9, row_of("ACDE"));
    rows.push_back(row_of("WYWY"));
    const ColumnCounts column = count_columns(rows, 4)[0];
    EXPECT_NEAR(column.residues[residue('A')], 0.5, 1e-12);
    EXPECT_NEAR(column.residues[residue('W')], 0.5, 1e-12);
    EXPECT_NEAR(column.diversity, 2, 1e-12);
}

TEST(Columns, CountGapsBetweenARowsEndsOnly) {
    const std::vector rows = {row_of("AAAAAA", 0, {{0, 3}}), row_of("C--C", 1)};
    const std::vector<ColumnCounts> columns = count_columns(rows, 7);
    EXPECT_EQ(columns[0].steps.insert, 1);
    EXPECT_EQ(columns[0].steps.insert_on, 2);
    EXPECT_GT(columns[1].steps.remove, 0);
    EXPECT_EQ(columns[2].steps.remove_on, columns[2].steps.from_deletion);
    EXPECT_EQ(columns[3].steps.remove_on, 0);
    EXPECT_EQ(columns[4].steps.remove, 0);
    EXPECT_EQ(columns[5].residues[residue('A')], 1);
    EXPECT_TRUE(columns[6].is_empty());
}

TEST(ProfileModel, HasChancesAndScoresWithinTheirLimitsForAnyFamilyAndMatrix) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        const Scoring scoring =
            make_scoring(Alphabet::protein, {.matrix = std::array{"BLOSUM62", "PAM30", "PAM250"}[seed % 3]});
        const Sequence query = random_family(random, seed < 3 ? 1 + seed : between(random, 1, 120));
        const ProfileModel model = build_profile(query, scoring);
        ASSERT_EQ(model.scores.size(), query.letters.size());
        for (std::size_t i = 0; i < query.letters.size(); ++i) {
            ASSERT_NEAR(std::accumulate(model.frequencies[i].begin(), model.frequencies[i].end(), 0.0), 1,
                        1e-3);
            const auto [insert, remove, insert_on, remove_on] = model.gaps[i];
            for (const float chance : {insert, remove, insert + remove, insert_on, remove_on})
                ASSERT_TRUE(chance > 0 && chance < 1);
        }
        const auto [lowest, highest] = extremes_of(model.scores);
        EXPECT_LE(std::max(-lowest, highest), kMaxProfileScore);
    }
}

TEST(ProfileModel, AStoredProfileGivesTheScoresOfItsAlignment) {
    std::mt19937 random(1);
    const Scoring scoring = make_scoring(Alphabet::protein);
    Sequence query = random_family(random, 90);
    const ProfileModel model = build_profile(query, scoring);
    query.family = {.frequencies = model.frequencies};
    EXPECT_EQ(build_profile(query, scoring).scores, model.scores);
}

TEST(ProfileModel, UnknownPositionsAndBiasedStretchesScoreLittle) {
    std::mt19937 random(2);
    const Scoring scoring = make_scoring(Alphabet::protein);
    std::string text = decode(random_letters(random, Alphabet::protein, 100), Alphabet::protein);
    text[50] = 'Q';
    text += "XXX" + std::string(60, 'Q');
    const ProfileModel model = build_profile({"q", encode(text, Alphabet::protein)}, scoring);
    EXPECT_EQ(model.scores[101], scoring.matrix.rows[kAnyResidue]);
    EXPECT_GE(model.scores[50][residue('Q')], 4);
    EXPECT_EQ(model.scores[135][residue('Q')], 1);
}

// Walks every path, one by one.
class AllPaths {
public:
    AllPaths(const ProfileModel& model, Letters subject) : model_(model), subject_(subject) {}

    [[nodiscard]] double sum() const {
        double all = 0;
        for (std::size_t i = 0; i < model_.gaps.size(); ++i)
            for (std::size_t j = 0; j < subject_.size(); ++j) all += from_pair(i, j);
        return all;
    }

private:
    // Of the paths that begin with this pair.
    [[nodiscard]] double from_pair(std::size_t i, std::size_t j) const {
        if (i >= model_.gaps.size() || j >= subject_.size()) return 0;
        const auto [insert, remove, insert_on, remove_on] = model_.gaps[i];
        double onward = (1.0 - insert - remove) * from_pair(i + 1, j + 1), chance = insert;
        for (std::size_t k = j + 2; k < subject_.size(); ++k, chance *= insert_on)
            onward += chance * (1 - insert_on) * from_pair(i + 1, k);
        chance = remove;
        for (std::size_t k = i + 1; k < model_.gaps.size(); chance *= model_.gaps[k++].remove_on)
            onward += chance * (1 - model_.gaps[k].remove_on) * from_pair(k + 1, j + 1);
        const Frequencies composition = ResidueCounts(subject_).frequencies(kSumPseudocounts);
        double mean = 0;
        for (int a = 0; a < kStandardResidues; ++a)
            mean += composition[a] * model_.frequencies[i][a] / kBackground[a];
        return model_.frequencies[i][subject_[j]] / kBackground[subject_[j]] / mean * (1 + onward);
    }

    const ProfileModel& model_;
    Letters subject_;
};

TEST(PathSum, EqualsTheSumOverEveryPath) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        std::mt19937 random(seed);
        const Sequence query = random_family(random, between(random, 1, 7));
        const ProfileModel model = build_profile(query, make_scoring(Alphabet::protein));
        std::vector<Letter> subject(between(random, 1, 7));
        for (Letter& letter : subject) letter = random() % kStandardResidues;
        const Region room{{0, static_cast<std::uint32_t>(query.letters.size())},
                          {0, static_cast<std::uint32_t>(subject.size())}};
        const Region cell = Region::cell(random() % room.query.end, random() % room.subject.end);
        EXPECT_NEAR(PathSum(model).log_odds({1, cell.query, cell.subject, {{Edit::pair, 1}}},
                                            LettersInMemory(subject), room),
                    std::log(AllPaths(model, subject).sum()), 1e-5)
            << seed;
    }
}

TEST(PathSum, FollowsGapsThatAreWiderThanItsBand) {
    std::mt19937 random(3);
    const Sequence query{"q", random_letters(random, Alphabet::protein, 120)};
    const PathSum sums(build_profile(query, make_scoring(Alphabet::protein)));
    for (const Edit edit : {Edit::query_only, Edit::subject_only}) {
        constexpr std::uint32_t kGap = kSumBand + 8;
        std::vector<Letter> subject = query.letters;
        if (edit == Edit::query_only)
            subject.erase(subject.begin() + 50, subject.begin() + 50 + kGap);
        else
            subject.insert(subject.begin() + 50, kGap, residue('G'));
        const Region room{{0, 120}, {0, static_cast<std::uint32_t>(subject.size())}};
        const std::uint32_t rest = std::min(room.query.end, room.subject.end) - 50;
        const Alignment half{1, {0, 50}, {0, 50}, {{Edit::pair, 50}}},
            whole{1, room.query, room.subject, {{Edit::pair, 50}, {edit, kGap}, {Edit::pair, rest}}};
        const LettersInMemory letters(subject);
        EXPECT_GT(sums.log_odds(whole, letters, room), sums.log_odds(half, letters, room) + 25);
    }
}

}  // namespace
}  // namespace strandline::testing
