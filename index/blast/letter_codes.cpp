#include "index/blast/letter_codes.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "support/big_endian.hpp"

namespace strandline::blast {
namespace {

// By NCBIstdaa code. Its gap, the first, becomes X.
constexpr std::array<Letter, 256> kResidues = [] {
    std::array<Letter, 256> letters{};
    letters.fill(kNotALetter);
    std::ranges::transform(kStoredResidues, letters.begin(),
                           [](char c) { return kProteinLetters.find(c == '-' ? 'X' : c); });
    return letters;
}();

// By NCBI4na code, which is the set of bases. Its gap, the empty set, becomes N.
constexpr std::array<Letter, 16> kLettersOfSets = [] {
    std::array<Letter, 16> letters = {kAnyBase};
    for (Letter base = 0; base <= kAnyBase; ++base) letters[base_set(base)] = base;
    return letters;
}();

constexpr std::array<std::array<Letter, 4>, 256> kFourBases = [] {
    std::array<std::array<Letter, 4>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte)
        for (unsigned i = 0; i < 4; ++i) table[byte][i] = byte >> (6 - 2 * i) & 3;
    return table;
}();

constexpr std::uint64_t with_bases_reordered(std::uint64_t bytes) {
    constexpr std::uint64_t kLowHalves = 0x0f0f'0f0f'0f0f'0f0f, kLowBases = 0x3333'3333'3333'3333;
    bytes = (bytes & kLowHalves) << 4 | (bytes >> 4 & kLowHalves);
    return (bytes & kLowBases) << 2 | (bytes >> 2 & kLowBases);
}

}  // namespace

bool decode_residues(std::span<const std::uint8_t> codes, Letter* out) {
    std::ranges::transform(codes, out, [](std::uint8_t code) { return kResidues[code]; });
    return codes.empty() || std::memchr(out, kNotALetter, codes.size()) == nullptr;
}

void reorder_bases(std::span<std::byte> packed) {
    std::size_t done = 0;
    for (std::uint64_t word = 0; done + sizeof word <= packed.size(); done += sizeof word) {
        std::memcpy(&word, &packed[done], sizeof word);
        word = with_bases_reordered(word);
        std::memcpy(&packed[done], &word, sizeof word);
    }
    for (std::byte& four : packed.subspan(done))
        four = static_cast<std::byte>(with_bases_reordered(static_cast<std::uint8_t>(four)));
}

void decode_bases(std::span<const std::uint8_t> packed, Range bases, Letter* out) {
    const auto decode_one = [&] { *out++ = kFourBases[packed[bases.begin / 4]][bases.begin % 4]; };
    for (; bases.begin < bases.end && bases.begin % 4 != 0; ++bases.begin) decode_one();
    for (; bases.begin + 4 <= bases.end; bases.begin += 4, out += 4)
        std::memcpy(out, &kFourBases[packed[bases.begin / 4]], 4);
    for (; bases.begin < bases.end; ++bases.begin) decode_one();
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
