#include "search/finisher.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "search/hsp.hpp"
#include "search/subject_frame.hpp"

namespace strandline {
namespace {

constexpr double kNoStatistics = std::numeric_limits<double>::quiet_NaN();

// Whether the alignments that are reported are simply the first that are found. The aligner's order of ties
// is the report's only on forward strands, and where no two scores round to one.
bool keeps_raw_order(const SearchOptions& options, const AlignedPair& pair) {
    const Filters& filters = options.filters;
    return options.composition == CompositionMode::none && filters.identity <= 0 &&
           filters.query_cover <= 0 && filters.subject_cover <= 0 && options.scoring.scale == 1 &&
           pair.query_side.frame >= 0 && pair.subject_side.frame >= 0;
}

}  // namespace

Finisher::Finisher(const Query& query, const SearchSetting& setting, const Scanner& scanner, ThreadPool& pool)
    : query_(query),
      setting_(setting),
      scanner_(scanner),
      pool_(pool),
      max_hsps_(hsp_limit(setting.options)),
      has_threshold_(has_threshold(setting.options)) {
    const SearchOptions& options = setting.options;
    if (options.composition == CompositionMode::none) return;
    for (const Strand& strand : query.strands())
        correctors_.emplace_back(options.composition, options.scoring, query.profile(strand).letters);
}

std::optional<Rank> Finisher::best_case(std::span<const Candidate> candidates) const {
    const std::uint64_t subject = candidates.front().subject;
    const std::uint32_t length = setting_.source.letters_of(subject).size();
    double evalue = std::numeric_limits<double>::infinity();
    int score = 0;
    for (const Candidate& candidate : candidates) {
        const Strand& strand = query_.strands()[candidate.strand];
        score = std::max(score, candidate.score);
        if (candidate.score == kUnknownScore || !strand.statistics) {
            evalue = 0;
            continue;
        }
        evalue = std::min(evalue, strand.statistics->evalue(
                                      candidate.score, setting_.aligned_length(length, candidate.frame)));
    }
    if (evalue > setting_.candidate_evalue) return std::nullopt;
    if (setting_.options.composition == CompositionMode::adjust_matrix) return Rank{0, kUnknownScore, 0};
    return Rank{evalue, score / setting_.options.scoring.scale, setting_.source.input_position(subject)};
}

FinishedSubject Finisher::finish(std::span<const Candidate> candidates) const {
    const auto pairs =
        stretches(candidates, [](const Candidate& one) { return std::pair(one.strand, one.frame); });
    std::vector<Alignments> found(pairs.size());
    pool_.for_each(pairs.size(), [&](std::size_t i) { found[i] = align(pairs[i]); });

    FinishedSubject finished;
    std::vector<Hsp> hsps;
    for (Alignments& some : found) {
        finished.capped |= some.capped;
        std::ranges::move(some.hsps, std::back_inserter(hsps));
    }
    if (hsps.empty()) return finished;
    sort_hsps(hsps);
    if (max_hsps_ != 0 && hsps.size() > max_hsps_) hsps.resize(max_hsps_);
    const SubjectSource& source = setting_.source;
    const std::uint64_t subject = candidates.front().subject;
    finished.hit =
        Hit{source.input_position(subject), source.title(subject),
            static_cast<std::uint32_t>(source.letters_of(subject).size()), std::move(hsps), finished.capped};
    return finished;
}

// The alignments of one strand with one frame.
Finisher::Alignments Finisher::align(std::span<const Candidate> candidates) const {
    const SearchOptions& options = setting_.options;
    const Candidate& first = candidates.front();
    const Strand& strand = query_.strands()[first.strand];
    const Range letters = setting_.source.letters_of(first.subject);
    const SubjectFrame subject(setting_.source, letters,
                               setting_.subject_code ? &*setting_.subject_code : nullptr, first.frame);
    const AlignedPair aligned{query_.profile(strand),
                              subject,
                              {strand.frame, static_cast<std::uint32_t>(query_.sequence().letters.size())},
                              {first.frame, static_cast<std::uint32_t>(letters.size())}};

    PairSearch pair{aligned.query, &subject, options.scoring.gaps};
    pair.min_score = query_.threshold(strand, setting_.candidate_evalue, subject.length(), subject.length());
    if (!has_threshold_ || (setting_.scan_is_exact && keeps_raw_order(options, aligned)))
        pair.max_alignments = max_hsps_;
    pair.pool = &pool_;
    std::vector<Region> regions;
    if (first.region == Region{}) {
        if (first.score < pair.min_score) return {};
        pair.best_score = first.score;
    } else {
        regions.reserve(candidates.size());
        for (const Candidate& candidate : candidates) regions.push_back(candidate.region);
        pair.regions = regions;
    }
    if (!strand.masked.empty() || options.masks.lowercase) {
        const int needed = std::max(
            query_.threshold(strand, options.evalue, subject.length(), subject.length()), options.min_score);
        // An alignment that needs its correction to pass at all is dropped if a mask takes anything from it.
        pair.accept = [&, needed](const Alignment& alignment) {
            std::vector<Interval> lowercase;
            if (options.masks.lowercase) lowercase = subject.lowercase(alignment.subject);
            if (strand.masked.empty() && lowercase.empty()) return true;
            return masked_score(alignment, aligned, options.scoring.gaps, {strand.masked, lowercase}) >=
                   std::min(needed, alignment.score);
        };
    }

    // Without a threshold, looking past rejected alignments would visit every pair of equal letters.
    const auto accept_later = has_threshold_ ? nullptr : std::exchange(pair.accept, nullptr);

    const CorrectedAlignments corrected = correct(first.strand, pair);
    Alignments found{{}, corrected.capped};
    for (const auto& [alignment, effective_score, correction] : corrected.alignments) {
        if (accept_later && !accept_later(alignment)) continue;
        const int score = alignment.score / options.scoring.scale;
        const double evalue =
            strand.statistics ? strand.statistics->evalue(effective_score, subject.length()) : kNoStatistics;
        if (evalue > options.evalue || score < options.min_score) continue;
        Hsp hsp = describe(alignment, aligned, options.mode);
        hsp.score = score;
        hsp.evalue = evalue;
        // In mode 2 BLAST takes the bits from the rounded score, and only E from the fractional one.
        const double bit_basis =
            options.composition == CompositionMode::adjust_matrix ? alignment.score : effective_score;
        hsp.bits = strand.statistics ? strand.statistics->bits(bit_basis) : kNoStatistics;
        hsp.correction = correction;
        if (passes(hsp, aligned, options.filters)) found.hsps.push_back(std::move(hsp));
    }
    return found;
}

CorrectedAlignments Finisher::correct(std::size_t strand, const PairSearch& pair) const {
    if (!correctors_.empty()) {
        const auto& statistics = query_.strands()[strand].statistics;
        const std::uint32_t length = pair.subject->length();
        const SearchOptions& options = setting_.options;
        int least = statistics ? statistics->min_score(options.evalue, length, length) : 1;
        // Mode 1 keeps the raw score, which is what --min-score judges.
        if (options.composition == CompositionMode::adjust_matrix) least = std::max(least, options.min_score);
        // Effective scores are fractional, so one just short of the lowest whole score may still pass.
        return correctors_[strand].align(pair, least - 1);
    }
    PairAlignments exact = scanner_.align(pair);
    CorrectedAlignments uncorrected{{}, exact.capped};
    for (Alignment& alignment : exact.alignments) {
        const double score = alignment.score;
        uncorrected.alignments.push_back({std::move(alignment), score, Correction::none});
    }
    return uncorrected;
}

}  // namespace strandline
