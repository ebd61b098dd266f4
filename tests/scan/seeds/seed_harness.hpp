// What the tests of the seeded search share.
#pragma once
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "common/aligning.hpp"
#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "scan/seeds/seed_scanner.hpp"
#include "scoring/schemes.hpp"

namespace strandline::seeds {

using namespace strandline::testing;
using Bases = std::vector<Letter>;

inline Bases plain_bases(std::mt19937& random, std::size_t length) {
    Bases bases(length);
    for (Letter& base : bases) base = random() % kPlainBases;
    return bases;
}

inline Bases joined(std::initializer_list<Letters> parts) {
    Bases all;
    for (const Letters part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

// Changes about so many bases in a hundred, and makes no gaps.
inline Bases substituted(std::mt19937& random, Bases bases, unsigned percent) {
    for (Letter& base : bases)
        if (random() % 100 < percent) base = (base + 1 + random() % 3) % kPlainBases;
    return bases;
}

inline Scoring megablast() {
    return make_scoring(Alphabet::dna, {.match = 1, .mismatch = -2, .gap_open = 0, .gap_extend = 0});
}

// A search as the engine runs it.
class Seeds : public ::testing::Test {
protected:
    using Results = std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<Alignment>>;

    void use_subjects(Sequences sequences) {
        subjects = std::move(sequences);
        database = database_of(subjects, Alphabet::dna);
    }

    Results search(const Sequences& queries, int min_score, unsigned threads = 1,
                   std::optional<Range> part = {}) {
        std::vector<QueryStrand> strands = strands_of(queries, scoring);
        for (QueryStrand& strand : strands) strand.masked = masked;
        ThreadPool pool(threads);
        const auto scanner = make_seed_scanner(*database, database->totals(), scoring, pool,
                                               {word_size, memory, kDnaDrops, tuning});
        RecordingListener listener(subjects.size(), min_score);
        const Range range = part.value_or(Range{0, subjects.size()});
        scanner->scan({strands, &scoring, nullptr, SubjectSet(*database).within(range), 0, &listener});
        EXPECT_TRUE(listener.completed_once(range));
        scan_cells = listener.rescored;
        std::map<Results::key_type, std::pair<std::set<Region>, int>> pairs;
        for (const Candidate& candidate : listener.candidates) {
            auto& [regions, bound] = pairs[{candidate.strand, candidate.subject}];
            regions.insert(candidate.region);
            bound = std::max(bound, candidate.score);
        }
        Results results;
        for (const auto& [pair, found] : pairs) {
            const std::vector<Region> regions(found.first.begin(), found.first.end());
            const LettersInMemory subject(subjects[pair.second]);
            PairSearch search{
                strands[pair.first].profile, &subject, scoring.gaps, min_score, max_alignments, regions};
            if (!subject_mask.empty()) search.subject_mask = testing::mask_reader(subject_mask);
            const PairAlignments aligned =
                scanner->aligner().align({&search, 1}, testing::resources_of(pool)).front();
            capped |= aligned.capped;
            int bound = found.second;
            for (const Alignment& alignment : aligned.alignments) {
                expect_consistent(alignment, queries[pair.first], subjects[pair.second], scoring);
                EXPECT_TRUE(alignment.score <= bound && alignment.score >= min_score);
                bound = alignment.score;
                results[pair].push_back(alignment);
            }
        }
        return results;
    }

    std::mt19937 random{7};
    Scoring scoring = make_scoring(Alphabet::dna);
    int word_size = 11;
    std::uint64_t memory = 0;
    SeedTuning tuning;
    std::vector<Interval> masked;
    std::size_t max_alignments = 0;
    std::vector<Interval> subject_mask;
    bool capped = false;
    std::uint64_t scan_cells = 0;  // Of the extensions in the last scan.
    Sequences subjects;
    std::unique_ptr<Database> database;
};

}  // namespace strandline::seeds
