#include "search/finisher.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "align/masks.hpp"
#include "align/score_limit.hpp"
#include "search/bridges.hpp"
#include "search/hsp.hpp"
#include "search/own_record.hpp"
#include "search/profile_scores.hpp"
#include "search/query_queue.hpp"
#include "search/relatives.hpp"
#include "search/sites.hpp"
#include "search/subject_frames.hpp"
#include "search/winnowing.hpp"

namespace strandline {
namespace {

// What BLAST asks of a word of three residues, unscaled.
constexpr int kSeedScore = 11;

bool has_filters(const SearchOptions& options) {
    const Filters& filters = options.filters;
    return filters.identity > 0 || filters.query_cover > 0 || filters.subject_cover > 0 ||
           filters.best_of_subject || options.masks.only_stop_seeds || options.winnows();
}

bool is_forward(const AlignedPair& pair) {
    return pair.query_side.frame >= 0 && pair.subject_side.frame >= 0;
}

// Whether the alignments that are reported are simply the first that are found. The aligner's order of ties
// is the report's only on forward strands, and where no two scores round to one.
bool keeps_raw_order(const SearchOptions& options, const AlignedPair& pair) {
    return options.composition == CompositionMode::none && !has_filters(options) &&
           options.scoring.scale == 1 && is_forward(pair);
}

// Whether a pair reports one alignment at most: that with the best effective score.
bool reports_best_only(const SearchOptions& options) {
    return options.max_hsps == 1 && options.composition != CompositionMode::adjust_matrix &&
           !options.sums_alignments() && !has_filters(options) && options.scoring.scale == 1;
}

// For an alignment that was found without the masks.
int least_outside_masks(const SearchOptions& options) {
    return options.masks.only_stop_seeds ? kSeedScore * options.scoring.scale : 1;
}

// The loss of score at which BLAST's final extension would have ended an alignment.
std::int64_t bridge_drop(const Query& query, const SearchContext& context) {
    if (query.statistics() == nullptr) return std::numeric_limits<std::int64_t>::max();
    return std::llround(context.options.x_drops().final * std::numbers::ln2 / query.statistics()->lambda *
                        context.options.scoring.scale);
}

}  // namespace

// One strand of a query with one frame of a subject.
struct Finisher::Pair {
    Pair(const SubjectCandidates& of_subject, std::span<const Candidate> its_candidates,
         const SubjectFrames& frames)
        : query(*of_subject.query),
          candidates(its_candidates),
          strand(query.strands()[candidates.front().strand]),
          subject(&frames.of(candidates.front(), of_subject.letters, own_subject)),
          aligned{query.profile(strand),
                  *subject,
                  {strand.frame, static_cast<std::uint32_t>(query.sequence().letters.size())},
                  {candidates.front().frame, subject->stored_length()}} {}

    // Otherwise the masks judge its alignments afterwards. Without a threshold, looking past a masked
    // alignment would visit every pair of equal letters.
    [[nodiscard]] bool is_aligned_with_masks(const SearchContext& context) const {
        return query.has_threshold() && !context.options.masks.only_stop_seeds;
    }

    // Seeds lie outside the query's mask, and as in blastn, what grows from one counts in full.
    void add_masks(PairSearch& search, const SearchContext& context) const {
        if (context.scan_is_exact) search.query_mask = strand.masked;
        if (context.options.masks.lowercase)
            search.subject_mask = [this](Interval part) { return subject->lowercase(part); };
    }

    const Query& query;
    std::span<const Candidate> candidates;
    const Strand& strand;
    std::optional<SubjectFrame> own_subject;  // Unless it is shared.
    const SubjectFrame* subject;
    AlignedPair aligned;
    std::vector<Region> regions;
    PairBatch* batch = nullptr;
    std::size_t place = 0;  // In the batch.
};

std::vector<PairAlignments> Finisher::TimedAligner::align(std::span<const PairSearch> pairs,
                                                          const AlignResources& resources) const {
    return clock.time([&] { return inner.align(pairs, resources); });
}

Finisher::Finisher(const SearchContext& context, const Aligner& aligner, AlignResources resources)
    : context_(context),
      aligner_(aligner),
      resources_(std::move(resources)),
      corrector_(context.options.composition, context.options.scoring, context.options.x_drops().final),
      kept_subjects_(context, resources_.memory / 8) {}

std::optional<Rank> Finisher::best_case(const SubjectCandidates& subject) const {
    const std::uint64_t number = subject.candidates.front().subject;
    const std::uint32_t length = subject.letters.size();
    double evalue = std::numeric_limits<double>::infinity();
    int score = 0;
    for (const Candidate& candidate : subject.candidates) {
        const Strand& strand = subject.query->strands()[candidate.strand];
        score = std::max(score, candidate.score);
        if (candidate.score == kUnknownScore || !strand.statistics) {
            evalue = 0;
            continue;
        }
        evalue = std::min(evalue, strand.statistics->evalue(
                                      candidate.score, context_.aligned_length(length, candidate.frame)));
    }
    if (evalue > context_.candidate_evalue) return std::nullopt;
    if (context_.options.skips_self && is_own_record(subject, context_)) return std::nullopt;
    if (score == kUnknownScore || context_.options.composition == CompositionMode::adjust_matrix)
        return Rank{0, kUnknownScore, 0};
    return Rank{context_.best_evalue(evalue), score / context_.options.scoring.scale,
                context_.subjects.position_of(number)};
}

std::uint64_t Finisher::bytes_to_finish(const SubjectCandidates& subject) const {
    const std::uint64_t length = subject.letters.size();
    const std::uint64_t pairs = std::min(subject.candidates.size(),
                                         subject.query->strands().size() * (context_.subject_code ? 6 : 1));
    const std::uint64_t kept = subject.candidates.front().is_whole_pair() ? length : 0;
    return pairs * (sizeof(Pair) + 2 * sizeof(PairSearch) + kept +
                    bytes_of_hit(std::min<std::uint64_t>(length, subject.query->sequence().letters.size()))) +
           subject.candidates.size() * bytes_of_hit(0);
}

std::vector<FinishedSubject> Finisher::finish(std::span<const SubjectCandidates> subjects,
                                              ThreadPool& pool) const {
    subjects_ += subjects.size();
    if (!context_.options.max_mismatches) return align(subjects, pool);
    std::vector<FinishedSubject> finished(subjects.size());
    pool.for_each_of_many(subjects.size(), [&](std::size_t i) {
        resources_.poll();
        finished[i] = make_hit(subjects[i], sites_of(subjects[i], context_), false);
    });
    return finished;
}

std::vector<FinishedSubject> Finisher::align(std::span<const SubjectCandidates> subjects,
                                             ThreadPool& pool) const {
    const AlignResources resources{pool, resources_.memory / resources_.pool.size() * pool.size(),
                                   resources_.poll};
    std::vector<std::size_t> first_part(subjects.size() + 1);
    pool.for_each_of_many(subjects.size(), [&](std::size_t subject) {
        for_each_pair(subjects[subject], [&](std::span<const Candidate>) { ++first_part[subject + 1]; });
    });
    std::partial_sum(first_part.begin(), first_part.end(), first_part.begin());

    const SubjectFrames frames(subjects, context_, kept_subjects_, pool, resources.memory / 8);
    std::vector<std::unique_ptr<Pair>> pairs(first_part.back());
    PairBatch batch{std::vector<PairSearch>(pairs.size()), std::vector<int>(pairs.size()),
                    std::vector<double>(pairs.size(), std::numeric_limits<double>::quiet_NaN())};
    pool.for_each_of_many(subjects.size(), [&](std::size_t subject) {
        std::size_t i = first_part[subject];
        for_each_pair(subjects[subject], [&](std::span<const Candidate> candidates) {
            pairs[i] = std::make_unique<Pair>(subjects[subject], candidates, frames);
            pairs[i]->batch = &batch;
            pairs[i]->place = i;
            batch.searches[i] = search_of(*pairs[i], subjects[subject].worst_useful_evalue);
            batch.searches[i].poll = &resources_.poll;
            batch.least_scores[i] = least_score(*pairs[i], batch.searches[i]);
            ++i;
        });
    });
    std::vector<CorrectedAlignments> found = corrector_.align(batch, aligner_, resources);

    std::vector<FinishedSubject> finished(subjects.size());
    pool.for_each_of_many(subjects.size(), [&](std::size_t subject) {
        std::vector<Hsp> hsps;
        bool capped = false, is_useful = false;
        if (context_.options.sums_alignments())
            for (std::size_t i = first_part[subject]; i < first_part[subject + 1]; ++i)
                weigh_by_sums(found[i].alignments, batch.searches[i], pairs[i]->query.sums(),
                              *pairs[i]->strand.statistics);
        for (std::size_t i = first_part[subject]; i < first_part[subject + 1] && !is_useful; ++i)
            is_useful = may_reach(subjects[subject].worst_useful_evalue, *pairs[i], found[i]);
        for (std::size_t i = first_part[subject]; i < first_part[subject + 1]; ++i) {
            const std::unique_ptr<Pair> pair = std::move(pairs[i]);
            const CorrectedAlignments corrected = std::move(found[i]);
            capped |= corrected.capped;
            if (!is_useful) continue;
            pair->add_masks(batch.searches[i], context_);
            for (const CorrectedAlignment& one : corrected.alignments)
                if (pair->is_aligned_with_masks(context_) ||
                    passes_masks(one.alignment, batch.searches[i], least_outside_masks(context_.options)))
                    add_hsps(*pair, batch.searches[i], one, hsps);
        }
        finished[subject] = make_hit(subjects[subject], std::move(hsps), capped);
    });
    return finished;
}

PairSearch Finisher::search_of(Pair& pair, double worst_useful_evalue) const {
    const SearchOptions& options = context_.options;
    const std::uint32_t length = pair.subject->length();
    PairSearch search{pair.aligned.query, pair.subject, options.scoring.gaps};
    search.min_score = pair.query.threshold(pair.strand, context_.candidate_evalue, length, length);
    if (!pair.query.has_threshold() || (context_.scan_is_exact && keeps_raw_order(options, pair.aligned)))
        search.max_alignments = pair.query.hsp_limit();
    else if (context_.scan_is_exact && reports_best_only(options))
        search.least_rival = [this, &pair](const Alignment& first) { return least_rival(pair, first); };
    if (pair.candidates.front().is_whole_pair()) {
        search.best_score = pair.candidates.front().score;
        // That may be a mere bound.
        if (context_.accepts_bounds() && !std::isinf(worst_useful_evalue) &&
            pair.strand.statistics != nullptr)
            search.useful_score = pair.strand.statistics->min_score(
                context_.raw_evalue_for(std::max(worst_useful_evalue, kLeastEvalue)), length, length);
    } else {
        pair.regions.reserve(pair.candidates.size());
        for (const Candidate& candidate : pair.candidates) pair.regions.push_back(candidate.region);
        search.regions = pair.regions;
        // The scan took the threshold for some range of lengths, and rounded it.
        search.region_score = std::min(pair.query.lowest_threshold(pair.strand) - 1, kLeastLoweredThreshold);
    }
    if (pair.is_aligned_with_masks(context_)) pair.add_masks(search, context_);
    return search;
}

// No correction raises a score, so an alignment below the first one's effective score cannot pass it. Nor can
// any that ties in its E-value, unless it has the same raw score and the report puts its end first.
int Finisher::least_rival(const Pair& pair, const Alignment& first) const {
    const double effective = corrector_.effective_score(first, pair.batch->searches[pair.place]);
    pair.batch->first_scores[pair.place] = effective;
    const QueryStatistics* statistics = pair.strand.statistics;
    if (effective < first.score) {
        const double evalue = statistics->evalue(effective, pair.subject->length());
        if (evalue >= kLeastEvalue || evalue > context_.options.evalue)
            return std::max(static_cast<int>(std::ceil(effective)),
                            pair.batch->searches[pair.place].useful_score);
    }
    return first.score + (is_forward(pair.aligned) && first.score < kMaxScore ? 1 : 0);
}

int Finisher::least_score(const Pair& pair, const PairSearch& search) const {
    const SearchOptions& options = context_.options;
    if (options.composition != CompositionMode::adjust_matrix) return search.min_score;
    const std::uint32_t length = pair.subject->length();
    const QueryStatistics* statistics = pair.strand.statistics;
    return std::max(statistics ? statistics->min_score(options.evalue, length, length) : 1,
                    options.min_score);
}

double Finisher::evalue_of(const CorrectedAlignment& found, const Pair& pair) const {
    const auto of = [&](double score) {
        return pair.strand.statistics->evalue(score, pair.subject->length());
    };
    const double evalue = of(found.effective_score);
    if (!context_.options.sums_alignments()) return evalue;
    return std::max(evalue, context_.best_evalue(of(found.alignment.score)));
}

// With a least identity, parts are judged too, and one may lose less to the correction than the whole does.
bool Finisher::may_reach(double evalue, const Pair& pair, const CorrectedAlignments& found) const {
    if (std::isinf(evalue) || pair.strand.statistics == nullptr || context_.options.filters.identity > 0)
        return true;
    return std::ranges::any_of(found.alignments, [&](const CorrectedAlignment& one) {
        return evalue_of(one, pair) <= std::max(evalue, kLeastEvalue);
    });
}

// Adds the alignment if it passes, or else those of its parts that do.
void Finisher::add_hsps(const Pair& pair, const PairSearch& search, const CorrectedAlignment& found,
                        std::vector<Hsp>& hsps) const {
    const SearchOptions& options = context_.options;
    const QueryStatistics* statistics = pair.strand.statistics;
    // False if it lacks the identity.
    const auto judge = [&](const CorrectedAlignment& one) {
        const int score = one.alignment.score / options.scoring.scale;
        const double evalue = statistics ? evalue_of(one, pair) : kNoStatistics;
        const bool fails = evalue > options.evalue || score < options.min_score;
        if (fails && options.filters.identity <= 0) return true;
        Hsp hsp = describe(one.alignment, pair.aligned, options);
        if (!has_identity(hsp, options.filters)) return false;
        if (fails || !has_cover(hsp, pair.aligned, options.filters)) return true;
        hsp.score = score;
        hsp.cut_by = one.alignment.cut_by / options.scoring.scale;
        hsp.evalue = evalue;
        // Under adjust_matrix BLAST takes the bits from the rounded score, and only E from the fractional
        // one.
        const double bit_basis =
            options.composition == CompositionMode::adjust_matrix ? one.alignment.score : one.effective_score;
        hsp.bits = statistics ? statistics->bits(bit_basis) : kNoStatistics;
        hsp.correction = one.correction;
        if (options.rounds.make_profiles()) hsp.firm_columns = firm_columns(one.alignment, search);
        hsps.push_back(std::move(hsp));
        return true;
    };
    if (judge(found) || !options.filters.judges_parts) return;
    offer_parts(found.alignment, search, {search.min_score, bridge_drop(pair.query, context_)},
                [&](Alignment part) {
                    return !passes_masks(part, search, search.min_score) ||
                           judge(corrector_.correct_part(std::move(part), found, search));
                });
}

FinishedSubject Finisher::make_hit(const SubjectCandidates& subject, std::vector<Hsp> hsps,
                                   bool capped) const {
    if (hsps.empty()) return {std::nullopt, capped};
    sort_hsps(hsps);
    if (context_.options.filters.best_of_subject) drop_covered(hsps, context_.options.mode);
    if (const std::uint64_t limit = subject.query->hsp_limit(); limit != 0 && hsps.size() > limit)
        hsps.resize(limit);
    const std::uint64_t number = subject.candidates.front().subject;
    const SubjectCatalog& catalog = context_.subjects.catalog();
    auto [title, taxa] = catalog.headers(number);
    return {Hit{context_.subjects.position_of(number), std::move(title),
                static_cast<std::uint32_t>(subject.letters.size()), std::move(hsps), capped, number,
                catalog.has_parsed_id(number), false, std::move(taxa)},
            capped};
}

std::uint64_t bytes_of(const QueryResult& result) {
    std::uint64_t bytes = sizeof result + bytes_of(result.query);
    for (const Hit& hit : result.hits) {
        bytes += hit.title.size();
        for (const Hsp& hsp : hit.hsps) bytes += bytes_of_hit(hsp.length());
    }
    return bytes;
}

}  // namespace strandline
