#include "scan/chunk_planner.hpp"

#include <gtest/gtest.h>

#include <map>

#include "common/random_subjects.hpp"

namespace strandline::testing {
namespace {

// How often each letter of each frame of each subject lies in a segment, warm-ups aside.
using Coverage = std::map<std::pair<std::uint64_t, int>, std::vector<int>>;

// Checks that the chunk holds each segment's letters.
void add_coverage(const Chunk& chunk, const ChunkShape& shape, const RandomSubjects& subjects,
                  Coverage& coverage) {
    const std::vector<Letter> gathered = read_chunk(*subjects.database, chunk);
    for (const SegmentRun& run : chunk.runs) {
        const Interval stored = run.frame ? bases_of(run.window, run.subject_length, run.frame) : run.window;
        for (std::uint64_t subject = run.first_subject; subject < run.first_subject + run.count; ++subject) {
            const std::uint64_t place = run.first_letter + (subject - run.first_subject) * run.subject_length;
            for (std::uint32_t i = stored.begin; i < stored.end; ++i)
                ASSERT_EQ(gathered.at(place + i), subjects.letters[subject][i]);
            EXPECT_EQ(chunk.place_of(subjects.database->letters_of(subject).begin + stored.begin),
                      place + stored.begin);
            EXPECT_GE(subject, chunk.subjects.begin);
            EXPECT_TRUE(run.subject_length > shape.whole_length || subject < chunk.subjects.end);
            EXPECT_TRUE(chunk.shortest_subject <= run.subject_length &&
                        run.subject_length <= chunk.longest_subject);
            const std::uint32_t warm_up = run.window.begin > 0 ? shape.windowing.warm_up : 0;
            for (std::uint32_t i = run.window.begin + warm_up; i < run.window.end; ++i)
                ++coverage.at({subject, run.frame}).at(i);
        }
    }
}

TEST(ChunkPlanner, CoversEveryLetterOfTheSetOnce) {
    std::size_t gathering_chunks = 0;
    for (unsigned seed = 0; seed < 80; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const RandomSubjects subjects(random, Alphabet::dna, 20, seed % 4 < 2 ? 400 : 5000);
        const SubjectSet& set = subjects.set.value();
        const auto any = [&](int low, int high) {
            return static_cast<std::uint32_t>(between(random, low, high));
        };
        const ChunkShape shape{
            {any(11, 40), any(0, 5)}, seed % 2 == 1, any(0, 200), any(1, 3000), any(1, 400)};
        Coverage coverage;
        for (const std::uint64_t i : subjects.members) {
            const std::size_t length = subjects.letters[i].size();
            if (!shape.translated) coverage[{i, 0}].resize(length);
            for (const int frame : kFrames)
                if (shape.translated) coverage[{i, frame}].resize(frame_length(length, frame));
        }
        ChunkPlanner planner(set, shape);
        Chunk chunk, again;
        for (ChunkStart start; planner.next(chunk); start = planner.start_of_next()) {
            EXPECT_TRUE(again.runs.empty() || again.subjects.end == chunk.subjects.begin);
            ASSERT_TRUE(ChunkPlanner(set, shape, start).next(again));
            EXPECT_TRUE(again.subjects == chunk.subjects && again.residues == chunk.residues);
            add_coverage(again, shape, subjects, coverage);
            gathering_chunks += chunk.parts.size() > 1;
        }
        for (const auto& [frame, counts] : coverage) EXPECT_EQ(counts, std::vector(counts.size(), 1));
    }
    EXPECT_GT(gathering_chunks, 10);
}

}  // namespace
}  // namespace strandline::testing
