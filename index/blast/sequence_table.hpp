// Where the sequences of a volume lie in its sequence file. The index is read in blocks, as they are needed.
#pragma once
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "index/blast/volume_file.hpp"
#include "index/blast/volume_head.hpp"
#include "support/range.hpp"

namespace strandline::blast {

// Offsets of bytes. The last byte before `end` is 0 in a protein; in DNA its lowest two bits count its bases.
// The runs of ambiguous bases follow, up to the next sequence.
struct SequencePlace {
    std::uint32_t number, begin, end, next;
};

// May be used from several threads. Damage throws Fault::database.
class SequenceTable {
public:
    // The first three must outlive the table, which keeps about `memory` bytes of the index.
    SequenceTable(const VolumeHead& head, const VolumeFile& index, const VolumeFile& sequences,
                  std::uint64_t memory);

    struct Extent {
        std::uint32_t first_byte, length;  // The length is in letters.
    };
    [[nodiscard]] Extent extent_of(std::uint32_t number) const;
    // Of the sequences that have some of these bytes, ascending.
    [[nodiscard]] std::vector<SequencePlace> places_within(Range bytes) const;

private:
    static constexpr std::uint32_t kBlockSequences = 1024, kUnknown = ~std::uint32_t{0};

    // Holds any one of the blocks whose numbers leave the same remainder.
    struct Slot {
        std::mutex mutex;
        std::uint32_t block = kUnknown;
        std::vector<std::uint32_t> starts;       // One more than the block has sequences.
        std::vector<std::uint32_t> ends;         // Of DNA.
        std::vector<std::uint8_t> bases_in_end;  // Of DNA: in the last byte, once that has been read.

        [[nodiscard]] SequencePlace place(std::uint32_t i) const {
            return {block * kBlockSequences + i, starts[i], ends.empty() ? starts[i + 1] : ends[i],
                    starts[i + 1]};
        }
    };

    [[nodiscard]] std::unique_lock<std::mutex> lock_block(std::uint32_t block, Slot& slot) const;
    void read_offsets(VolumeHead::Table table, std::uint32_t first, std::vector<std::uint32_t>& out) const;
    void read_last_bytes(Slot& slot, std::uint32_t first) const;
    [[nodiscard]] std::uint32_t block_at(std::uint64_t byte) const;

    const VolumeHead& head_;
    const VolumeFile &index_, &sequences_;
    mutable std::vector<std::atomic<std::uint32_t>> block_starts_;  // 0 until it is read.
    mutable std::vector<Slot> slots_;
};

}  // namespace strandline::blast
