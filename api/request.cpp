#include "api/request.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>

#include "profile/model.hpp"
#include "scoring/statistics.hpp"
#include "sequence/translation.hpp"

namespace strandline {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

void check_numbers(const SearchRequest& request) {
    const auto require = [](bool holds, std::string_view rule) {
        if (!holds) throw Error(Fault::usage, std::string(rule));
    };
    require(request.evalue.value_or(0) >= 0 && request.evalue_of_best.value_or(0) >= 0,
            "an E-value must be a number of at least 0");
    require(request.rounds.inclusion >= 0 && request.rounds.inclusion <= kHighestInclusion,
            "the E-value of inclusion must be from 0 to 1000");
    require(request.min_score.value_or(0) == 0 || !request.rounds.make_profiles(),
            "--min-score cannot be used with --iterations, since each round has other scores; use --evalue");
    require(request.rounds.most >= 1 && request.rounds.most <= kMostRounds,
            "the rounds must be from 1 to " + std::to_string(kMostRounds));
    require(request.min_score.value_or(0) >= 0, "the lowest score must be at least 0");
    for (const double share :
         {request.filters.identity, request.filters.query_cover, request.filters.subject_cover})
        require(share >= 0 && share <= 100, "identity and cover must be from 0 to 100 per cent");
    require(request.within.value_or(0) >= 0 && request.within.value_or(0) <= 100,
            "the distance from the best bit score must be from 0 to 100 per cent");
    require(!request.within ||
                (request.culling_limit == 0 && !request.best_hit && !request.filters.best_of_subject),
            "the hits near the best cannot be chosen by culling or a best-hit rule as well");
    require(request.per_locus == 0 || (request.culling_limit == 0 && !request.best_hit && !request.within),
            "the best hits of each locus cannot be chosen by another rule as well");
    require(request.max_mismatches.value_or(0) <= sites::kMostMismatches,
            "the mismatches must be from 0 to " + std::to_string(sites::kMostMismatches));
    require(request.database_letters.value_or(1) > 0 && request.search_space.value_or(1) > 0,
            "the size of a database or search space must be above 0");
    if (const std::optional<BestHitRule> rule = request.best_hit)
        require(BestHitRule::is_valid(rule->overhang) && BestHitRule::is_valid(rule->score_edge),
                "the overhang and the score edge must be above 0 and below 0.5");
    if (const std::optional<XDrops> drops = request.drops)
        require(drops->ungapped >= 0 && drops->trial >= 0 && drops->final >= 0,
                "an X-drop must be at least 0");
}

std::optional<XDrops> usable(std::optional<XDrops> drops) {
    if (!drops) return drops;
    return XDrops{std::min(drops->ungapped, kMostDropBits), std::min(drops->trial, kMostDropBits),
                  std::min(std::max(drops->trial, drops->final), kMostDropBits)};
}

SearchMode search_mode(Alphabet queries, Alphabet subjects, bool translate_both) {
    const bool both_dna = queries == Alphabet::dna && subjects == Alphabet::dna;
    if (translate_both && !both_dna)
        throw Error(Fault::usage, "--translate is for DNA against DNA; other DNA is translated without it");
    if (both_dna) return translate_both ? SearchMode::tblastx : SearchMode::blastn;
    if (queries == Alphabet::dna) return SearchMode::blastx;
    return subjects == Alphabet::dna ? SearchMode::tblastn : SearchMode::blastp;
}

// An empty file of queries, such as a pipeline's last shard, has the type that suits the request.
Alphabet type_of_no_queries(const SearchRequest& request, Alphabet subjects) {
    if (request.rounds.make_profiles()) return Alphabet::protein;
    if (!request.scoring.matrix || request.translate_both || subjects == Alphabet::protein) return subjects;
    try {
        std::ignore = make_scoring(Alphabet::protein, request.scoring);
        return Alphabet::protein;
    } catch (const Error&) {
        return subjects;
    }
}

void check_profiles(const SearchOptions& options) {
    if (options.mode != SearchMode::blastp && options.mode != SearchMode::tblastn)
        throw Error(Fault::usage, "iterated search is for protein queries, but these are DNA");
    if (!suits_profiles(options.scoring))
        throw Error(Fault::usage, "profiles need a built-in matrix, and gap costs that have statistics");
    if (options.has_profiles && options.seeds)
        throw Error(Fault::usage, "seeds are for plain sequences, but these queries are profiles");
}

void check_sites(const SearchRequest& request, const SearchOptions& options) {
    const auto refuse_if = [](bool holds, const std::string& cause) {
        if (holds) throw Error(Fault::usage, "--max-mismatches " + cause);
    };
    refuse_if(translates_query(options.mode),
              "compares a whole query letter by letter, so it cannot translate DNA queries; if these are "
              "peptides, give --query-type protein");
    refuse_if(options.has_profiles || options.rounds.make_profiles(),
              "is for plain sequences, and not for profiles or --iterations");
    refuse_if(request.seeds || request.word_size,
              "finds every site, quickly and without seeds; leave out --fast, --faster or --fastest");
    refuse_if(options.masks.dust || options.masks.seg || options.masks.lowercase,
              "finds every site, so it cannot be used with a mask");
    refuse_if(request.per_locus != 0,
              "finds sites that all cover the whole query, so --per-locus would hide them");
    refuse_if(request.within.has_value(), "cannot be used to classify");
}

MaskOptions usual_masks(SearchMode mode) {
    if (mode == SearchMode::blastp) return {};
    return mode == SearchMode::blastn ? MaskOptions{.dust = DustOptions{}} : MaskOptions{.seg = SegOptions{}};
}

}  // namespace

SearchOptions resolve(const SearchRequest& request, std::optional<Alphabet> queries, Alphabet subjects,
                      bool has_profiles) {
    check_numbers(request);
    const Alphabet query_type = queries ? *queries : type_of_no_queries(request, subjects);
    const SearchMode mode = search_mode(query_type, subjects, request.translate_both);
    const bool aligns_dna = mode == SearchMode::blastn;
    if (request.word_size && !aligns_dna)
        throw Error(Fault::usage, "--word-size is for DNA against DNA, untranslated");
    if (request.strands != Strands::both && queries == Alphabet::protein)
        throw Error(Fault::usage, "--strand chooses a strand of DNA queries, but these are proteins");
    for (const int code : {request.query_code, request.subject_code})
        if (code != 1) GeneticCode{code};  // Refuses an unknown number, used or not.

    const Scoring scoring = make_scoring(aligns_dna ? Alphabet::dna : Alphabet::protein, request.scoring);
    const bool finds_sites = request.max_mismatches.has_value();
    SearchOptions options{
        .mode = mode,
        .scoring = scoring,
        .top = request.within ? 0
                              : request.top.value_or(finds_sites || request.per_locus != 0 ? 0 : kDefaultTop),
        .max_hsps = request.within ? 0 : request.max_hsps,
        .evalue = request.evalue.value_or(request.min_score || finds_sites ? kNoLimit : kDefaultEvalue),
        .min_score = request.min_score.value_or(0),
        .filters = request.filters,
        .culling_limit = request.culling_limit,
        .best_hit = request.best_hit,
        .composition = aligns_dna || finds_sites || !find_statistics(scoring) ? CompositionMode::none
                                                                              : request.composition,
        .masks = request.masks.value_or(finds_sites ? MaskOptions{} : usual_masks(mode)),
        .strands = request.strands,
        .query_code = request.query_code,
        .subject_code = request.subject_code,
        .database_letters = request.database_letters,
        .search_space = request.search_space,
        .seeds = aligns_dna ? std::nullopt : request.seeds,
        .tuning = request.tuning,
        .drops = usable(request.drops),
        .has_profiles = has_profiles,
        .rounds = request.rounds,
        .within = request.within,
        .per_locus = request.per_locus,
        .max_mismatches = request.max_mismatches,
        .skips_self = request.skips_self};
    if (finds_sites) check_sites(request, options);
    if (has_profiles || request.rounds.make_profiles()) check_profiles(options);
    if (has_profiles) use_profiles(options);
    return options;
}

std::optional<int> word_size_of(const SearchRequest& request, SearchMode mode) {
    constexpr std::array kWordSizeOfLevel = {kDefaultWordSize, 16, 28};
    if (mode != SearchMode::blastn) return std::nullopt;
    if (request.word_size || !request.seeds) return request.word_size;
    return kWordSizeOfLevel.at(static_cast<std::size_t>(*request.seeds));
}

}  // namespace strandline
