#include "search/composition/realign.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "align/masks.hpp"
#include "align/tally.hpp"
#include "search/composition/demote.hpp"
#include "search/composition/stretches.hpp"
#include "search/composition/xdrop.hpp"
#include "sequence/masking.hpp"

namespace strandline {
namespace {

// These are BLAST's.
constexpr SegOptions kSubjectSeg{10, 1.8, 2.1};
constexpr double kIdenticalBits = 1.74, kIdenticalShare = 0.95;

// Takes an alignment of a window, on the finer scale, to the whole pair.
Alignment placed(Alignment alignment, const Region& window) {
    alignment.score = (std::int64_t{alignment.score} + kAdjustedScale / 2) / kAdjustedScale;
    alignment.query = {alignment.query.begin + window.query.begin, alignment.query.end + window.query.begin};
    alignment.subject = {alignment.subject.begin + window.subject.begin,
                         alignment.subject.end + window.subject.begin};
    return alignment;
}

Interval relative_to(Interval window, Interval inside) {
    return {inside.begin - window.begin, inside.end - window.begin};
}

// An alignment that needs its correction to pass at all is dropped if a mask takes anything from it.
bool survives_masks(Alignment alignment, const PairSearch& pair, int least_score) {
    if (!pair.has_masks()) return true;
    alignment.score = static_cast<int>(tally(alignment, pair).score());
    return alignment.score <= 0 || passes_masks(alignment, pair, std::min(least_score, alignment.score));
}

GapCosts finer(GapCosts gaps) {
    return gaps == kNoGaps ? gaps : GapCosts{gaps.open * kAdjustedScale, gaps.extend * kAdjustedScale};
}

std::uint32_t shorter_side(const Alignment& alignment) {
    return std::min(alignment.query.size(), alignment.subject.size());
}

}  // namespace

// What the search of one window points to.
struct Realigner::Job {
    std::vector<Letter> subject;
    LettersInMemory source{{}};
    AdjustedMatrix adjusted;
    bool is_copy = false;  // The best uncorrected alignment shows one sequence to be a copy of the other.
};

Realigner::Realigner(const MatrixAdjuster& adjuster, double lambda, double drop_bits)
    : adjuster_(adjuster),
      identical_score_(kIdenticalBits * std::numbers::ln2 / lambda),
      max_drop_(drop_bits * std::numbers::ln2 / lambda * kAdjustedScale),
      least_part_(std::min(drop_bits, kProteinDrops.final) * std::numbers::ln2 / lambda * kAdjustedScale /
                  2) {}

std::vector<CorrectedAlignments> Realigner::align(const PairBatch& pairs, const Aligner& aligner,
                                                  const AlignResources& resources) const {
    const Windows all = find_windows(pairs.searches, aligner, resources);
    std::vector<CorrectedAlignments> results(pairs.searches.size());
    for (std::size_t i = 0; i < results.size(); ++i) results[i].capped = all.uncorrected[i].capped;
    const std::size_t at_once = std::clamp<std::size_t>(resources.memory / (8 * sizeof(Job)), 64, 1 << 14);
    for (std::span<const Window> left = all.windows; !left.empty();) {
        const std::span<const Window> some = left.first(std::min(at_once, left.size()));
        std::vector<CorrectedAlignments> found = realign(some, pairs, aligner, resources);
        for (std::size_t i = 0; i < some.size(); ++i) {
            CorrectedAlignments& result = results[some[i].pair];
            result.capped |= found[i].capped;
            std::ranges::move(found[i].alignments, std::back_inserter(result.alignments));
        }
        left = left.subspan(some.size());
    }
    return results;
}

std::vector<CorrectedAlignments> Realigner::realign(std::span<const Window> windows, const PairBatch& pairs,
                                                    const Aligner& aligner,
                                                    const AlignResources& resources) const {
    std::vector<std::unique_ptr<Job>> jobs(windows.size());
    std::vector<PairSearch> searches(windows.size());
    resources.pool.for_each_of_many(windows.size(), [&](std::size_t i) {
        jobs[i] = std::make_unique<Job>();
        searches[i] = prepare(*jobs[i], windows[i], pairs);
    });
    std::vector<PairAlignments> found = aligner.align(searches, resources);
    std::vector<CorrectedAlignments> results(windows.size());
    resources.pool.for_each_of_many(windows.size(), [&](std::size_t i) {
        const std::unique_ptr<Job> job = std::move(jobs[i]);
        results[i] = conclude(*job, searches[i], std::move(found[i]), windows[i], pairs);
    });
    return results;
}

// The search has an empty subject if there is no composition to go by.
PairSearch Realigner::prepare(Job& job, const Window& window, const PairBatch& pairs) const {
    const PairSearch& pair = pairs.searches[window.pair];
    const Region& region = window.region;
    const Alignment* best = window.best;
    job.subject = read_letters(*pair.subject, region.subject);
    bool stays_unmasked = false;
    if (best && best->subject.size() >= shortest_identical(pair)) {
        const Letters aligned = part_of(job.subject, relative_to(region.subject, best->subject));
        const Tally counts = tally(*best, pair.query.part(best->query), aligned, pair.gaps);
        const bool is_nearly_identical = counts.identities > kIdenticalShare * shorter_side(*best);
        stays_unmasked = is_nearly_identical && best->score >= identical_score_ * shorter_side(*best);
        job.is_copy = is_nearly_identical && is_copy(counts.identities, pair);
    }
    if (!stays_unmasked)
        for (const Interval part : seg(job.subject, kSubjectSeg))
            std::fill_n(job.subject.begin() + part.begin, part.size(), kAnyResidue);

    const Letters query = part_of(pair.query.letters(), region.query), subject = job.subject;
    const ResidueCounts query_counts(
        window.query_is_frame ? open_stretch(query, relative_to(region.query, best->query)) : query);
    const ResidueCounts subject_counts(window.subject_is_frame
                                           ? open_stretch(subject, relative_to(region.subject, best->subject))
                                           : subject);
    if (query_counts.total() > 0 && subject_counts.total() > 0) {
        job.adjusted =
            adjuster_.adjust({query_counts, region.query.size()}, {subject_counts, region.subject.size()});
        job.source = LettersInMemory(subject);
    }
    // Effective scores are fractional, so one just short of the lowest whole score may still pass.
    const int min_score =
        std::clamp(pairs.least_scores[window.pair] - 1, 1, std::numeric_limits<int>::max() / kAdjustedScale);
    return {{query, job.adjusted.matrix},
            &job.source,
            finer(pair.gaps),
            min_score * kAdjustedScale,
            pair.max_alignments};
}

CorrectedAlignments Realigner::conclude(const Job& job, const PairSearch& search, PairAlignments found,
                                        const Window& window, const PairBatch& pairs) const {
    const PairSearch& pair = pairs.searches[window.pair];
    const Correction correction =
        job.adjusted.only_rescaled ? Correction::rescaled : Correction::adjusted_matrix;
    CorrectedAlignments result{{}, found.capped};
    for (Alignment& fine : within_drop(std::move(found.alignments),
                                       {search.query, job.subject, search.gaps, max_drop_, least_part_})) {
        if (fine.score < search.min_score) break;
        const double score = static_cast<double>(fine.score) / kAdjustedScale;
        Alignment alignment = placed(std::move(fine), window.region);
        if (survives_masks(alignment, pair, pairs.least_scores[window.pair]))
            result.alignments.push_back({std::move(alignment), score, correction});
    }
    // The mask and the matrix can leave next to nothing of a repetitive protein, but its copy is a hit.
    const auto shows_copy = [&](const CorrectedAlignment& one) {
        return shorter_side(one.alignment) >= kCopyShare * shorter_side(*window.best);
    };
    if (job.is_copy && std::ranges::none_of(result.alignments, shows_copy) &&
        survives_masks(*window.best, pair, pairs.least_scores[window.pair])) {
        const Alignment& copy = *window.best;
        std::erase_if(result.alignments, [&](const CorrectedAlignment& one) {
            return copy.box().contains(one.alignment.box().middle());
        });
        result.alignments.push_back({copy, static_cast<double>(copy.score), Correction::none});
    }
    return result;
}

}  // namespace strandline
