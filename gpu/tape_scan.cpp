#include "gpu/tape_scan.hpp"

#include <algorithm>

namespace strandline::gpu {
namespace {

// Any lower cost keeps the bound a bound. The scan watches only gap states, and loses up to one decay in
// precision: to tell a hit from nothing, it needs first + decay < threshold.
BoundCosts costs_for(const BoundScoring& scoring, int lowest_threshold) {
    const int room = std::min(scoring.reduced(lowest_threshold) - 1, 2 * kMaxBoundScore);
    const int decay =
        std::min({scoring.gaps.first(), 2 * scoring.gaps.extend, std::max(8, scoring.best), room / 2});
    return {scoring.divisor, std::min(scoring.gaps.first(), room - decay), decay};
}

ScanPart everything(const Tape& tape, const Chunk& chunk) {
    const std::uint64_t per_job = segments_per_job(tape.shape.pairing);
    return {{0, (chunk.segments + per_job - 1) / per_job * tape.bands.size()},
            {0, static_cast<std::uint32_t>(tape.strips.size())}};
}

// Cuts the jobs into about `count` parts or, if there is only one job, the strips.
std::vector<ScanPart> split(const ScanPart& whole, std::uint64_t count, const Tape& tape) {
    std::vector<ScanPart> parts;
    if (const std::uint64_t jobs = whole.jobs.size(); jobs > 1) {
        count = std::min(count, jobs);
        for (std::uint64_t i = 0; i < count; ++i)
            parts.push_back({{whole.jobs.begin + jobs * i / count, whole.jobs.begin + jobs * (i + 1) / count},
                             whole.strips});
        return parts;
    }
    const Band band = tape.bands[whole.jobs.begin % tape.bands.size()];
    const std::uint32_t begin = std::max(whole.strips.begin, band.first_tile * kLanes * 2);
    const std::uint64_t strips = std::min(whole.strips.end, band.end_tile * kLanes * 2) - begin;
    if (strips <= 1) throw std::logic_error("the candidate pool cannot hold the flags of one strip");
    count = std::min(count, strips);
    const auto border = [&](std::uint64_t i) {
        return static_cast<std::uint32_t>(begin + strips * i / count);
    };
    for (std::uint64_t i = 0; i < count; ++i) parts.push_back({whole.jobs, {border(i), border(i + 1)}});
    return parts;
}

}  // namespace

void TapeScan::load_tape_async() {
    const Stream& stream = pipe_.stream;
    upload_async(tape_.rows, buffers_.rows, stream);
    if (pass_.job.is_by_position()) {
        upload_async(tape_.scores, buffers_.bound_scores, stream);
        table_ = {buffers_.bound_scores.data(), 1, tape_.places()};
    } else {
        upload_async({scoring_.scores.front().data(), sizeof scoring_.scores}, buffers_.bound_scores, stream);
        upload_async(tape_.letters, buffers_.query_letters, stream);
        upload_async(pass_.job.scoring->matrix.rows, buffers_.matrix, stream);
        table_ = {buffers_.bound_scores.data(), kMaxLetters, 1};
    }
    upload_async(tape_.strips, buffers_.strips, stream);
    upload_async(tape_.bands, buffers_.bands, stream);
    upload_async(tape_.strands, buffers_.strands, stream);
    // It waits for other pipes' scans, and a large copy behind it would hold up the aligner's copies too.
    build_profile_async({tape_.shape, tape_.tiles(), tape_.padding + 1, buffers_.rows.data(), table_,
                         buffers_.profile.data()},
                        pipe_.device.dpx, stream.get());
    tape_view_ = {.shape = tape_.shape,
                  .profile = buffers_.profile.data(),
                  .strips = buffers_.strips.data(),
                  .bands = buffers_.bands.data(),
                  .band_count = static_cast<std::uint32_t>(tape_.bands.size()),
                  .strands = buffers_.strands.data(),
                  .letters = buffers_.query_letters.data(),
                  .thresholds = buffers_.thresholds.data()};
}

void TapeScan::prepare_async(const Chunk& chunk, const ChunkLayout& layout) {
    if (tape_view_.profile == nullptr) load_tape_async();
    std::vector<int> thresholds(tape_.strands.size());
    for (std::uint32_t i = 0; i < thresholds.size(); ++i)
        thresholds[i] = pass_.job.listener->threshold(tape_.first_strand + i, chunk.shortest_subject,
                                                      chunk.longest_subject);
    upload_async(thresholds, buffers_.thresholds, pipe_.stream);
    costs_ = costs_for(scoring_, std::ranges::min(thresholds));

    if (layout.quad_pairs > buffers_.quads.size())
        throw std::logic_error("a chunk has more segments than its buffer holds");
    upload_async(layout.groups, buffers_.groups, pipe_.stream);
    chunk_view_ = {.stored = {},
                   .groups = buffers_.groups.data(),
                   .group_count = static_cast<std::uint32_t>(layout.groups.size()),
                   .quads = buffers_.quads.data(),
                   .shapes = buffers_.shapes.data(),
                   .padding = tape_.padding,
                   .warm_up = pass_.chunks.shape().windowing.warm_up,
                   .whole_length = pass_.chunks.shape().whole_length};
}

void TapeScan::launch_async(const Chunk& chunk, const ChunkLetters& letters) {
    chunk_view_.stored = letters;
    arrange_async(chunk_view_, pipe_.stream.get());
    launch_part_async(chunk, everything(tape_, chunk));
}

std::uint64_t TapeScan::collect(const Chunk& chunk) { return collect_part(chunk, everything(tape_, chunk)); }

// Each job of the scan has a block of its own, since the aligner's blocks can start only where one has ended.
// Where the borders of a full device do not fit, fewer blocks share the jobs.
void TapeScan::launch_part_async(const Chunk& chunk, const ScanPart& part) {
    const Stream& stream = pipe_.stream;
    const auto blocks_that_fit = [&](int per_processor, std::size_t cells_each) {
        const std::size_t fit = buffers_.borders.size() / std::max<std::size_t>(cells_each, 1);
        return std::min<std::size_t>(per_processor * pipe_.device.processors, fit);
    };
    clear_async(std::span(buffers_.pool.counters, 1), stream);
    clear_async(buffers_.border_locks, stream);

    const bool hands_on = tape_.tiles() > tape_.bands.size();
    const Borders scan_borders{buffers_.borders.data(),
                               hands_on ? scan_border_stride(chunk.runs.front().window.size()) : 0};
    const std::uint32_t at_once = blocks_that_fit(kScanBlocksPerProcessor, scan_borders.stride);
    const bool fills_device = at_once == blocks_that_fit(kScanBlocksPerProcessor, 0);
    scan_async({chunk_view_, tape_view_, buffers_.pool, scan_borders, buffers_.border_locks.data(), at_once,
                part, costs_},
               pipe_.device.dpx,
               fills_device ? part.jobs.size() : std::min<std::uint64_t>(at_once, part.jobs.size()),
               stream.get());

    // A border runs along the rows of the rescoring, which for scores by position are the subject.
    const std::uint32_t longest_subject = std::min(chunk.longest_subject, chunk_view_.whole_length);
    const Borders pair_borders{buffers_.borders.data(),
                               pass_.job.is_by_position() ? longest_subject : tape_.longest_whole};

    rescore_async(
        {chunk_view_, tape_view_, buffers_.pool, pair_borders,
         pass_.job.is_by_position() ? nullptr : buffers_.matrix.data(), table_, pass_.job.scoring->gaps},
        blocks_that_fit(kRescoreBlocksPerProcessor, kRescoreWarpsPerBlock * pair_borders.stride),
        stream.get());
    pipe_.end_launches_async(buffers_.pool.counters);
}

// Waits for the launch of `part`. If its flags overflowed the pool, it is done again in smaller parts.
std::uint64_t TapeScan::collect_part(const Chunk& chunk, const ScanPart& part) {
    const auto counters = pipe_.wait_for_counters<Counters>();
    if (counters.flags <= buffers_.pool.capacity) {
        deliver(chunk, counters);
        return 0;
    }
    std::uint64_t overflows = 1;
    for (const ScanPart& smaller : split(part, 2 * counters.flags / buffers_.pool.capacity, tape_)) {
        pipe_.start_launches_async();
        launch_part_async(chunk, smaller);
        overflows += collect_part(chunk, smaller);
    }
    return overflows;
}

void TapeScan::deliver(const Chunk& chunk, const Counters& counters) const {
    pass_.job.listener->advance(0, counters.rescored_cells);
    if (counters.found == 0) return;
    std::vector<Found> found(counters.found);
    download(buffers_.pool.found, std::span(found), pipe_.stream);
    std::vector<Candidate> candidates(found.size());
    std::ranges::transform(found, candidates.begin(), [&](const Found& one) {
        return Candidate{chunk.subjects.begin + one.subject, tape_.first_strand + one.strand, one.frame,
                         one.score, one.region};
    });
    pass_.job.listener->add(candidates);
}

}  // namespace strandline::gpu
