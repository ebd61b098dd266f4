#include "search/query.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "scan/scanner.hpp"
#include "search/near_best.hpp"
#include "search/sites.hpp"

namespace strandline {

std::vector<Interval> in_frame(std::vector<Interval> intervals, std::uint32_t length, int frame,
                               bool translated) {
    if (frame < 0) {
        std::ranges::reverse(intervals);
        for (Interval& interval : intervals) interval = {length - interval.end, length - interval.begin};
    }
    if (!translated) return intervals;
    const std::uint32_t skipped = std::abs(frame) - 1, codons = frame_length(length, frame);
    for (Interval& interval : intervals) {
        const std::uint32_t end = interval.end > skipped ? (interval.end - skipped - 1) / 3 + 1 : 0;
        interval = {std::min((std::max(interval.begin, skipped) - skipped) / 3, codons),
                    std::min(end, codons)};
    }
    std::erase_if(intervals, [](Interval interval) { return interval.empty(); });
    return merged(std::move(intervals));
}

void StatisticsByLength::add_query(std::uint32_t length) {
    if (!context_.matrix_statistics) return;
    const auto add = [&](std::uint32_t letters) {
        if (letters > 0)
            by_length_.try_emplace(letters, *context_.matrix_statistics, letters, context_.space);
    };
    if (!context_.query_code) return add(length);
    add(frame_length(length, 1));
    add(frame_length(length, 3));
}

const QueryStatistics* StatisticsByLength::of(std::uint32_t strand_length) const {
    return context_.matrix_statistics ? &by_length_.at(strand_length) : nullptr;
}

unsigned directions_of_query(const SearchOptions& options) {
    const bool is_dna = options.mode == SearchMode::blastn || translates_query(options.mode);
    return is_dna && options.strands == Strands::both ? 2 : 1;
}

Query::Query(Sequence sequence, const SearchContext& context, const StatisticsByLength& statistics)
    : context_(&context),
      statistics_(context.matrix_statistics ? &*context.matrix_statistics : nullptr),
      sequence_(std::move(sequence)) {
    const SearchOptions& options = context.options;
    const Letters letters = sequence_.letters;
    const auto wanted = [&](int frame) {
        return options.strands != (frame > 0 ? Strands::minus : Strands::plus);
    };
    if (letters.empty()) return;
    if (options.max_mismatches) site_evalues_ = site_evalues(sequence_, context);
    if (options.has_profiles) {
        ProfileModel model = build_profile(sequence_, options.scoring);
        by_position_ = std::make_unique<ByPosition>(ByPosition{std::move(model.scores), PathSum(model)});
    }
    strands_.reserve(directions_of_query(options) * (context.query_code ? 3 : 1));
    if (context.query_code) {
        own_letters_.resize(directions_of_query(options) * letters.size());
        Letter* next = own_letters_.data();
        for (const int frame : kFrames) {
            const std::uint32_t length = frame_length(letters.size(), frame);
            if (!wanted(frame) || length == 0) continue;
            context.query_code->translate(letters, frame, next);
            add_strand(frame, {next, length}, statistics);
            next += length;
        }
    } else if (options.mode != SearchMode::blastn) {
        add_strand(0, letters, statistics);
    } else {
        if (wanted(1)) add_strand(1, letters, statistics);
        if (!wanted(-1)) return;
        own_letters_ = sequence_.letters;
        reverse_complement(own_letters_);
        add_strand(-1, own_letters_, statistics);
    }
}

void Query::add_strand(int frame, Letters letters, const StatisticsByLength& statistics) {
    Strand strand{frame, letters, {}, statistics.of(letters.size())};
    strand.masked = mask_of(strand);
    strands_.push_back(std::move(strand));
}

std::vector<Interval> Query::mask_of(const Strand& strand) const {
    const MaskOptions& masks = context_->options.masks;
    const std::uint32_t length = sequence_.letters.size();
    const bool is_dna = context_->options.mode == SearchMode::blastn;
    if (is_dna && !strands_.empty()) return in_frame(strands_.front().masked, length, strand.frame, false);

    std::vector<Interval> mask;
    if (is_dna && masks.dust)
        mask = in_frame(dust(sequence_.letters, *masks.dust), length, strand.frame, false);
    if (!is_dna && masks.seg) mask = seg(strand.letters, *masks.seg);
    if (!masks.lowercase) return mask;
    const auto lowercase =
        in_frame(sequence_.lowercase, length, strand.frame, context_->query_code.has_value());
    mask.insert(mask.end(), lowercase.begin(), lowercase.end());
    return merged(std::move(mask));
}

// With no threshold at all, every chance match of one letter would be a further alignment.
std::uint64_t Query::hsp_limit() const {
    const std::uint64_t asked = context_->options.winnows() ? 0 : context_->options.max_hsps;
    return asked != 0 || has_threshold() ? asked : 1;
}

int Query::threshold(const Strand& strand, double evalue, std::uint32_t shortest,
                     std::uint32_t longest) const {
    const SearchOptions& options = context_->options;
    // adjust_matrix can raise a score, so there --min-score waits for the result. If nothing else limits the
    // pool, half of it does.
    int asked = options.min_score;
    if (options.composition == CompositionMode::adjust_matrix) asked = std::isinf(evalue) ? asked / 2 : 0;
    asked = std::max(asked, 1);
    const int least =
        std::min<std::int64_t>(std::int64_t{asked} * options.scoring.scale, std::numeric_limits<int>::max());
    if (strand.statistics == nullptr) return least;
    return std::max(least, context_->least_scores.of(*strand.statistics, evalue, shortest, longest));
}

std::optional<double> Query::within() const {
    return within_for(context_->options, sequence_.letters.size());
}

// All strands have the same bits for a score.
double Query::most_merit(int score) const {
    const SearchOptions& options = context_->options;
    if (score == kUnknownScore || options.composition == CompositionMode::adjust_matrix ||
        options.sums_alignments())
        return std::numeric_limits<double>::infinity();
    const QueryStatistics* statistics = strands_.front().statistics;
    return statistics ? statistics->bits(score) : static_cast<double>(score) / options.scoring.scale;
}

int Query::least_score_for(double merit) const {
    int too_low = 0;
    for (int step = 1 << 30; step > 0; step /= 2)
        if (most_merit(too_low + step) < merit) too_low += step;
    return too_low + 1;
}

bool Query::too_short() const {
    if (context_->options.max_mismatches) return false;
    return std::ranges::none_of(strands_, [&](const Strand& strand) {
        const Profile rows = profile(strand);
        const int needed = threshold(strand, context_->options.evalue, rows.length(), rows.length());
        std::int64_t perfect = 0;
        for (std::size_t i = 0; i < rows.length() && perfect < needed; ++i)
            perfect += std::ranges::max(rows.row(i));
        return perfect >= needed;
    });
}

}  // namespace strandline
