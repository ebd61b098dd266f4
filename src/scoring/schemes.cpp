#include "scoring/schemes.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "scoring/embedded_tables.hpp"
#include "scoring/matrix_file.hpp"
#include "scoring/parameter_tables.hpp"
#include "scoring/statistics.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

constexpr GapCosts kProteinGaps{11, 1}, kDnaGaps{5, 2}, kMegablastGaps{0, 0};

int within(int value, int low, int high, std::string_view what) {
    if (value < low || value > high)
        throw Error(Fault::usage,
                    fmt::format("the {} must be from {} to {}, not {}", what, low, high, value));
    return value;
}

std::string upper_case(std::string text) {
    for (char& c : text)
        if (c >= 'a' && c <= 'z') c += 'A' - 'a';
    return text;
}

[[noreturn]] void refuse_unknown_matrix(const std::string& name) {
    std::string names;
    for (const MatrixParameters& matrix : matrix_parameters())
        names += fmt::format("{}{}", names.empty() ? "" : ", ", matrix.name);
    throw Error(Fault::usage, fmt::format("matrix '{}' is neither a file nor one of {}", name, names));
}

// The gap costs of the result are the scheme's defaults, here and below.
Scoring matrix_scoring(Alphabet alphabet, const std::string& name) {
    if (const MatrixParameters* built_in = find_matrix_parameters(upper_case(name))) {
        const std::string known(built_in->name);
        if (alphabet != Alphabet::protein)
            throw Error(Fault::usage, fmt::format("{} scores proteins, but this search aligns DNA", known));
        return {parse_matrix(embedded_table(known), alphabet, known), built_in->default_gaps, 1, known};
    }
    if (access(name.c_str(), F_OK) != 0) refuse_unknown_matrix(name);
    return {read_matrix(name, alphabet), alphabet == Alphabet::protein ? kProteinGaps : kDnaGaps, 1, name};
}

// As in BLAST: letters that share a base score the mean over the bases of the more ambiguous one.
int base_score(Letter a, Letter b, int match, int mismatch) {
    if ((base_set(a) & base_set(b)) == 0) return mismatch;
    const int choices = std::max(std::popcount(base_set(a)), std::popcount(base_set(b)));
    return std::lround(static_cast<double>(match + (choices - 1) * mismatch) / choices);
}

// BLAST's usual costs, unless they have no statistics and others do.
GapCosts default_dna_gaps(const Scoring& with_usual_gaps) {
    const DnaParameters* scheme = find_dna_parameters(with_usual_gaps.match, with_usual_gaps.mismatch);
    if (!scheme || find_statistics(with_usual_gaps)) return with_usual_gaps.gaps;
    const int multiple = with_usual_gaps.match / scheme->match;
    const GapCosts gaps = scheme->rows[scheme->rows[0].gaps == kMegablastGaps ? 1 : 0].gaps;
    return {gaps.open * multiple, gaps.extend * multiple};
}

Scoring match_scoring(const ScoringChoice& choice) {
    Scoring scoring{{Alphabet::dna}, kDnaGaps};
    scoring.match = within(choice.match.value_or(2), 1, kMaxLetterScore, "match score");
    scoring.mismatch = within(choice.mismatch.value_or(-3), -kMaxLetterScore, 0, "mismatch score");
    for (std::size_t a = 0; a < kDnaLetters.size(); ++a)
        for (std::size_t b = 0; b < kDnaLetters.size(); ++b)
            scoring.matrix.rows[a][b] = base_score(a, b, scoring.match, scoring.mismatch);
    scoring.gaps = default_dna_gaps(scoring);
    return scoring;
}

void use_megablast_gaps(Scoring& scoring) {
    scoring.scale = scoring.match % 2 == 0 ? 1 : 2;
    scoring.gaps = {0, scoring.scale * (scoring.match - 2 * scoring.mismatch) / 2};
    for (ScoreRow& row : scoring.matrix.rows)
        for (std::int32_t& score : row) score *= scoring.scale;
}

}  // namespace

Scoring make_scoring(Alphabet alphabet, const ScoringChoice& choice) {
    const bool by_matrix = choice.matrix || alphabet == Alphabet::protein;
    if (by_matrix && (choice.match || choice.mismatch))
        throw Error(Fault::usage,
                    alphabet == Alphabet::protein
                        ? "match and mismatch scores are for DNA, but this search aligns proteins"
                        : "give either a matrix or match and mismatch scores, not both");
    Scoring scoring =
        by_matrix ? matrix_scoring(alphabet, choice.matrix.value_or("BLOSUM62")) : match_scoring(choice);

    const GapCosts gaps{choice.gap_open.value_or(scoring.gaps.open),
                        choice.gap_extend.value_or(scoring.gaps.extend)};
    if (choice.ungapped)
        scoring.gaps = kNoGaps;
    else if (!by_matrix && gaps == kMegablastGaps)
        use_megablast_gaps(scoring);
    else
        scoring.gaps = {within(gaps.open, 0, kMaxGapCost, "cost of opening a gap"),
                        within(gaps.extend, 1, kMaxGapCost, "cost of extending a gap")};
    return scoring;
}

}  // namespace strandline
