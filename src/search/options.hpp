// What a search looks for. Nothing here names a device: the hits are the same on all.
#pragma once
#include <algorithm>
#include <cstdint>
#include <optional>

#include "scan/seed_level.hpp"
#include "scan/seed_tuning.hpp"
#include "scoring/scoring.hpp"
#include "sequence/masking.hpp"

namespace strandline {

enum class SearchMode { blastp, blastn, blastx, tblastn, tblastx };

[[nodiscard]] constexpr bool translates_query(SearchMode mode) {
    return mode == SearchMode::blastx || mode == SearchMode::tblastx;
}
[[nodiscard]] constexpr bool translates_subjects(SearchMode mode) {
    return mode == SearchMode::tblastn || mode == SearchMode::tblastx;
}

enum class Strands { both, plus, minus };

// The values are those of --comp-stats.
enum class CompositionMode { none = 0, demote = 1, adjust_matrix = 2 };

struct MaskOptions {
    std::optional<DustOptions> dust = std::nullopt;  // For the queries of a DNA search.
    std::optional<SegOptions> seg = std::nullopt;    // For the queries of the others.
    bool lowercase = false;                          // In queries and subjects.
    // Whether an alignment needs only a seed outside the masks, and not a stretch that passes the threshold.
    bool only_stop_seeds = false;
};

// Per cent. They apply to each alignment, before the cut to the top N.
struct Filters {
    double identity = 0, query_cover = 0, subject_cover = 0;
    // Whether an alignment that lacks the identity is cut at its bridges, and its parts are judged.
    bool judges_parts = true;
    // Drops an alignment that lies, on the query, within a better one of its subject.
    bool best_of_subject = false;
};

// Drops an alignment that lies, on the query, within another whose E-value is no higher and whose score for
// each letter is clearly higher.
struct BestHitRule {
    double overhang = 0.1;    // The share of its length by which the other is taken to reach past each end.
    double score_edge = 0.1;  // The share of its score for each letter by which the other must lead.

    [[nodiscard]] static constexpr bool is_valid(double share) { return share > 0 && share < 0.5; }
};

inline constexpr std::uint64_t kDefaultTop = 500;
inline constexpr double kDefaultEvalue = 0.001;
inline constexpr double kDefaultWithin = 2;

inline constexpr unsigned kMostRounds = 100;
inline constexpr double kHighestInclusion = 1000;
inline constexpr std::uint64_t kMostIncludedSubjects = 5000;

// Iterated search: the hits of one round make the profile of the next, until no new subject is included.
struct Rounds {
    unsigned most = 1;
    double inclusion = 0.001;  // The highest E-value of an alignment that enters the next profile.
    bool reports_all = false;  // A query has a result for each of its rounds, and not for the last alone.

    [[nodiscard]] bool make_profiles() const { return most > 1 || reports_all; }
    // For estimates: most queries have converged by then.
    [[nodiscard]] unsigned expected() const { return std::min(most, 5U); }
};

// With every choice made. Users of the library state a SearchRequest, from which these follow.
struct SearchOptions {
    SearchMode mode = SearchMode::blastp;
    Scoring scoring;
    std::uint64_t top = kDefaultTop;  // Subjects for each query; 0 means all.
    std::uint64_t max_hsps = 0;       // Alignments for each subject; 0 means all.
    double evalue = kDefaultEvalue;   // Has no effect if the scoring has no statistics.
    int min_score = 0;                // Unscaled.
    Filters filters = {};
    // Drops an alignment if so many better ones each overlap half of it on the query; 0 means none.
    unsigned culling_limit = 0;
    std::optional<BestHitRule> best_hit = std::nullopt;
    CompositionMode composition = CompositionMode::none;
    MaskOptions masks = {};
    Strands strands = Strands::both;  // Of a DNA query.
    int query_code = 1, subject_code = 1;
    std::optional<std::uint64_t> database_letters =
        std::nullopt;                                   // For E-values, in place of the subjects' own.
    std::optional<double> search_space = std::nullopt;  // BLAST's -searchsp.
    // If given, seeds choose the pairs that are scored and aligned. Not for SearchMode::blastn.
    std::optional<SeedLevel> seeds = std::nullopt;
    SeedTuning tuning = {};
    std::optional<XDrops> drops = std::nullopt;  // In place of BLAST's defaults.
    bool has_profiles = false;                   // Every query has a family.
    Rounds rounds = {};
    // If given, a query that is no contig keeps only the alignments within so many per cent of its best.
    std::optional<double> within = std::nullopt;
    // Drops an alignment if so many better ones cover half of it on the query (loci.hpp); 0 means none.
    unsigned per_locus = 0;
    // If given, the hits are the sites of the whole query with at most so many mismatches, and no gaps.
    std::optional<unsigned> max_mismatches = std::nullopt;
    bool skips_self = false;  // A subject with the query's ID and letters is no hit.

    // Whether the alignments of all subjects compete. The limits on hits and alignments apply after that.
    [[nodiscard]] bool winnows() const { return culling_limit != 0 || best_hit || per_locus != 0; }
    [[nodiscard]] XDrops x_drops() const {
        return drops.value_or(mode == SearchMode::blastn ? kDnaDrops : kProteinDrops);
    }
    // Whether weak alignments get their E-values from sums, which can be lower than those of their raw
    // scores.
    [[nodiscard]] bool sums_alignments() const {
        return has_profiles && composition != CompositionMode::none;
    }
};

// Profiles have no seeds, and no matrix to adjust.
inline void use_profiles(SearchOptions& options) {
    options.has_profiles = true;
    options.seeds.reset();
    if (options.composition == CompositionMode::adjust_matrix) options.composition = CompositionMode::demote;
}

}  // namespace strandline
