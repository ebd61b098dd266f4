#include "index/blast/letter_codes.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "index/blast/big_endian.hpp"

namespace strandline::blast {
namespace {

// By NCBIstdaa code. Its gap, the first, becomes X.
constexpr std::array<Letter, 256> kResidues = [] {
    std::array<Letter, 256> letters{};
    letters.fill(kNotALetter);
    std::ranges::transform(std::string_view("XABCDEFGHIKLMNPQRSTVWXYZU*OJ"), letters.begin(),
                           [](char c) { return kProteinLetters.find(c); });
    return letters;
}();

// By NCBI4na code, which is the set of bases. Its gap, the empty set, becomes N.
constexpr std::array<Letter, 16> kLettersOfSets = [] {
    std::array<Letter, 16> letters = {kAnyBase};
    for (Letter base = 0; base <= kAnyBase; ++base) letters[base_set(base)] = base;
    return letters;
}();

}  // namespace

bool decode_residues(std::span<const std::uint8_t> codes, Letter* out) {
    std::ranges::transform(codes, out, [](std::uint8_t code) { return kResidues[code]; });
    return codes.empty() || std::memchr(out, kNotALetter, codes.size()) == nullptr;
}

void reorder_bases(std::span<std::byte> packed) {
    for (std::byte& four : packed) {
        const std::byte swapped = four << 4 | four >> 4;
        four = (swapped & std::byte{0x33}) << 2 | (swapped >> 2 & std::byte{0x33});
    }
}

// A count of 32-bit words comes first, and its top bit selects the layout of the runs. Bits of letter, length
// less one, and position: 4, 4 and 24, or 4, 12 and 48.
std::optional<std::vector<AmbiguityRun>> decode_ambiguities(std::string_view bytes, std::uint32_t length) {
    const bool wide = big_endian(bytes) >> 31 != 0;
    const std::uint64_t words = big_endian(bytes) & 0x7fff'ffff;
    if (bytes.size() != 4 + 4 * words || (wide && words % 2 != 0)) return std::nullopt;
    std::vector<AmbiguityRun> runs;
    std::uint64_t end = 0;
    for (bytes.remove_prefix(4); !bytes.empty(); bytes.remove_prefix(wide ? 8 : 4)) {
        const std::uint64_t word = big_endian(bytes);
        const AmbiguityRun run{wide ? (word & 0xffff) << 32 | big_endian(bytes.substr(4)) : word & 0xff'ffff,
                               static_cast<std::uint32_t>(wide ? word >> 16 & 0xfff : word >> 24 & 0xf) + 1,
                               kLettersOfSets[word >> 28]};
        if (run.first_letter < end || run.first_letter + run.length > length || run.letter < kPlainBases)
            return std::nullopt;
        if (!runs.empty() && run.first_letter == end && run.letter == runs.back().letter)
            runs.back().length += run.length;
        else
            runs.push_back(run);
        end = run.first_letter + run.length;
    }
    return runs;
}

}  // namespace strandline::blast
