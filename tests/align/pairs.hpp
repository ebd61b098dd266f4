// Pairs of sequences, and checks on their alignments, for the tests of this folder.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "align/reference.hpp"
#include "align/tiling.hpp"
#include "common/aligning.hpp"
#include "common/every_target.hpp"
#include "common/random_sequences.hpp"

namespace strandline {

inline std::ostream& operator<<(std::ostream& out, const Alignment& alignment) {
    out << alignment.score << " q" << alignment.query.begin << '-' << alignment.query.end << " s"
        << alignment.subject.begin << '-' << alignment.subject.end << ' ';
    for (const EditRun run : alignment.path) out << run.length << "MID"[static_cast<int>(run.edit)];
    return out;
}

}  // namespace strandline

namespace strandline::testing {

using Codes = std::vector<Letter>;

inline Codes operator+(Codes a, const Codes& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

inline Codes repeated(const Codes& unit, std::size_t length) {
    Codes letters(length);
    for (std::size_t i = 0; i < length; ++i) letters[i] = unit[i % unit.size()];
    return letters;
}

inline std::string text_of(const PairAlignments& found) {
    std::ostringstream text;
    for (const Alignment& alignment : found.alignments) text << alignment << '\n';
    return text.str() + (found.capped ? "capped" : "");
}

inline Codes dna(std::string_view text) { return encode(text, Alphabet::dna); }

inline Scoring match_mismatch(int match, int mismatch, GapCosts gaps) {
    Scoring scoring;
    scoring.matrix.alphabet = Alphabet::dna;
    for (std::size_t a = 0; a < kDnaLetters.size(); ++a)
        for (std::size_t b = 0; b < kDnaLetters.size(); ++b)
            scoring.matrix.rows[a][b] = a == b ? match : mismatch;
    scoring.gaps = gaps;
    return scoring;
}

// Owns what a PairSearch points to.
struct Pair {
    Pair(Codes query_letters, Codes subject_letters, Scoring scheme, int min_score = 1)
        : query(std::move(query_letters)), subject(std::move(subject_letters)), scoring(std::move(scheme)) {
        search.min_score = min_score;
    }
    Pair(const Pair&) = delete;
    Pair& operator=(const Pair&) = delete;

    Codes query, subject;
    Scoring scoring;
    std::vector<ScoreRow> rows;
    std::vector<Interval> query_mask;
    LettersInMemory source{subject};
    PairSearch search{{query, scoring.matrix}, &source, scoring.gaps};
};

inline Region random_region(std::mt19937& random, const Pair& pair, int longest) {
    const auto part_of = [&](const Codes& letters) {
        const std::uint32_t begin = random() % letters.size(), size = between(random, 1, longest);
        return Interval{begin, std::min<std::uint32_t>(begin + size, letters.size())};
    };
    return {part_of(pair.query), part_of(pair.subject)};
}

// Also with no gaps, with gaps too dear for narrow lanes, and with the largest letter scores.
inline Scoring harsh_scoring(std::mt19937& random, Alphabet alphabet) {
    Scoring scoring = random_scoring(random, alphabet);
    const int kind = between(random, 0, 11);
    if (kind == 0) scoring.gaps = kNoGaps;
    if (kind == 1) scoring.gaps = {between(random, 0, 140), between(random, 1, 70)};
    if (kind == 2 || kind == 3) {
        const int factor = kind == 2 ? between(random, 2, 12) : between(random, 32, 66);
        scoring = multiplied(scoring, factor);
    }
    return scoring;
}

// Random letters with relatives of the motifs and with tandem repeats among them.
inline Codes mosaic(std::mt19937& random, Alphabet alphabet, const std::vector<Codes>& motifs,
                    std::size_t length) {
    Codes letters;
    while (letters.size() < length) {
        const Codes& motif = motifs[random() % motifs.size()];
        const int kind = between(random, 0, 5);
        if (kind < 3) letters = letters + random_letters(random, alphabet, between(random, 1, 120));
        if (kind == 3) letters = letters + motif;
        if (kind > 3) letters = letters + mutate(random, alphabet, motif, between(random, 0, 40));
    }
    letters.resize(length);
    return letters;
}

inline std::vector<Interval> random_mask(std::mt19937& random, std::uint32_t length) {
    std::vector<Interval> mask;
    for (std::uint32_t begin = between(random, 0, 40); begin < length;
         begin = mask.back().end + between(random, 1, 80))
        mask.push_back({begin, std::min<std::uint32_t>(begin + between(random, 1, 150), length)});
    return mask;
}

// Repetitive, with any scoring, and at times with masks or with scores by position.
inline std::unique_ptr<Pair> random_pair(std::mt19937& random, int longest) {
    const Alphabet alphabet = random() % 2 ? Alphabet::protein : Alphabet::dna;
    const std::vector<Codes> motifs{
        random_letters(random, alphabet, between(random, 5, 60)),
        random_letters(random, alphabet, between(random, 30, longest)),
        repeated(random_letters(random, alphabet, between(random, 1, 5)), between(random, 5, 50))};
    const Codes query = mosaic(random, alphabet, motifs, between(random, 1, longest));
    const Codes subject =
        random() % 16 ? mosaic(random, alphabet, motifs, between(random, 1, longest)) : query;
    auto pair = std::make_unique<Pair>(query, subject, harsh_scoring(random, alphabet));
    if (random() % 5 == 0) {
        for (const Letter letter : query) {
            ScoreRow& row = pair->rows.emplace_back(pair->scoring.matrix.rows[letter]);
            row[random_letter(random, alphabet)] += between(random, -3, 3);
        }
        pair->search.query = {pair->search.query.letters(), pair->scoring.matrix.alphabet, pair->rows};
    }
    const int best = reference_score(pair->search.query, subject, pair->search.gaps);
    pair->search.min_score = std::max(1, best / between(random, 1, 8));
    if (random() % 2) pair->search.best_score = best;
    if (random() % 4 == 0) pair->search.max_alignments = between(random, 1, 3);
    if (random() % 3 == 0) pair->search.query_mask = pair->query_mask = random_mask(random, query.size());
    if (random() % 8 == 0) pair->search.subject_mask = mask_reader(random_mask(random, subject.size()));
    return pair;
}

}  // namespace strandline::testing
