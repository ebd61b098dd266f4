#include "gpu/resident_pages.hpp"

#include <algorithm>
#include <stdexcept>

namespace strandline::gpu {

ResidentPages::ResidentPages(Alphabet alphabet, std::uint64_t letter_end, std::uint64_t page_letters)
    : alphabet_(alphabet), letter_end_(letter_end), page_letters_(page_letters) {}

std::uint64_t ResidentPages::bytes_of_all() const {
    return (letter_end_ + page_letters_ - 1) / page_letters_ * page_bytes();
}

Delivery ResidentPages::plan(const Chunk& chunk, std::span<std::byte> transit) {
    if (packed_bytes(in_whole_units(chunk.letter_count()), alphabet_) > transit.size())
        throw std::logic_error("a chunk is larger than its buffer");
    const std::vector<ChunkPart> pieces = cut_at_pages(chunk);
    Delivery delivery;
    const std::lock_guard lock(mutex_);
    admit_pages(pieces, delivery);
    std::size_t passing = 0;
    const std::byte* last_end = nullptr;
    for (const auto& [letters, place] : pieces) {
        const std::uint64_t number = letters.begin / page_letters_;
        const std::size_t bytes = packed_bytes(in_whole_units(letters.size()), alphabet_);
        const auto page = pages_.find(number);
        const std::byte* memory = transit.data() + passing;
        if (page != pages_.end() &&
            (page->second.has_arrived || std::ranges::binary_search(delivery.new_pages, number))) {
            memory = page->second.memory + packed_bytes(letters.begin % page_letters_, alphabet_);
        } else {
            delivery.reads.push_back({letters, delivery.page_memory.size() + passing});
            passing += bytes;
        }
        if (memory != last_end)
            delivery.parts.push_back({reinterpret_cast<const std::uint32_t*>(memory),
                                      static_cast<std::uint32_t>(place / kPackingUnit)});
        last_end = memory + bytes;
    }
    delivery.transit_memory = transit.first(passing);
    return delivery;
}

void ResidentPages::mark_arrived(std::span<const std::uint64_t> pages) {
    const std::lock_guard lock(mutex_);
    for (const std::uint64_t page : pages) pages_.at(page).has_arrived = true;
}

bool ResidentPages::holds(std::uint64_t letter) const {
    const std::lock_guard lock(mutex_);
    return pages_.contains(letter / page_letters_);
}

std::vector<ChunkPart> ResidentPages::cut_at_pages(const Chunk& chunk) const {
    std::vector<ChunkPart> pieces;
    for (const ChunkPart& part : chunk.parts) {
        for (std::uint64_t begin = part.letters.begin; begin < part.letters.end;) {
            const std::uint64_t end = std::min(part.letters.end, (begin / page_letters_ + 1) * page_letters_);
            pieces.push_back({{begin, end}, part.place + (begin - part.letters.begin)});
            begin = end;
        }
    }
    return pieces;
}

// A search of all subjects thus keeps every page, and one of a few does not read the whole database.
void ResidentPages::admit_pages(std::span<const ChunkPart> pieces, Delivery& delivery) {
    const std::span<std::byte> free_before = free_;
    std::uint64_t spare = kSparePages * page_letters_;
    for (auto piece = pieces.begin(); piece != pieces.end() && free_.size() >= page_bytes();) {
        const std::uint64_t number = piece->letters.begin / page_letters_, first = number * page_letters_;
        std::uint64_t unwanted = page_letters_;
        for (; piece != pieces.end() && piece->letters.begin < first + page_letters_; ++piece)
            unwanted -= in_whole_units(piece->letters.size());
        if (unwanted > spare || !pages_.emplace(number, Page{free_.data()}).second) continue;
        spare -= unwanted;
        free_ = free_.subspan(page_bytes());
        delivery.reads.push_back({{first, std::min(first + page_letters_, letter_end_)},
                                  delivery.new_pages.size() * page_bytes()});
        delivery.new_pages.push_back(number);
    }
    delivery.page_memory = free_before.first(free_before.size() - free_.size());
}

}  // namespace strandline::gpu
