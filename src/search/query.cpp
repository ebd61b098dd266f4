#include "search/query.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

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

Query::Query(Sequence sequence, const SearchContext& context)
    : context_(&context),
      statistics_(context.matrix_statistics ? &*context.matrix_statistics : nullptr),
      sequence_(std::move(sequence)) {
    const SearchOptions& options = context.options;
    const auto wanted = [&](int frame) {
        return options.strands != (frame > 0 ? Strands::minus : Strands::plus);
    };
    if (context.query_code) {
        for (const int frame : kFrames)
            if (wanted(frame) && frame_length(sequence_.letters.size(), frame) > 0)
                add_strand(frame, context.query_code->translate(sequence_.letters, frame));
    } else if (sequence_.letters.empty()) {
        return;
    } else if (options.mode != SearchMode::blastn) {
        add_strand(0, {});
    } else {
        if (wanted(1)) add_strand(1, {});
        if (!wanted(-1)) return;
        std::vector<Letter> reverse = sequence_.letters;
        reverse_complement(reverse);
        add_strand(-1, std::move(reverse));
    }
}

void Query::add_strand(int frame, std::vector<Letter> letters) {
    Strand strand{frame, std::move(letters)};
    strand.masked = mask_of(strand);
    if (statistics_ != nullptr)
        strand.statistics.emplace(*statistics_, profile(strand).length(), context_->space);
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
    if (!is_dna && masks.seg) mask = seg(profile(strand).letters(), *masks.seg);
    if (!masks.lowercase) return mask;
    const auto lowercase =
        in_frame(sequence_.lowercase, length, strand.frame, context_->query_code.has_value());
    mask.insert(mask.end(), lowercase.begin(), lowercase.end());
    return merged(std::move(mask));
}

// With no threshold at all, every chance match of one letter would be a further alignment.
std::uint64_t Query::hsp_limit() const {
    const std::uint64_t asked = context_->options.max_hsps;
    return asked != 0 || has_threshold() ? asked : 1;
}

Profile Query::profile(const Strand& strand) const {
    return {strand.own_letters.empty() ? sequence_.letters : strand.own_letters,
            context_->options.scoring.matrix, statistics_};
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
    return strand.statistics ? std::max(least, strand.statistics->min_score(evalue, shortest, longest))
                             : least;
}

bool Query::too_short() const {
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
