#include "index/intake.hpp"

#include <fmt/format.h>

#include "index/batch.hpp"

namespace strandline {
namespace {

// One wave of batches is sorted while the next is read. Reading is serial, and four sorters keep up with it.
constexpr std::size_t kBatchesPerWave = 4;
constexpr std::size_t kFirstBatchBytes = 1 << 20, kLargestBatchBytes = 64 << 20;

struct Wave {
    std::array<IntakeBatch, kBatchesPerWave> batches;
    std::size_t count = 0, bytes = 0;
};

class WaveReader {
public:
    WaveReader(const SequenceStream& next, std::size_t batch_limit, Intake& intake)
        : next_(next), batch_limit_(batch_limit), intake_(intake) {}

    // `wave` is empty, and stays so at the end of the input.
    void read(Wave& wave) {
        // Small batches start the sorters early; large ones make few runs.
        const std::size_t target = std::min(batch_limit_, kFirstBatchBytes + bytes_read_ / 128);
        while (wave.count < kBatchesPerWave && wave.bytes < kBatchesPerWave * target && peek()) {
            IntakeBatch& batch = wave.batches[wave.count++];
            do {
                batch.add(sequence_, intake_.sequences++);
                waiting_ = false;
            } while (batch.bytes() < target && peek() &&
                     batch.bytes() + IntakeBatch::bytes_for(sequence_) <= target);
            wave.bytes += batch.bytes();
        }
        bytes_read_ += wave.bytes;
    }

private:
    // Makes sequence_ the next one that no batch has; false at the end.
    bool peek() {
        if (waiting_ || ended_) return waiting_;
        waiting_ = next_(sequence_);
        ended_ = !waiting_;
        if (waiting_) count_and_check();
        return waiting_;
    }

    void count_and_check() {
        const std::size_t length = sequence_.letters.size();
        if (length == 0 || length > kMaxSequenceLength)
            throw Error(Fault::input, fmt::format("sequence '{}' has {} letters; a database takes 1 to {}",
                                                  id_of(sequence_.title), length, kMaxSequenceLength));
        intake_.letters += length;
        title_bytes_ += sequence_.title.size();
        if (intake_.letters > format::max_letter_count(format::kNewestVersion) ||
            intake_.sequences == format::kMaxSubjectCount || title_bytes_ > format::kMaxTitleBytes)
            throw Error(Fault::input,
                        "the input is past a database's limit of 2^48 letters, 2^40 sequences or 2^48 bytes "
                        "of titles");
    }

    const SequenceStream& next_;
    std::size_t batch_limit_;
    Intake& intake_;
    Sequence sequence_;
    bool waiting_ = false, ended_ = false;
    std::uint64_t bytes_read_ = 0, title_bytes_ = 0;
};

void keep_titles(std::span<const IntakeBatch> batches, Intake& intake) {
    for (const IntakeBatch& batch : batches) {
        for (const IntakeBatch::Member& member : batch.members())
            intake.records.put(InputRecord{member.length, intake.titles.size() + member.title_end});
        intake.titles.write(batch.titles());
    }
}

// Leaves the wave empty.
void sort_wave(Wave& wave, const BuildOptions& options, std::size_t batch_limit, Intake& intake,
               ThreadPool& pool) {
    if (wave.count == 0) return;
    const std::size_t first_run = intake.runs.size();
    for (std::size_t i = 0; i < wave.count; ++i)
        intake.runs.push_back(std::make_unique<SortedRun>(intake.scratch));
    pool.for_each(wave.count + 1, [&](std::size_t i) {
        if (i < wave.count)
            wave.batches[i].sort_into(*intake.runs[first_run + i], options.alphabet, options.parse_ids);
        else
            keep_titles(std::span(wave.batches).first(wave.count), intake);
    });
    for (IntakeBatch& batch : wave.batches) batch.clear(batch_limit);
    wave.count = wave.bytes = 0;
}

}  // namespace

void take_in(const SequenceStream& next, const BuildOptions& options, std::uint64_t memory, Intake& intake,
             ThreadPool& pool) {
    const std::size_t batch_limit =
        std::clamp<std::size_t>(memory / (2 * kBatchesPerWave), 1, kLargestBatchBytes);
    WaveReader reader(next, batch_limit, intake);
    Wave full, fresh;
    for (reader.read(full); full.count > 0; std::swap(full, fresh)) {
        const auto sort = [&] { sort_wave(full, options, batch_limit, intake, pool); };
        if (full.bytes > memory / 2) sort();  // No room for a second wave beside this long sequence.
        pool.for_each(2, [&](std::size_t task) { task == 0 ? reader.read(fresh) : sort(); });
    }
    intake.titles.finish();
    intake.records.finish();
}

}  // namespace strandline
