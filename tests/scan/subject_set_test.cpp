#include "scan/subject_set.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "common/random_subjects.hpp"

namespace strandline::testing {
namespace {

void expect_members(const SubjectSet& set, const std::set<std::uint64_t>& members, const Sequences& letters) {
    std::set<std::uint64_t> found;
    set.for_each_run([&](const LengthRun& run) {
        for (std::uint64_t i = 0; i < run.count; ++i) {
            EXPECT_TRUE(found.insert(run.first_subject + i).second);
            EXPECT_EQ(letters[run.first_subject + i].size(), run.length);
            EXPECT_EQ(set.catalog().letters_of(run.first_subject + i).begin,
                      run.first_letter + i * run.length);
        }
    });
    EXPECT_EQ(found, members);
    std::multiset<std::uint64_t> lengths;
    for (const std::uint64_t subject : members) lengths.insert(letters[subject].size());
    EXPECT_EQ(set.totals().count, members.size());
    EXPECT_EQ(set.totals().letters, std::reduce(lengths.begin(), lengths.end()));
    EXPECT_EQ(set.totals().shortest, members.empty() ? 0 : *lengths.begin());
    EXPECT_EQ(set.totals().longest, members.empty() ? 0 : *lengths.rbegin());
}

TEST(SubjectSet, AgreesWithAPlainSet) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const RandomSubjects subjects(random, Alphabet::protein, 150, 30);
        const int count = std::ssize(subjects.letters);
        std::set<std::uint64_t> members(subjects.members.begin(), subjects.members.end());
        std::vector<std::uint64_t> dropped(between(random, 0, 20));
        for (std::uint64_t& subject : dropped) members.erase(subject = between(random, 0, count - 1));
        const SubjectSet set = subjects.set.value().without(dropped);
        expect_members(set, members, subjects.letters);

        std::vector<std::uint64_t> order(members.begin(), members.end());
        std::ranges::sort(order, {},
                          [&](std::uint64_t subject) { return subjects.database->input_position(subject); });
        EXPECT_EQ(set.in_input_order(), order);
        const Range bounds{random() % count, random() % (2 * count)};
        const SubjectSet share = set.within(bounds);
        for (std::uint64_t position = 0; position < order.size(); ++position)
            EXPECT_EQ(share.position_of(order[position]), position);
        std::erase_if(members,
                      [&](std::uint64_t subject) { return subject < bounds.begin || subject >= bounds.end; });
        expect_members(share, members, subjects.letters);
    }
}

}  // namespace
}  // namespace strandline::testing
