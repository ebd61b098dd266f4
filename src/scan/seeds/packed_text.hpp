// DNA at two bits a base, in which a whole word of letters is compared at once.
#pragma once
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "scan/chunk_source.hpp"

namespace strandline::seeds {

static_assert(std::endian::native == std::endian::little);

// The letters that one load of eight bytes holds, wherever it starts, in whole bytes.
inline constexpr unsigned kWordLetters = 28;

[[nodiscard]] constexpr std::uint64_t letter_mask(unsigned letters) { return (1ULL << 2 * letters) - 1; }

// A part of a strand or a subject. Seeds belong to the part in which they begin, and parts are cut at fixed
// places in their sequence, so that results do not depend on how the work was shared out.
struct Part {
    std::uint64_t owner = 0;
    Interval owned;                // In the sequence.
    Interval loaded;               // The same with margins, which limit extensions without gaps.
    std::uint32_t text_begin = 0;  // Where the loaded letters lie in a PackedText.

    [[nodiscard]] std::uint32_t in_text(std::uint32_t position) const {
        return position - loaded.begin + text_begin;
    }
    [[nodiscard]] std::uint32_t in_sequence(std::uint32_t at) const { return at - text_begin + loaded.begin; }
    [[nodiscard]] std::uint32_t text_end() const { return text_begin + loaded.size(); }
};

[[nodiscard]] std::vector<Part> parts_of(std::uint64_t owner, std::uint32_t length, std::uint32_t part_length,
                                         std::uint32_t margin);

// Beside the bases lie the stops: both bits are set for a letter that no seed may hold.
class PackedText {
public:
    // Words may be read this far outside the letters, which therefore begin here.
    static constexpr std::uint32_t kPadding = 32;

    explicit PackedText(std::uint32_t letters);
    // The range must begin at a multiple of kPackingUnit.
    PackedText(const ChunkSource& source, Range letters);

    void put(std::uint32_t at, Letters letters);
    void stop(std::uint32_t begin, std::uint32_t end);

    // At least kWordLetters letters, the first in the lowest bits.
    [[nodiscard]] std::uint64_t bases(std::uint32_t at) const { return load(bases_, at); }
    // The same, and quicker, where `at` is 4 * byte.
    [[nodiscard]] std::uint64_t bases_from_byte(std::size_t byte) const { return load_bytes(bases_, byte); }
    [[nodiscard]] std::uint64_t stops(std::uint32_t at) const { return load(stops_, at); }
    void prefetch(std::uint32_t at) const {
        __builtin_prefetch(&bases_[at / 4]);
        __builtin_prefetch(&stops_[at / 4]);
    }

private:
    static std::uint64_t load_bytes(const std::vector<std::uint8_t>& bytes, std::size_t first) {
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes[first], sizeof word);
        return word;
    }
    static std::uint64_t load(const std::vector<std::uint8_t>& bytes, std::uint32_t at) {
        return load_bytes(bytes, at / 4) >> at % 4 * 2;
    }

    std::vector<std::uint8_t> bases_, stops_;
};

}  // namespace strandline::seeds
