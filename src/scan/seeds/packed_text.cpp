#include "scan/seeds/packed_text.hpp"

#include <algorithm>

namespace strandline::seeds {

std::vector<Part> parts_of(std::uint64_t owner, std::uint32_t length, std::uint32_t part_length,
                           std::uint32_t margin) {
    std::vector<Part> parts;
    for (std::uint32_t begin = 0; begin < length;) {
        const std::uint32_t end = begin + std::min(part_length, length - begin);
        parts.push_back(
            {owner, {begin, end}, {begin - std::min(begin, margin), end + std::min(length - end, margin)}});
        begin = end;
    }
    return parts;
}

PackedText::PackedText(std::uint32_t letters) : bases_((letters + 4 * kPadding) / 4), stops_(bases_.size()) {}

PackedText::PackedText(const ChunkSource& source, Range letters) : PackedText(letters.size()) {
    source.read_packed(letters, reinterpret_cast<std::byte*>(&bases_[kPadding / 4]));
    for (const AmbiguityRun& run : source.ambiguities(letters)) {
        const std::uint32_t begin = run.first_letter - letters.begin + kPadding;
        stop(begin, begin + run.length);
    }
}

void PackedText::put(std::uint32_t at, Letters letters) {
    for (std::size_t i = 0; i < letters.size();) {
        std::uint32_t four = ~0U;
        if (at % 4 == 0 && i + 4 <= letters.size()) std::memcpy(&four, &letters[i], sizeof four);
        if ((four & 0xfcfcfcfc) == 0) {
            bases_[at / 4] = four * 0x01041040 >> 24;  // Gathers the low two bits of each byte.
            at += 4;
            i += 4;
            continue;
        }
        if (letters[i] < kPlainBases)
            bases_[at / 4] |= letters[i] << at % 4 * 2;
        else
            stop(at, at + 1);
        ++at;
        ++i;
    }
}

void PackedText::stop(std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t at = begin; at < end; ++at) stops_[at / 4] |= 3 << at % 4 * 2;
}

}  // namespace strandline::seeds
