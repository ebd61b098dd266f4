// The packed letters that stay in a device's memory, and the copies that a chunk still needs.
//
// Letters stay by pages of the database, whatever chunk brought them. So they serve later searches of any
// mode and of any set of subjects: the device gathers each chunk from them.
#pragma once
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "gpu/layout.hpp"
#include "scan/chunk.hpp"

namespace strandline::gpu {

inline constexpr std::uint64_t kPageLetters = 1 << 18;
// A chunk brings at most so many pages' worth of letters that it does not need, to make pages whole.
inline constexpr std::uint64_t kSparePages = 2;

// How one chunk gets to a device.
struct Delivery {
    struct Read {
        Range letters;
        std::size_t offset;  // In the staging buffer.
    };

    std::vector<PackedPart> parts;  // Where the device then finds the chunk.
    // The staging buffer holds the new pages, and then the letters that only pass through.
    std::vector<Read> reads;
    std::vector<std::uint64_t> new_pages;
    std::span<std::byte> page_memory, transit_memory;  // Where those two go.
};

// Keeps the first pages to be wanted, for as long as there is room. Calls nothing of CUDA, and may be used
// from several threads.
class ResidentPages {
public:
    // `letter_end` is the ChunkSource's. `page_letters` is a multiple of kPackingUnit.
    ResidentPages(Alphabet alphabet, std::uint64_t letter_end, std::uint64_t page_letters = kPageLetters);

    [[nodiscard]] std::size_t page_bytes() const { return packed_bytes(page_letters_, alphabet_); }
    [[nodiscard]] std::uint64_t bytes_of_all() const;
    // Until this is called, nothing stays.
    void set_memory(std::span<std::byte> memory) { free_ = memory; }

    // `transit` has room for the chunk's letters in whole packing units.
    [[nodiscard]] Delivery plan(const Chunk& chunk, std::span<std::byte> transit);
    // Says that a delivery's new pages have been copied. Until then, other chunks bring their own letters.
    void mark_arrived(std::span<const std::uint64_t> pages);

    [[nodiscard]] bool holds(std::uint64_t letter) const;

private:
    struct Page {
        std::byte* memory;
        bool has_arrived = false;
    };

    [[nodiscard]] std::vector<ChunkPart> cut_at_pages(const Chunk& chunk) const;
    void admit_pages(std::span<const ChunkPart> pieces, Delivery& delivery);

    Alphabet alphabet_;
    std::uint64_t letter_end_, page_letters_;
    mutable std::mutex mutex_;
    std::span<std::byte> free_;
    std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace strandline::gpu
