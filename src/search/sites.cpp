#include "search/sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "align/score_limit.hpp"
#include "scan/sites/rules.hpp"
#include "scoring/residue_counts.hpp"
#include "search/hsp.hpp"
#include "search/subject_frame.hpp"
#include "sequence/masking.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

double chance_of(sites::LetterSet letters, Alphabet alphabet) {
    const bool is_dna = alphabet == Alphabet::dna;
    double chance = 0;
    for (int letter = 0; letter < (is_dna ? kPlainBases : kStandardResidues); ++letter)
        if (sites::holds(letters, letter)) chance += is_dna ? 1.0 / kPlainBases : kBackground[letter];
    return std::min(chance, 1.0);
}

struct Comparison {
    std::uint32_t mismatches = 0, positives = 0;
    std::int64_t score = 0;
};

// An ambiguity code scores as the letter that it matches. It ends at the first mismatch too many.
Comparison compare_letters(Letters query, const Letter* subject, const ScoreMatrix& matrix,
                           unsigned allowed) {
    const auto& matching = sites::matching_letters(matrix.alphabet);
    Comparison found;
    for (std::size_t i = 0; i < query.size() && found.mismatches <= allowed; ++i) {
        const bool matches = sites::holds(matching[query[i]], subject[i]);
        const int score = matrix.rows[matches ? subject[i] : query[i]][subject[i]];
        found.mismatches += matches ? 0 : 1;
        found.positives += matches || (score > 0 && matrix.alphabet == Alphabet::protein) ? 1 : 0;
        found.score += score;
    }
    return found;
}

// The stretches of the subject that the candidates name.
std::vector<Interval> stretches_of(std::span<const Candidate> candidates) {
    std::vector<Interval> stretches(candidates.size());
    std::ranges::transform(candidates, stretches.begin(),
                           [](const Candidate& one) { return one.region.subject; });
    return merged(std::move(stretches));
}

void add_sites(const SubjectCandidates& subject, std::span<const Candidate> candidates,
               const SearchContext& context, std::vector<Hsp>& found) {
    const SearchOptions& options = context.options;
    const unsigned allowed = options.max_mismatches.value_or(0);
    const Query& query = *subject.query;
    const Strand& strand = query.strands()[candidates.front().strand];
    const auto length = static_cast<std::uint32_t>(strand.letters.size());
    const SubjectFrame frame(context, subject.letters, candidates.front().frame);
    const AlignedPair pair{query.profile(strand),
                           frame,
                           {strand.frame, length},
                           {candidates.front().frame, frame.stored_length()}};
    for (const Interval stretch : stretches_of(candidates)) {
        const std::vector<Letter> letters = read_letters(frame, stretch);
        for (std::uint32_t at = 0; at + length <= letters.size(); ++at) {
            const Comparison site =
                compare_letters(strand.letters, &letters[at], options.scoring.matrix, allowed);
            if (site.mismatches > allowed) continue;
            const int score = checked_score(site.score);
            const std::uint32_t begin = stretch.begin + at;
            Hsp hsp = describe({score, {0, length}, {begin, begin + length}, {{Edit::pair, length}}}, pair,
                               options);
            hsp.identities = length - site.mismatches;
            hsp.positives = site.positives;
            hsp.score = score / options.scoring.scale;
            hsp.bits = strand.statistics ? strand.statistics->bits(score) : kNoStatistics;
            hsp.evalue = strand.statistics ? query.site_evalue(site.mismatches) : kNoStatistics;
            const bool fails =
                hsp.evalue > options.evalue || (options.min_score > 0 && hsp.score < options.min_score);
            if (!fails && has_identity(hsp, options.filters) && has_cover(hsp, pair, options.filters))
                found.push_back(std::move(hsp));
        }
    }
}

}  // namespace

std::vector<double> site_evalues(const Sequence& query, const SearchContext& context) {
    const SearchOptions& options = context.options;
    const Alphabet alphabet = options.scoring.matrix.alphabet;
    std::vector<double> chances(options.max_mismatches.value_or(0) + 1);  // Of exactly so many mismatches.
    chances.front() = 1;
    for (const Letter letter : query.letters) {
        const double match = chance_of(sites::matching_letters(alphabet)[letter], alphabet);
        for (std::size_t count = chances.size() - 1; count > 0; --count)
            chances[count] = chances[count] * match + chances[count - 1] * (1 - match);
        chances.front() *= match;
    }
    std::partial_sum(chances.begin(), chances.end(), chances.begin());

    const double strands = context.subject_code ? 2 : directions_of_query(options);
    const double expected = chances.back() * strands * static_cast<double>(context.subjects.totals().letters);
    if (expected > kMostChanceSites)
        throw Error(
            Fault::usage,
            fmt::format("query '{}' would have about {:.0f} million sites by chance alone, and the limit is "
                        "{:.0f} million; allow fewer mismatches, or search fewer subjects",
                        id_of(query.title), expected / 1e6, kMostChanceSites / 1e6));
    // The space of a translation counts the codons of one frame.
    const double places =
        static_cast<double>(context.space.letters) * strands * (context.subject_code ? 3 : 1);
    for (double& chance : chances) chance *= places;
    return chances;
}

std::vector<Hsp> sites_of(const SubjectCandidates& subject, const SearchContext& context) {
    std::vector<Hsp> found;
    for_each_pair(subject, [&](std::span<const Candidate> candidates) {
        add_sites(subject, candidates, context, found);
    });
    return found;
}

}  // namespace strandline
