#include "index/blast/write/encode_letters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "index/blast/letter_codes.hpp"
#include "support/big_endian.hpp"

namespace strandline::blast::writing {
namespace {

// NCBIstdaa, by our letter.
constexpr std::array<char, kMaxLetters> kResidueCodes = [] {
    std::array<char, kMaxLetters> codes{};
    std::ranges::transform(kProteinLetters, codes.begin(),
                           [](char c) { return static_cast<char>(kStoredResidues.find(c)); });
    return codes;
}();

constexpr std::uint32_t congruential_step(std::uint32_t value) { return value * 1'103'515'245 + 12'345; }

// Chooses the plain bases that stand in for ambiguous ones. BLAST's seeds see these, so its hits stay the
// same only with its own generator, which adds the 13th and the 33rd number back, and starts from the length.
class StandIns {
public:
    explicit StandIns(std::uint32_t length) {
        for (std::uint32_t& number : numbers_) length = congruential_step(number = length);
        for (std::size_t i = 0; i < 10 * kCount; ++i) next();
    }

    Letter of(Letter ambiguous) {
        unsigned bases = base_set(ambiguous);
        for (unsigned skipped = next() % std::popcount(bases); skipped > 0; --skipped) bases &= bases - 1;
        return std::countr_zero(bases);
    }

private:
    static constexpr std::size_t kCount = 33;

    std::uint32_t next() {
        const std::uint32_t sum = numbers_[oldest_] += numbers_[lagging_];
        for (std::size_t* place : {&oldest_, &lagging_}) *place = (*place == 0 ? kCount : *place) - 1;
        return sum >> 1;
    }

    std::array<std::uint32_t, kCount> numbers_{};
    std::size_t oldest_ = kCount - 1, lagging_ = 12;
};

// Collects a sequence's ambiguous bases, in ascending order.
class Ambiguities {
public:
    explicit Ambiguities(std::uint32_t length) : length_(length) {}

    // Returns the base to store in its place.
    Letter add(std::uint32_t position, Letter letter) {
        const bool continues = !runs_.empty() && runs_.back().letter == letter &&
                               runs_.back().first + runs_.back().length == position;
        if (continues && runs_.back().length < kLongestWideRun)
            ++runs_.back().length;
        else
            runs_.push_back({position, 1, letter});
        if (!stand_ins_) stand_ins_.emplace(length_);
        return stand_ins_->of(letter);
    }

    // A count of 32-bit words comes first, and its top bit selects the layout of the runs. Bits of letter,
    // length less one, and position: 4, 4 and 24, or 4, 12 and 48.
    void append_to(std::string& bytes) const {
        if (runs_.empty()) return;
        const bool wide =
            length_ > 0xff'ffff || std::ranges::max(runs_, {}, &Run::length).length > kLongestNarrowRun;
        append_big_endian<std::uint32_t>(bytes, wide ? 0x8000'0000 | 2 * runs_.size() : runs_.size());
        for (const Run& run : runs_) {
            const std::uint64_t bases = base_set(run.letter), more = run.length - 1;
            if (wide)
                append_big_endian<std::uint64_t>(bytes, bases << 60 | more << 48 | run.first);
            else
                append_big_endian<std::uint32_t>(bytes, bases << 28 | more << 24 | run.first);
        }
    }

private:
    static constexpr unsigned kLongestNarrowRun = 15, kLongestWideRun = 4095;
    struct Run {
        std::uint32_t first;
        std::uint16_t length;
        Letter letter;
    };

    std::uint32_t length_;
    std::vector<Run> runs_;
    std::optional<StandIns> stand_ins_;
};

// The first base takes a byte's highest bits. The lowest two bits of the last byte count the bases in it.
void encode_bases(Letters bases, EncodedLetters& encoded) {
    Ambiguities ambiguities(bases.size());
    const auto pack_singly = [&](std::size_t first, std::size_t count) {
        unsigned byte = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const Letter base = bases[first + i];
            byte |= (base < kPlainBases ? base : ambiguities.add(first + i, base)) << (6 - 2 * i);
        }
        return byte;
    };
    const std::size_t full_bytes = bases.size() / 4, rest = bases.size() % 4;
    encoded.packed.resize(full_bytes + 1);
    char* const packed = encoded.packed.data();
    for (std::size_t i = 0; i < full_bytes; ++i) {
        std::uint32_t four = 0;
        std::memcpy(&four, &bases[4 * i], 4);
        // The product gathers the low two bits of each byte in its top byte.
        packed[i] =
            static_cast<char>((four & 0xfcfc'fcfc) == 0 ? four * 0x4010'0401 >> 24 : pack_singly(4 * i, 4));
    }
    packed[full_bytes] = static_cast<char>(pack_singly(4 * full_bytes, rest) | rest);
    ambiguities.append_to(encoded.ambiguities);
}

}  // namespace

void encode_letters(Letters letters, Alphabet alphabet, EncodedLetters& encoded) {
    encoded.ambiguities.clear();
    if (alphabet == Alphabet::dna) return encode_bases(letters, encoded);
    encoded.packed.resize(letters.size() + 1);
    std::ranges::transform(letters, encoded.packed.data(),
                           [](Letter residue) { return kResidueCodes[residue]; });
    encoded.packed.back() = '\0';
}

std::uint32_t hash_of_letters(Letters letters, Alphabet alphabet) {
    std::uint32_t hash = 0;
    for (const Letter letter : letters)
        hash =
            congruential_step(hash) + (alphabet == Alphabet::dna ? base_set(letter) : kResidueCodes[letter]);
    return hash;
}

}  // namespace strandline::blast::writing
