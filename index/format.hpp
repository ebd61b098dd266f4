// The constants and records of the database file, as docs/database.md defines them. A version's never change.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "sequence/alphabet.hpp"
#include "sequence/taxon_link.hpp"

namespace strandline::format {

static_assert(std::endian::native == std::endian::little, "records are copied to and from files as they are");

// An unsigned number of so many bytes, with no alignment, so that records have no padding.
template <std::size_t Bytes>
class Unsigned {
public:
    static constexpr std::uint64_t kMax = ~std::uint64_t{0} >> (64 - 8 * Bytes);

    Unsigned() = default;
    Unsigned(std::uint64_t value) { std::memcpy(bytes_.data(), &value, Bytes); }
    operator std::uint64_t() const {
        std::uint64_t value = 0;
        std::memcpy(&value, bytes_.data(), Bytes);
        return value;
    }

private:
    std::array<char, Bytes> bytes_;
};
using U32 = Unsigned<4>;
using U40 = Unsigned<5>;
using U48 = Unsigned<6>;
using U64 = Unsigned<8>;

template <class Record>
[[nodiscard]] std::string_view bytes_of(const Record& record) {
    return {reinterpret_cast<const char*>(&record), sizeof record};
}

inline constexpr std::array<char, 8> kMagic = {'\x89', 'S', 'L', 'D', 'B', '\r', '\n', '\x1a'};
inline constexpr std::uint32_t kNewestVersion = 2;
inline constexpr std::uint64_t kBlockBytes = 4096;  // Each block has a checksum.
inline constexpr std::uint64_t kMaxSubjectCount = U40::kMax;
inline constexpr std::uint64_t kMaxTitleBytes = U48::kMax;  // Of all titles together.

[[nodiscard]] constexpr std::uint64_t max_letter_count(std::uint32_t version) {
    return std::uint64_t{1} << (version == 1 ? 40 : 48);
}

struct Header {
    std::array<char, 8> magic;
    U32 version, unused;
};

struct Footer {
    U64 body_bytes, directory_offset, fingerprint;
    U64 checksum;  // Of the fields above.
};

enum class Section : std::uint32_t {
    summary = 1,
    lengths,
    letters,
    ambiguities,
    lowercase,
    positions,
    entries,
    titles,
    ids,
    taxa,
    taxon_lists,
    taxonomy,
};
inline constexpr std::uint32_t kSectionCount = 12;

// Whether a file is damaged if it lacks the section. Sections added later never are mandatory.
[[nodiscard]] constexpr bool is_mandatory(Section section, std::uint32_t version) {
    if (section == Section::ambiguities || section == Section::lowercase) return version == 1;
    return section <= Section::ids;
}

struct DirectoryEntry {
    U32 section, flags;
    U64 offset, bytes;
};
inline constexpr std::uint32_t kRequired =
    1;  // A reader that does not know the section must refuse the file.

// The database's title follows it.
struct Summary {
    std::uint8_t alphabet, parse_ids;
};

struct LengthCount {
    U32 length;
    U40 count;
};

// Ambiguous or lower-case letters of one subject. `letter` is 0 for lower case.
template <class Position>
struct BasicStretch {
    Position first_letter;
    U32 length;
    Letter letter;
};
using Stretch = BasicStretch<U48>;
using NarrowStretch = BasicStretch<U40>;  // Of version 1.

template <class To, class Position>
[[nodiscard]] To converted(const BasicStretch<Position>& stretch) {
    return {std::uint64_t{stretch.first_letter}, stretch.length, stretch.letter};
}

// One for each input position. A title begins where the one before it ends.
struct Entry {
    U40 subject;
    U48 title_end;
};

// In place of the taxon of a sequence that has several links.
inline constexpr TaxonId kSeveralTaxa = 0xffff'ffff;

// One of those links.
struct PlacedLink {
    U40 position;
    U32 header, taxon;

    [[nodiscard]] TaxonLink link() const {
        return {static_cast<std::uint32_t>(header), static_cast<TaxonId>(taxon)};
    }
};

// An element of the ID index holds an input position in these bits, and a key's hash in the others.
[[nodiscard]] constexpr std::uint64_t position_mask(std::uint64_t subject_count) {
    return std::bit_ceil(subject_count) - 1;
}

[[nodiscard]] std::uint64_t hash(std::string_view bytes);

}  // namespace strandline::format
