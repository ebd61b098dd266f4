#include "scan/protein_seeds/text.hpp"

#include <algorithm>

#include "support/large_array.hpp"

namespace strandline::protein_seeds {
namespace {

// Keeps repeats from flooding a search. No seed starts at letters that are of only two groups, or that came
// shortly before in the segment. Two or more copies of a short unit, end to end, are masked.
class RepeatFlagger {
public:
    // Segments must come in the order of the text.
    void flag(Letter* text, const TextSegment& segment, const SeedRules& rules) {
        std::uint64_t word = 0, counts = 0;  // The last kWord groups; and how many of each, in four bits.
        for (std::uint32_t at = segment.begin; at < segment.end(); ++at) {
            const std::uint8_t group = rules.group_of(text[at], kNoQueryGroup);
            word = word << 4 | group;
            counts += std::uint64_t{1} << 4 * group;
            if (at + 1 - segment.begin < kWord) continue;
            word &= (std::uint64_t{1} << 4 * kWord) - 1;
            Seen& seen = seen_[word * 0x9e37'79b9'7f4a'7c15ULL >> 56];
            const bool is_repeated = seen.word == word && seen.at >= segment.begin;
            if (is_repeated || has_few_groups(counts)) text[at + 1 - kWord] |= kRepeatFlag;
            if (is_repeated && at - seen.at <= kLongestUnit && group != kNoQueryGroup)
                mask_tandem({text + segment.begin, segment.length}, at - segment.begin, at - seen.at, rules);
            seen = {word, at};
            counts -= std::uint64_t{1} << 4 * (word >> 4 * (kWord - 1));
        }
    }

private:
    static constexpr std::uint32_t kWord = 10, kLongestUnit = 25;

    struct Seen {
        std::uint64_t word = 0;
        std::uint32_t at = 0;
    };

    // The letter at `at` has the group of the one a period before.
    static void mask_tandem(std::span<Letter> segment, std::uint32_t at, std::uint32_t period,
                            const SeedRules& rules) {
        const auto repeats = [&](std::uint32_t place) {
            return place >= period && place < segment.size() &&
                   rules.group_of(segment[place], kNoQueryGroup) ==
                       rules.group_of(segment[place - period], kNoSubjectGroup);
        };
        Interval copy{at, at + 1};
        while (repeats(copy.begin - 1)) --copy.begin;
        while (repeats(copy.end)) ++copy.end;
        if (copy.size() < std::max(period, kWord)) return;
        for (std::uint32_t place = copy.begin - period; place < copy.end; ++place)
            segment[place] |= kMaskedFlag;
    }

    static bool has_few_groups(std::uint64_t counts) {
        counts |= counts >> 1;
        std::uint64_t present = (counts | counts >> 2) & 0x1111'1111'1111'1111ULL;
        present &= present - 1;
        return (present & (present - 1)) == 0;
    }

    std::array<Seen, 256> seen_{};
};

void write_segment(const QueryStrand& strand, Interval window, Letter* out) {
    std::ranges::copy(strand.profile.part(window).letters(), out);
    std::fill_n(out + window.size(), kSpacing, kSpacer);
    const auto first = std::ranges::upper_bound(strand.masked, window.begin, {}, &Interval::end);
    for (auto mask = first; mask != strand.masked.end() && mask->begin < window.end; ++mask)
        for (std::uint32_t i = std::max(mask->begin, window.begin); i < std::min(mask->end, window.end); ++i)
            out[i - window.begin] |= kMaskedFlag;
}

}  // namespace

void QueryText::add(std::uint32_t strand, Interval window, std::uint32_t family) {
    segments.push_back(
        {(segments.empty() ? 0 : segments.back().end()) + kSpacing, window.size(), family, strand});
    window_starts.push_back(window.begin);
    letters += window.size() - (window.begin > 0 ? kWindowing.warm_up : 0);
}

void QueryText::fill(const ScanJob& job, const SeedRules& rules, ThreadPool& pool) {
    bytes = make_large_array<Letter>(size());
    std::fill_n(bytes.get(), kSpacing, kSpacer);
    std::fill(bytes.get() + segments.back().end(), bytes.get() + size(), kSpacer);
    thresholds.resize(segments.size());
    const std::size_t parts = std::min<std::size_t>(segments.size(), std::size_t{8} * pool.size());
    pool.for_each(parts, [&](std::size_t part) {
        RepeatFlagger flagger;
        for (std::size_t i = segments.size() * part / parts; i < segments.size() * (part + 1) / parts; ++i) {
            const TextSegment& segment = segments[i];
            write_segment(job.strands[segment.source], {window_starts[i], window_starts[i] + segment.length},
                          &bytes[segment.begin]);
            flagger.flag(bytes.get(), segment, rules);
            thresholds[i] =
                job.listener->threshold(segment.source, 1, std::numeric_limits<std::uint32_t>::max());
        }
    });
}

SubjectLayout::SubjectLayout(const Chunk& chunk, std::uint32_t whole_pair_limit) {
    segments.reserve(chunk.segments);
    origins.reserve(chunk.segments);
    for (const SegmentRun& run : chunk.runs) {
        for (std::uint64_t subject = run.first_subject; subject < run.first_subject + run.count; ++subject) {
            const auto family = static_cast<std::uint32_t>(subject - chunk.subjects.begin);
            segments.push_back({0, run.window.size(),
                                run.subject_length <= whole_pair_limit ? family : kLongSequence,
                                static_cast<std::uint32_t>(origins.size())});
            origins.push_back({subject, run.frame});
        }
    }
    if (chunk.runs.front().frame != 0) std::ranges::sort(segments, {}, &TextSegment::family);
    std::uint32_t end = 0;
    for (TextSegment& segment : segments) {
        segment.begin = end + kSpacing;
        end = segment.end();
    }
}

ChunkShape seeded_chunk_shape(const ScanJob& job, std::uint64_t letters, std::uint64_t segments) {
    const bool translated = job.subject_code != nullptr;
    const std::uint32_t longest_whole = translated ? job.whole_pair_limit / 3 : job.whole_pair_limit;
    return {{std::max(kWindowing.length, longest_whole), kWindowing.warm_up},
            translated,
            job.whole_pair_limit,
            letters,
            segments};
}

Candidate candidate_of(SegmentPair pair, const QueryText& queries, const SubjectLayout& subjects) {
    const TextSegment &query = queries.segments[pair.query], &subject = subjects.segments[pair.subject];
    const SubjectLayout::Origin origin = subjects.origins[subject.source];
    return {origin.subject, query.source, origin.frame,
            query.is_whole() && subject.is_whole() ? pair.score : kUnknownScore};
}

}  // namespace strandline::protein_seeds
