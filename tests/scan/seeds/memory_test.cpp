// What the seed scanner holds, and leaves with its listener.
#include "seed_harness.hpp"

namespace strandline::seeds {
namespace {

// Counts the candidates whose subjects are not yet complete.
class WaitingListener final : public ScanListener {
public:
    [[nodiscard]] int threshold(std::uint32_t, std::uint32_t, std::uint32_t) const override { return 100; }

    void add(std::span<const Candidate> candidates) override {
        const std::lock_guard lock(mutex_);
        for (const Candidate& candidate : candidates) ++by_subject_[candidate.subject];
        total += candidates.size();
        waiting += candidates.size();
        most_waiting = std::max(most_waiting, waiting);
    }

    void complete(Range subjects) override {
        const std::lock_guard lock(mutex_);
        for (std::uint64_t subject = subjects.begin; subject < subjects.end; ++subject)
            waiting -= by_subject_[subject];
    }

    void advance(std::uint64_t, std::uint64_t) override {}

    std::uint64_t total = 0, waiting = 0, most_waiting = 0;

private:
    std::mutex mutex_;
    std::map<std::uint64_t, std::uint64_t> by_subject_;
};

TEST_F(Seeds, ShortSubjectsAreCompletedSoonAfterTheirCandidates) {
    const Bases amplicon = plain_bases(random, 100);
    use_subjects(Sequences(300, amplicon));
    const Sequences queries(300, amplicon);
    ThreadPool pool(2);
    WaitingListener listener;
    make_seed_scanner(*database, database->totals(), scoring, pool, {28})
        ->scan({strands_of(queries, scoring), &scoring, nullptr, SubjectSet(*database), 0, &listener});
    EXPECT_EQ(listener.total, 300 * 300);
    EXPECT_EQ(listener.waiting, 0);
    EXPECT_LT(listener.most_waiting, 10'000);
}

TEST_F(Seeds, MemoryBoundsTheBatchAndTheGroupsOfLongSubjects) {
    const Bases amplicon = plain_bases(random, 100);
    use_subjects(Sequences(12, joined({plain_bases(random, 140'000), amplicon})));
    const Sequences queries(1000, amplicon);
    ThreadPool pool(2);
    WaitingListener listener;
    const auto scanner = make_seed_scanner(*database, database->totals(), scoring, pool, {28, 1 << 19});
    EXPECT_LE(scanner->batch_letters(database->totals().letters), 1 << 14);
    scanner->scan({strands_of(queries, scoring), &scoring, nullptr, SubjectSet(*database), 0, &listener});
    EXPECT_EQ(listener.total, 12 * 1000);
    EXPECT_LE(listener.most_waiting, 4000);
}

TEST_F(Seeds, ResultsDoNotDependOnMemory) {
    const Bases ancestor = plain_bases(random, 500);
    const auto relative = [&](std::size_t flank) {
        return joined(
            {plain_bases(random, flank), mutate(random, Alphabet::dna, ancestor, between(random, 0, 15))});
    };
    Sequences queries, family{relative(131'000), relative(140'000)};
    for (int i = 0; i < 20; ++i) {
        queries.push_back(relative(between(random, 0, 6000)));
        family.push_back(relative(between(random, 0, 3000)));
    }
    use_subjects(family);
    const Results unlimited = search(queries, 40);
    EXPECT_GT(unlimited.size(), 300);
    for (const std::uint64_t bytes : {1, 1 << 20, 1 << 24}) {
        memory = bytes;
        EXPECT_TRUE(search(queries, 40, 3) == unlimited) << bytes;
    }
}

}  // namespace
}  // namespace strandline::seeds
