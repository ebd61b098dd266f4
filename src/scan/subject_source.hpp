// What a search needs of a database.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

// Numbers begin ... end - 1, of subjects or of letters.
struct Range {
    std::uint64_t begin = 0, end = 0;

    [[nodiscard]] constexpr std::uint64_t size() const { return end - begin; }
    friend constexpr bool operator==(Range, Range) = default;
};

// Consecutive subjects of one length.
struct LengthRun {
    std::uint64_t first_subject, first_letter, count;
    std::uint32_t length;
};

// Equal DNA letters other than A, C, G and T.
struct AmbiguityRun {
    std::uint64_t first_letter;
    std::uint32_t length;
    Letter letter;
};

// Packed letters are a little-endian stream of bits, with an A in the place of each ambiguous base.
[[nodiscard]] constexpr unsigned bits_per_letter(Alphabet alphabet) {
    return alphabet == Alphabet::protein ? 5 : 2;
}
// A packed range begins at a multiple of this many letters, which is the start of a 32-bit word.
inline constexpr std::uint64_t kPackingUnit = 32;

[[nodiscard]] constexpr std::uint64_t packed_bytes(std::uint64_t letters, Alphabet alphabet) {
    return (letters * bits_per_letter(alphabet) + 7) / 8;
}

// Subjects are numbered from the longest to the shortest, and their letters lie end to end in that order.
// All functions may be called from several threads. They check what they read, and throw Fault::database.
class SubjectSource {
public:
    virtual ~SubjectSource() = default;

    [[nodiscard]] virtual Alphabet alphabet() const = 0;
    [[nodiscard]] virtual std::uint64_t subject_count() const = 0;
    [[nodiscard]] virtual std::uint64_t letter_count() const = 0;
    [[nodiscard]] virtual std::span<const LengthRun> length_runs() const = 0;
    [[nodiscard]] virtual Range letters_of(std::uint64_t subject) const = 0;

    // Unpacks letters, ambiguous ones included. Each is a code of the alphabet.
    virtual void read(Range letters, Letter* out) const = 0;
    // Copies packed_bytes(letters.size()) bytes.
    virtual void read_packed(Range letters, std::byte* out) const = 0;
    // Ascending, and cut to the range.
    [[nodiscard]] virtual std::vector<AmbiguityRun> ambiguities(Range letters) const = 0;

    // Says that the letters will be read soon.
    virtual void prefetch(Range letters) const = 0;
    // False if the letters do not fit in memory, so that each pass over them reads the disk.
    [[nodiscard]] virtual bool fits_in_memory() const = 0;

    // Of letters within one subject, cut to the range and counted from its start.
    [[nodiscard]] virtual std::vector<Interval> lowercase(Range letters) const = 0;
    [[nodiscard]] virtual std::string title(std::uint64_t subject) const = 0;
    [[nodiscard]] virtual std::uint64_t input_position(std::uint64_t subject) const = 0;
};

}  // namespace strandline
