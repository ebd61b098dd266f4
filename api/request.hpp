// What a caller asks a search for. Whatever is left alone is the product's default.
#pragma once
#include <cstdint>
#include <optional>

#include "api/id_list.hpp"
#include "api/taxon_choice.hpp"
#include "scan/seeds/seed_scanner.hpp"  // The limits of word_size.
#include "scan/sites/rules.hpp"         // That of max_mismatches.
#include "scoring/schemes.hpp"
#include "search/options.hpp"

namespace strandline {

struct SearchRequest {
    // Subjects for each query; 0 means all. Unless given: kDefaultTop, or all with per_locus or
    // max_mismatches.
    std::optional<std::uint64_t> top = std::nullopt;
    std::uint64_t max_hsps = 0;  // Alignments for each subject; 0 means all.
    std::optional<double> evalue =
        std::nullopt;  // kDefaultEvalue, or no limit with min_score or max_mismatches.
    std::optional<int> min_score = std::nullopt;
    // A laxer limit for each query's one best alignment.
    std::optional<double> evalue_of_best = std::nullopt;
    // For classification, in place of `top` and `max_hsps`: all the alignments within so many per cent of a
    // query's best bit score. A contig keeps the others too.
    std::optional<double> within = std::nullopt;
    Filters filters = {};
    unsigned culling_limit = 0;
    std::optional<BestHitRule> best_hit = std::nullopt;
    // These three are as in SearchOptions. Sites are neither masked nor corrected for composition.
    unsigned per_locus = 0;
    std::optional<unsigned> max_mismatches = std::nullopt;
    bool skips_self = false;

    ScoringChoice scoring = {};
    CompositionMode composition = CompositionMode::demote;  // Only proteins with statistics are corrected.
    // Unless given: DUST for DNA, SEG for translated searches, and none for proteins.
    std::optional<MaskOptions> masks = std::nullopt;
    // If given, seeds choose the pairs to look at, and hits may be missed. For DNA it stands for a word size.
    std::optional<SeedLevel> seeds = std::nullopt;
    // Only for DNA against DNA, where it overrides `seeds`: words of so many bases take the place of the full
    // scan. They run on the CPU, and may miss hits.
    std::optional<int> word_size = std::nullopt;
    SeedTuning tuning = {};
    // For the seeds of DNA, CompositionMode::adjust_matrix and Filters::judges_parts. Unless given, BLAST's.
    std::optional<XDrops> drops = std::nullopt;

    // For protein queries. Seeds serve only the first round.
    Rounds rounds = {};

    // The types of queries and subjects choose the mode. DNA against DNA is translated only on request.
    bool translate_both = false;
    Strands strands = Strands::both;  // Of a DNA query.
    int query_code = 1, subject_code = 1;

    // The search is that of a database which holds only the chosen subjects.
    std::optional<IdList> ids = std::nullopt, excluded_ids = std::nullopt;
    std::optional<TaxonList> taxa = std::nullopt, excluded_taxa = std::nullopt;
    // For E-values, in place of what the subjects give.
    std::optional<std::uint64_t> database_letters = std::nullopt;
    std::optional<double> search_space = std::nullopt;
};

// What the engine is to do, once the types are known. Queries have no type if there are none. Throws
// Fault::usage if the request makes no sense, or does not suit the types.
[[nodiscard]] SearchOptions resolve(const SearchRequest& request, std::optional<Alphabet> queries,
                                    Alphabet subjects, bool has_profiles = false);

// The size of the words that seed the request in this mode. Empty unless it is a seeded search of DNA.
[[nodiscard]] std::optional<int> word_size_of(const SearchRequest& request, SearchMode mode);

}  // namespace strandline
