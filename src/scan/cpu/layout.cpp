#include "scan/cpu/layout.hpp"

#include <algorithm>
#include <map>

namespace strandline::cpu {
namespace {

constexpr std::uint32_t kLongestWindow = 8192;
// With more letters than this, a side fills the lanes whatever its windows.
constexpr std::uint64_t kPlentyOfLetters = std::uint64_t{8} * kMaxLanes * kLongestWindow;
// A multiple of every lane count and of six frames.
constexpr std::uint64_t kSegmentUnit = 6 * kMaxLanes;

// A group of lanes runs as long as its longest segment, so a chunk needs many groups to sort mixed lengths.
constexpr std::uint64_t kUnitsOfMixedLengths = 32;

// How many sequences there are of each length, longest first.
using Lengths = std::map<std::uint32_t, std::uint64_t, std::greater<>>;

static_assert(kWarmUpUnit % kTileSide == 0);

// The letters that a scan steps over, padding included, if `lanes` windows run side by side.
std::uint64_t padded_letters(const Lengths& lengths, Windowing windowing, unsigned lanes) {
    Lengths windows;
    for (const auto& [length, count] : lengths) {
        const std::uint32_t step = windowing.length - windowing.warm_up;
        const std::uint32_t full = std::max(window_count(length, windowing), 1U) - 1;
        windows[windowing.length] += full * count;
        windows[length - full * step] += count;
    }
    const auto groups = [&](std::uint64_t count) { return (count + lanes - 1) / lanes; };
    std::uint64_t placed = 0, letters = 0;
    for (const auto& [length, count] : windows) {
        letters += (groups(placed + count) - groups(placed)) * lanes * length;
        placed += count;
    }
    return letters;
}

struct LanePlan {
    Windowing windowing;
    double letters;
};

LanePlan best_for_lanes(const Lengths& lengths, std::uint32_t warm_up, unsigned lanes) {
    LanePlan best{{}, std::numeric_limits<double>::infinity()};
    for (std::uint32_t length = kLongestWindow; length > 2 * warm_up; length -= length / 16) {
        const double letters = padded_letters(lengths, {length, warm_up}, lanes);
        if (letters < 0.98 * best.letters) best = {{length, warm_up}, letters};
    }
    return best;
}

Lengths subject_lengths(const ScanJob& job) {
    Lengths lengths;
    job.subjects.for_each_run([&](const LengthRun& run) {
        if (job.subject_code)
            lengths[run.length / 3] += (job.only_frame != 0 ? 1 : kFrames.size()) * run.count;
        else
            lengths[run.length] += run.count;
    });
    return lengths;
}

void fit_to_few_subjects(const ScanJob& job, unsigned lanes, Layout& layout) {
    const Windowing rows = layout.query_windowing;
    const Lengths subjects = subject_lengths(job);
    Lengths queries;
    for (const QueryStrand& strand : job.strands) ++queries[strand.profile.length()];
    const LanePlan subject_lanes = best_for_lanes(subjects, rows.warm_up, lanes),
                   query_lanes = best_for_lanes(queries, rows.warm_up, lanes);
    layout.queries_in_lanes = query_lanes.letters * padded_letters(subjects, rows, 1) <
                              0.9 * subject_lanes.letters * padded_letters(queries, rows, 1);
    if (layout.queries_in_lanes)
        layout.query_windowing = query_lanes.windowing;
    else
        layout.chunk_shape.windowing = subject_lanes.windowing;
}

// A profile in the rows needs a look-up for every cell, and one in a lane none. But the lanes must be filled.
void put_profiles_in_lanes_if_faster(const ScanJob& job, unsigned lanes, Layout& layout) {
    constexpr double kCostOfLookUps = 1.5;
    std::uint64_t letters = 0;
    for (const QueryStrand& strand : job.strands) letters += strand.profile.length();
    const std::uint32_t warm_up = layout.query_windowing.warm_up;
    const Windowing windowing{static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
                                  letters / lanes, 2 * warm_up + kTileSide, kLongestWindow)),
                              warm_up};
    std::uint64_t columns = 0, longest = 0;
    for (const QueryStrand& strand : job.strands)
        for (const Interval window : windows_of(strand.profile.length(), windowing)) {
            columns += window.size() + kRefillColumns / 2;
            longest = std::max<std::uint64_t>(longest, window.size());
        }
    if (std::max(columns, longest * lanes) > kCostOfLookUps * letters) return;
    layout.queries_in_lanes = true;
    layout.query_windowing = windowing;
}

}  // namespace

Layout choose_layout(const ScanJob& job, unsigned lanes) {
    const Windowing windowing{kLongestWindow, warm_up_for(job.scoring->matrix.alphabet, kLongestWindow)};
    const std::uint64_t letters = job.subjects.totals().letters;
    const bool translated = job.subject_code != nullptr;
    // Short subjects come in greater numbers. The planner may pass the limit by one subject's frames,
    // which must not open another group of lanes.
    const std::uint64_t units =
        job.subjects.catalog().is_sorted()
            ? std::clamp<std::uint64_t>(1024 * job.subjects.totals().count / (letters + 1), 1, 8)
            : kUnitsOfMixedLengths;
    const std::uint64_t segments = units * kSegmentUnit - (translated ? kFrames.size() : 1);
    Layout layout{false,
                  windowing,
                  {windowing, translated, job.whole_pair_limit, kPlentyOfLetters, segments, job.only_frame}};
    if (letters < kPlentyOfLetters) {
        fit_to_few_subjects(job, lanes, layout);
        layout.chunk_shape.segments =
            std::max<std::uint64_t>(units, 16) * kSegmentUnit - (translated ? kFrames.size() : 1);
    } else if (job.scoring->matrix.alphabet == Alphabet::protein && !translated) {
        // The few giants among proteins would keep their neighbours' lanes waiting.
        layout.chunk_shape.windowing.length /= 2;
    }
    if (job.is_by_position() && !layout.queries_in_lanes) put_profiles_in_lanes_if_faster(job, lanes, layout);
    return layout;
}

QuerySegments::QuerySegments(std::span<const QueryStrand> strands, Windowing windowing) {
    for (std::size_t strand = 0; strand < strands.size(); ++strand) {
        const Profile& query = strands[strand].profile;
        const bool is_by_position = query.matrix() == nullptr;
        if (is_by_position)
            std::ranges::transform(query.distinct_rows(), scores_.emplace_back(query.length()).begin(),
                                   in_bytes);
        for (const Interval window : windows_of(query.length(), windowing))
            segments_.push_back({query.letters().subspan(window.begin, window.size()), strand, query.length(),
                                 window.begin, window.begin > 0 ? windowing.warm_up : 0, 0,
                                 window.size() == query.length(),
                                 is_by_position ? &scores_.back()[window.begin] : nullptr});
    }
    std::ranges::stable_sort(segments_, std::greater{}, [](const Segment& s) { return s.letters.size(); });
}

ChunkSegments::ChunkSegments(const ChunkSource& source, const Chunk& chunk, std::uint32_t warm_up,
                             const GeneticCode* code)
    : chunk_(chunk), stored_(read_chunk(source, chunk)) {
    if (code) translated_.resize(chunk.residues + chunk.segments * warm_up);
    Letter* free = translated_.data();
    segments_.reserve(chunk.segments);
    for (const SegmentRun& run : chunk.runs) {
        const Interval read = code ? bases_of(run.window, run.subject_length, run.frame) : run.window;
        const std::uint32_t length = length_in(run.frame, run.subject_length);
        for (std::uint64_t i = 0; i < run.count; ++i) {
            Letters letters =
                Letters(stored_).subspan(run.first_letter + i * run.subject_length + read.begin, read.size());
            if (code) {
                code->translate(letters, run.frame < 0 ? -1 : 1, free);
                letters = {free, run.window.size()};
                free += letters.size();
            }
            segments_.push_back({letters, run.first_subject + i, run.subject_length, run.window.begin,
                                 run.window.begin > 0 ? warm_up : 0, static_cast<std::int8_t>(run.frame),
                                 run.window.size() == length});
        }
    }
}

}  // namespace strandline::cpu
