#include "scan/segments.hpp"

#include <gtest/gtest.h>

#include <map>

#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "search/query.hpp"
#include "search/subject_frame.hpp"

namespace strandline {
namespace {

using namespace strandline::testing;

// How often each letter of each frame of each subject lies in a segment, warm-ups aside.
using Coverage = std::map<std::pair<std::uint64_t, int>, std::vector<int>>;

void add_coverage(const Chunk& chunk, const ChunkShape& shape, const SubjectSource& source,
                  Coverage& coverage) {
    for (const SegmentRun& run : chunk.runs) {
        const Interval stored = run.frame ? bases_of(run.window, run.subject_length, run.frame) : run.window;
        for (std::uint64_t subject = run.first_subject; subject < run.first_subject + run.count; ++subject) {
            const std::uint64_t first = source.letters_of(subject).begin;
            EXPECT_GE(first + stored.begin, chunk.letters.begin);
            EXPECT_LE(first + stored.end, chunk.letters.end);
            EXPECT_GE(subject, chunk.subjects.begin);
            EXPECT_TRUE(run.subject_length > shape.whole_length || subject < chunk.subjects.end);
            const std::uint32_t warm_up = run.window.begin > 0 ? shape.windowing.warm_up : 0;
            for (std::uint32_t i = run.window.begin + warm_up; i < run.window.end; ++i)
                ++coverage.at({subject, run.frame}).at(i);
        }
    }
}

TEST(Segments, CoverEveryLetterOnceWithinTheirChunks) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        std::mt19937 random(seed);
        Sequences subjects(between(random, 1, 30));
        for (auto& subject : subjects) subject.resize(between(random, 1, random() % 3 ? 8 : 400));
        const auto database = database_of(subjects, Alphabet::dna);
        const auto any = [&](int low, int high) {
            return static_cast<std::uint32_t>(between(random, low, high));
        };
        const ChunkShape shape{{any(11, 40), any(0, 5)}, seed % 2 == 1, any(0, 200), any(1, 300), any(1, 40)};
        Coverage coverage;
        for (std::uint64_t i = 0; i < subjects.size(); ++i) {
            if (!shape.translated) coverage[{i, 0}].resize(subjects[i].size());
            for (const int frame : kFrames)
                if (shape.translated) coverage[{i, frame}].resize(frame_length(subjects[i].size(), frame));
        }
        ChunkPlanner planner(*database, {0, subjects.size()}, shape);
        for (Chunk chunk; planner.next(chunk);) add_coverage(chunk, shape, *database, coverage);
        for (const auto& [frame, counts] : coverage)
            EXPECT_EQ(counts, std::vector(counts.size(), 1)) << "seed " << seed;
    }
}

TEST(InFrame, MasksTheCodonsThatAnIntervalTouches) {
    constexpr std::uint32_t kLength = 14;
    for (const int frame : kFrames) {
        for (std::uint32_t begin = 0; begin < kLength; ++begin) {
            for (std::uint32_t end = begin + 1; end <= kLength; ++end) {
                std::vector<Interval> touched;
                for (std::uint32_t i = 0; i < frame_length(kLength, frame); ++i) {
                    const Interval bases = bases_of({i, i + 1}, kLength, frame);
                    if (bases.begin < end && begin < bases.end) touched.push_back({i, i + 1});
                }
                EXPECT_EQ(in_frame({{begin, end}}, kLength, frame, true), merged(touched));
            }
        }
    }
}

TEST(SubjectFrame, GivesTheLowerCaseOfAnyPart) {
    const Sequence subject{"s", std::vector<Letter>(40), {{0, 1}, {7, 16}, {17, 18}, {38, 40}}};
    ThreadPool pool(1);
    bool is_given = false;
    const auto database = build_temporary_database(
        [&](Sequence& sequence) {
            sequence = subject;
            return !std::exchange(is_given, true);
        },
        {.alphabet = Alphabet::dna}, pool);
    const GeneticCode code(1);
    for (const int frame : {0, 1, 2, 3, -1, -2, -3}) {
        const SubjectFrame letters(*database, {0, 40}, frame != 0 ? &code : nullptr, frame);
        const std::vector<Interval> whole = in_frame(subject.lowercase, 40, frame, frame != 0);
        for (std::uint32_t begin = 0; begin < letters.length(); ++begin) {
            for (std::uint32_t end = begin + 1; end <= letters.length(); ++end) {
                std::vector<Interval> cut;
                cut.reserve(whole.size());
                for (const Interval run : whole)
                    cut.push_back(
                        {std::clamp(run.begin, begin, end) - begin, std::clamp(run.end, begin, end) - begin});
                EXPECT_EQ(letters.lowercase({begin, end}), merged(cut)) << "frame " << frame;
            }
        }
    }
}

}  // namespace
}  // namespace strandline
