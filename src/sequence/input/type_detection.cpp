#include "sequence/input/type_detection.hpp"

#include <algorithm>

namespace strandline::input {
namespace {

constexpr std::string_view kBases = "ACGTUN", kAmbiguousBases = "RYSWKMBDHV", kOnlyResidues = "EFIJLOPQZ";
constexpr std::size_t kClearLetters = 50;
constexpr std::size_t kEnoughLetters = 1000;
constexpr std::size_t kLargestSample = 2 * kMaxTextBytes;  // Reaches past the longest title.

// Returns the number of letters.
std::size_t count_letters(Format format, std::string_view start, LetterCounts& counts) {
    TextStream text(ByteStream::of_text(start));
    Notes unused;
    const auto parser = make_parser(format, text, unused, {});
    std::size_t total = 0;
    for (bool more = true; more;) {
        try {
            more = parser->next();
        } catch (const BadInput&) {
            more = false;
        }
        counts.add(parser->letters().letters());
        total += parser->letters().size();
    }
    return total;
}

}  // namespace

void LetterCounts::add(Letters residues) {
    for (const Letter residue : residues) ++counts_[residue];
}

std::uint64_t LetterCounts::count(std::string_view letters) const {
    std::uint64_t total = 0;
    for (const char letter : letters) total += counts_[kProteinLetters.find(letter)];
    return total;
}

// X and '*' have no vote: masked DNA can be mostly X.
std::optional<Alphabet> LetterCounts::likely() const {
    if (count(kProteinLetters) == 0) return std::nullopt;
    const std::uint64_t bases = count(kBases), ambiguous = count(kAmbiguousBases),
                        residues = count(kOnlyResidues);
    // Degenerate primers are rich in ambiguity codes. DNA with a stray letter is damaged, not a protein.
    const bool dna = residues == 0 ? bases > ambiguous : bases >= 9 * (ambiguous + residues);
    return dna ? Alphabet::dna : Alphabet::protein;
}

bool LetterCounts::clearly_dna() const {
    const std::uint64_t plain = count("ACGTU");
    const std::uint64_t rarest = std::min({count("A"), count("C"), count("G"), count("TU")});
    return plain >= kClearLetters && plain >= 19 * (count(kAmbiguousBases) + count(kOnlyResidues)) &&
           20 * rarest >= plain;
}

bool is_dna_in_protein_codes(Letters residues) {
    static constexpr std::uint32_t kBaseBits = [] {
        std::uint32_t bits = 0;
        for (const char base : kBases) bits |= 1U << kProteinLetters.find(base);
        return bits;
    }();
    if (residues.size() < kClearLetters) return false;
    std::uint32_t seen = 0;
    for (const Letter residue : residues.first(8)) seen |= 1U << residue;
    if (seen & ~kBaseBits) return false;
    LetterCounts counts;
    counts.add(residues);
    return counts.clearly_dna();
}

LetterCounts sample_letters(Format format, ByteStream& bytes) {
    for (std::size_t size = ByteStream::kBlock;; size *= 4) {
        const std::string_view start = bytes.peek(size).substr(0, size);
        LetterCounts counts;
        if (count_letters(format, start, counts) >= kEnoughLetters || start.size() < size ||
            size >= kLargestSample)
            return counts;
    }
}

}  // namespace strandline::input
