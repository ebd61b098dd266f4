// NCBI's identifiers field by field, and the words of FASTA headers that spell them.
#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/alphabet.hpp"

namespace strandline {

// Named by their tags in FASTA headers, and numbered as the alternatives of NCBI's Seq-id are.
// clang-format off
enum class IdKind : std::uint8_t {
    lcl, bbs, bbm, gim, gb, emb, pir, sp, pat, ref, gnl, gi, dbj, prf, pdb, tpg, tpe, tpd, gpp, nat
};
// clang-format on
inline constexpr unsigned kIdKindCount = 20;

// Which of TypedId's fields a kind has.
enum class IdLayout : std::uint8_t {
    local,      // lcl|main
    number,     // gi|main
    accession,  // gb|main.version|name, of which either main or name may be missing
    general,    // gnl|main|name: a database, and a name in it
    pdb,        // pdb|main|name: an entry, and perhaps a chain
    patent,     // pat|main|name|version: a country, a patent, and the number of a sequence in it
};

[[nodiscard]] IdLayout layout_of(IdKind kind);
[[nodiscard]] std::string_view tag_of(IdKind kind);

// The fields are as they were written, in case and in leading zeros.
struct TypedId {
    IdKind kind = IdKind::lcl;
    std::string main = {}, name = {}, version = {};
    // Of UniProt's: "sp|" says that it is reviewed, "tr|" that it is not, and a bare accession says neither.
    enum class Review : std::uint8_t { unstated, reviewed, unreviewed } review = Review::unstated;

    friend bool operator==(const TypedId&, const TypedId&) = default;
};

// A word may name its sequence several times: "gi|129295|ref|NP_000001.2|".
struct IdWord {
    std::vector<TypedId> ids;  // At least one. A word in none of the forms is one local ID.
    // Why makeblastdb would refuse the word, to follow "ID 'word' "; empty if it would not.
    std::string_view fault = {};
};

// `word` is id_of(title). A bare accession is known only in a sequence of its own `alphabet`.
[[nodiscard]] IdWord split_id_word(std::string_view word, Alphabet alphabet);

// With its tag: "lcl|loc1", "ref|WP_000002.1|", and "pdb|1ABC| " for an entry without a chain.
[[nodiscard]] std::string tagged_text(const TypedId& id);

// A word that split_id_word reads as these IDs. It has no tag wherever that loses nothing.
[[nodiscard]] std::string id_word_of(std::span<const TypedId> ids, Alphabet alphabet);

}  // namespace strandline
