#include "index/packing.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace strandline {
namespace {

constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101, kEachPair = 0x0001'0001'0001'0001,
                        kEachHalf = 0x0000'0001'0000'0001;

constexpr std::uint64_t low_bits(unsigned count) { return (std::uint64_t{1} << count) - 1; }

std::uint64_t load(const void* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

void store(std::uint64_t word, void* bytes) { std::memcpy(bytes, &word, sizeof word); }

// Closes the gaps between the low bits of eight bytes: within pairs, then within halves, then between them.
template <unsigned Bits>
constexpr std::uint64_t squeeze(std::uint64_t word) {
    constexpr std::uint64_t kOne = low_bits(Bits) * kEachPair, kTwo = low_bits(2 * Bits) * kEachHalf;
    word = (word & kOne) | (word >> 8 & kOne) << Bits;
    word = (word & kTwo) | (word >> 16 & kTwo) << 2 * Bits;
    return (word & low_bits(4 * Bits)) | (word >> 32) << 4 * Bits;
}

// The inverse of squeeze.
template <unsigned Bits>
constexpr std::uint64_t spread(std::uint64_t word) {
    constexpr std::uint64_t kOne = low_bits(Bits) * kEachPair, kTwo = low_bits(2 * Bits) * kEachHalf;
    word = (word & low_bits(4 * Bits)) | (word >> 4 * Bits & low_bits(4 * Bits)) << 32;
    word = (word & kTwo) | (word >> 2 * Bits & kTwo) << 16;
    return (word & kOne) | (word >> Bits & kOne) << 8;
}

// Zeroes the bytes that hold a code from 4 to 15.
constexpr std::uint64_t without_ambiguity(std::uint64_t bases) {
    const std::uint64_t ambiguous = (bases >> 2 | bases >> 3) & kEachByte;
    return bases & ~(ambiguous * 0xff);
}

constexpr std::array<std::uint32_t, 256> kFourBases = [] {
    std::array<std::uint32_t, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) table[byte] = spread<2>(byte);
    return table;
}();

}  // namespace

void pack_groups(const Letter* letters, std::size_t groups, Alphabet alphabet, std::byte* out) {
    if (alphabet == Alphabet::protein)
        for (std::size_t i = 0; i < groups; ++i) store(squeeze<5>(load(letters + 8 * i)), out + 5 * i);
    else
        for (std::size_t i = 0; i < groups; ++i)
            store(squeeze<2>(without_ambiguity(load(letters + 8 * i))), out + 2 * i);
}

void unpack_groups(const std::byte* packed, std::size_t groups, Alphabet alphabet, Letter* out) {
    if (alphabet == Alphabet::dna) {
        for (std::size_t i = 0; i < 2 * groups; ++i)
            std::memcpy(out + 4 * i, &kFourBases[static_cast<std::uint8_t>(packed[i])], 4);
        return;
    }
    for (std::size_t i = 0; i < groups; ++i) store(spread<5>(load(packed + 5 * i)), out + 8 * i);
    constexpr Letter kLast = kProteinLetters.size() - 1;
    std::transform(out, out + 8 * groups, out, [](Letter code) { return code > kLast ? kAnyResidue : code; });
}

}  // namespace strandline
