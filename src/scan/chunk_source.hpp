// The letters of a database, from which chunks are gathered.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "scan/catalog.hpp"
#include "sequence/sequence.hpp"

namespace strandline {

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

[[nodiscard]] constexpr std::uint64_t in_whole_units(std::uint64_t letters) {
    return (letters + kPackingUnit - 1) / kPackingUnit * kPackingUnit;
}

[[nodiscard]] constexpr std::uint64_t packed_bytes(std::uint64_t letters, Alphabet alphabet) {
    return (letters * bits_per_letter(alphabet) + 7) / 8;
}

// Reading so many letters that are not wanted costs less than a read of its own.
inline constexpr std::uint64_t kLongestGapRead = 2048;

// Letters are numbered across the database, and the catalog tells where each subject's lie. Between subjects
// there may be letters of none. All functions may be called from several threads. They check what they read,
// and throw Fault::database.
class ChunkSource {
public:
    virtual ~ChunkSource() = default;

    [[nodiscard]] virtual const SubjectCatalog& catalog() const = 0;
    // One past the last letter.
    [[nodiscard]] virtual std::uint64_t letter_end() const = 0;

    // Unpacks letters, ambiguous ones included. Each is a code of the alphabet.
    virtual void read(Range letters, Letter* out) const = 0;
    // Copies packed_bytes(letters.size()) bytes.
    virtual void read_packed(Range letters, std::byte* out) const = 0;
    // Ascending, and cut to the range.
    [[nodiscard]] virtual std::vector<AmbiguityRun> ambiguities(Range letters) const = 0;
    // Of letters within one subject, cut to the range and counted from its start.
    [[nodiscard]] virtual std::vector<Interval> lowercase(Range letters) const = 0;

    // Says that the letters will be read soon. The range may reach past the end.
    virtual void prefetch(Range letters) const = 0;
    // False if the letters do not fit in memory, so that each pass over them reads the disk.
    [[nodiscard]] virtual bool fits_in_memory() const = 0;
};

}  // namespace strandline
