#include "search/subject_frame.hpp"

#include <gtest/gtest.h>

#include "index/builder.hpp"
#include "search/query.hpp"

namespace strandline {
namespace {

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
