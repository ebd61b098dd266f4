// Pairs of sequences, and checks on their alignments, for the tests of this folder.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "align/reference.hpp"
#include "align/tiling.hpp"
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
    LettersInMemory source{subject};
    PairSearch search{{query, &scoring.matrix}, &source, scoring.gaps};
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
        for (ScoreRow& row : scoring.matrix.rows)
            for (int& score : row) score *= factor;
        scoring.gaps = {scoring.gaps.open * factor, scoring.gaps.extend * factor};
    }
    return scoring;
}

}  // namespace strandline::testing
