#include "gpu/pipe.hpp"

#include <algorithm>

#include "gpu/chunk_layout.hpp"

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

Pipe::Pipe(Device& device, const MemoryPlan& plan, const ChunkSource& source, ThreadPool& pool)
    : device_(device),
      source_(source),
      memory_(allocate_on_device(PipeBuffers(plan, nullptr).bytes)),
      buffers_(plan, memory_.get()),
      pinned_counters_(allocate_pinned(sizeof(Counters))),
      counters_(*reinterpret_cast<const Counters*>(pinned_counters_.get())),
      feeder_(source, pool, device, buffers_.packed) {}

PipeTotals Pipe::run(const Pass& pass) {
    check(cudaSetDevice(device_.index), "use the GPU");
    const auto fetch = [&]() -> std::optional<std::pair<std::size_t, Chunk>> {
        const std::optional<std::size_t> index = pass.queue.take(device_);
        if (!index) return std::nullopt;
        Chunk chunk = pass.chunks.plan(*index);
        feeder_.send_async(chunk);
        return std::pair(*index, std::move(chunk));
    };
    PipeTotals totals;
    auto next = fetch();
    if (next) load_tape_async(pass);
    while (next) {
        const auto [index, chunk] = std::move(*next);
        load_thresholds_async(pass, chunk);
        load_chunk_async(pass, chunk);
        const ScanPart part = everything(pass.tape, chunk);
        launch_async(pass, chunk, part);
        next = fetch();
        collect(pass, chunk, part, totals);
        pass.job.listener->advance(pass.tape.counted_rows * chunk.residues, 0);
        const Range complete = pass.queue.finish(index);
        if (pass.is_last && complete.size() > 0) pass.job.listener->complete(complete);
    }
    totals.feed = feeder_.drain();
    return totals;
}

void Pipe::load_tape_async(const Pass& pass) {
    const Tape& tape = pass.tape;
    upload_async(tape.rows, buffers_.rows, stream_);
    upload_async({pass.scoring.scores.front().data(), sizeof pass.scoring.scores}, buffers_.bound_scores,
                 stream_);
    upload_async(tape.strips, buffers_.strips, stream_);
    upload_async(tape.bands, buffers_.bands, stream_);
    upload_async(tape.strands, buffers_.strands, stream_);
    upload_async(tape.letters, buffers_.query_letters, stream_);
    upload_async(pass.job.scoring->matrix.rows, buffers_.matrix, stream_);
    if (pass.job.subject_code != nullptr)
        upload_async(pass.job.subject_code->table(), buffers_.codons, stream_);
    // It waits for other pipes' scans, and a large copy behind it would hold up the aligner's copies too.
    build_profile_async({tape.shape, tape.tiles(), tape.padding + 1, buffers_.rows.data(),
                         buffers_.bound_scores.data(), buffers_.profile.data()},
                        device_.dpx, stream_.get());
    tape_ = {.shape = tape.shape,
             .profile = buffers_.profile.data(),
             .strips = buffers_.strips.data(),
             .bands = buffers_.bands.data(),
             .band_count = static_cast<std::uint32_t>(tape.bands.size()),
             .strands = buffers_.strands.data(),
             .letters = buffers_.query_letters.data(),
             .thresholds = buffers_.thresholds.data()};
}

void Pipe::load_thresholds_async(const Pass& pass, const Chunk& chunk) {
    std::vector<int> thresholds(pass.tape.strands.size());
    for (std::uint32_t i = 0; i < thresholds.size(); ++i)
        thresholds[i] = pass.job.listener->threshold(pass.tape.first_strand + i, chunk.shortest_subject,
                                                     chunk.longest_subject);
    upload_async(thresholds, buffers_.thresholds, stream_);
    costs_ = costs_for(pass.scoring, std::ranges::min(thresholds));
}

void Pipe::load_chunk_async(const Pass& pass, const Chunk& chunk) {
    const auto [runs, groups, segments, pairs] = lay_out(chunk);
    if (pairs > buffers_.quads.size())
        throw std::logic_error("a chunk has more segments than its buffer holds");
    upload_async(runs, buffers_.runs, stream_);
    upload_async(groups, buffers_.groups, stream_);
    chunk_ = {.letters = buffers_.letters.data(),
              .runs = buffers_.runs.data(),
              .groups = buffers_.groups.data(),
              .run_count = static_cast<std::uint32_t>(runs.size()),
              .group_count = static_cast<std::uint32_t>(groups.size()),
              .segment_count = segments,
              .codons = buffers_.codons.data(),
              .quads = buffers_.quads.data(),
              .shapes = buffers_.shapes.data(),
              .padding = pass.tape.padding,
              .warm_up = pass.chunks.shape().windowing.warm_up,
              .whole_length = pass.chunks.shape().whole_length};
    unpack_chunk_async(chunk);
    arrange_async(chunk_, stream_.get());
}

void Pipe::unpack_chunk_async(const Chunk& chunk) {
    const std::span<const PackedPart> parts = feeder_.receive_async(stream_);
    upload_async(parts, buffers_.packed_parts, stream_);
    record(started_, stream_);
    unpack_async(buffers_.packed_parts.first(parts.size()), chunk.letter_count(),
                 source_.catalog().alphabet(), buffers_.letters.data(), stream_.get());
    feeder_.release_async(stream_);
    const std::vector<AmbiguityRun> runs = chunk_ambiguities(source_, chunk);
    for (std::span<const AmbiguityRun> left = runs; !left.empty();) {
        const auto some = left.first(std::min(left.size(), buffers_.ambiguities.size()));
        upload_async(some, buffers_.ambiguities, stream_);
        apply_ambiguities_async(buffers_.ambiguities.data(), some.size(), buffers_.letters.data(),
                                stream_.get());
        left = left.subspan(some.size());
    }
}

// Each job of the scan has a block of its own, since the aligner's blocks can start only where one has ended.
// Where the borders of a full device do not fit, fewer blocks share the jobs.
void Pipe::launch_async(const Pass& pass, const Chunk& chunk, const ScanPart& part) {
    const auto blocks_that_fit = [&](int per_processor, std::size_t cells_each) {
        const std::size_t fit = buffers_.borders.size() / std::max<std::size_t>(cells_each, 1);
        return std::min<std::size_t>(per_processor * device_.processors, fit);
    };
    clear_async(std::span(buffers_.pool.counters, 1), stream_);
    clear_async(buffers_.border_locks, stream_);

    const bool hands_on = pass.tape.tiles() > pass.tape.bands.size();
    const Borders scan_borders{buffers_.borders.data(),
                               hands_on ? scan_border_stride(chunk.runs.front().window.size()) : 0};
    const std::uint32_t at_once = blocks_that_fit(kScanBlocksPerProcessor, scan_borders.stride);
    const bool fills_device = at_once == blocks_that_fit(kScanBlocksPerProcessor, 0);
    scan_async(
        {chunk_, tape_, buffers_.pool, scan_borders, buffers_.border_locks.data(), at_once, part, costs_},
        device_.dpx, fills_device ? part.jobs.size() : std::min<std::uint64_t>(at_once, part.jobs.size()),
        stream_.get());

    const Borders pair_borders{buffers_.borders.data(), pass.tape.longest_whole};

    rescore_async(
        {chunk_, tape_, buffers_.pool, pair_borders, buffers_.matrix.data(), pass.job.scoring->gaps},
        blocks_that_fit(kRescoreBlocksPerProcessor, kRescoreWarpsPerBlock * pair_borders.stride),
        stream_.get());
    check(cudaGetLastError(), "start a GPU kernel");
    check(cudaMemcpyAsync(pinned_counters_.get(), buffers_.pool.counters, sizeof(Counters),
                          cudaMemcpyDeviceToHost, stream_.get()),
          "copy from the GPU");
    record(ended_, stream_);
}

// Waits for the launch of `part`. If its flags overflowed the pool, it is done again in smaller parts.
void Pipe::collect(const Pass& pass, const Chunk& chunk, const ScanPart& part, PipeTotals& totals) {
    wait_for(ended_);
    totals.kernels.add(device_.time_of(started_), device_.time_of(ended_));
    if (counters_.flags <= buffers_.pool.capacity) return deliver(pass, chunk);
    ++totals.overflows;
    for (const ScanPart& smaller : split(part, 2 * counters_.flags / buffers_.pool.capacity, pass.tape)) {
        record(started_, stream_);
        launch_async(pass, chunk, smaller);
        collect(pass, chunk, smaller, totals);
    }
}

void Pipe::deliver(const Pass& pass, const Chunk& chunk) {
    pass.job.listener->advance(0, counters_.rescored_cells);
    if (counters_.found == 0) return;
    std::vector<Found> found(counters_.found);
    download(buffers_.pool.found, std::span(found), stream_);
    std::vector<Candidate> candidates(found.size());
    std::ranges::transform(found, candidates.begin(), [&](const Found& one) {
        return Candidate{chunk.subjects.begin + one.subject, pass.tape.first_strand + one.strand, one.frame,
                         one.score, one.region};
    });
    pass.job.listener->add(candidates);
}

}  // namespace strandline::gpu
