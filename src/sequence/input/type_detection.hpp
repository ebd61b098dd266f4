// Tells DNA from protein by the shares of the letters.
#pragma once
#include <array>
#include <optional>

#include "sequence/input/record_parser.hpp"

namespace strandline::input {

// Counts letters in protein codes, since those cover the whole of A to Z.
class LetterCounts {
public:
    void add(Letters residues);

    // The better guess; nothing if there are no letters.
    [[nodiscard]] std::optional<Alphabet> likely() const;
    // Enough letters, and in such shares, that no real protein is like this.
    [[nodiscard]] bool clearly_dna() const;

private:
    [[nodiscard]] std::uint64_t count(std::string_view letters) const;

    std::array<std::uint64_t, kMaxLetters> counts_{};
};

// Like LetterCounts::clearly_dna(), but looks at the first few letters only of a usual protein.
[[nodiscard]] bool is_dna_in_protein_codes(Letters residues);

// The letters of the first records, which stay in the stream. Damage is left for the real reading to find.
[[nodiscard]] LetterCounts sample_letters(Format format, ByteStream& bytes);

}  // namespace strandline::input
