// The records of a taxonomy as a database file holds it. docs/database.md defines them; they never change.
#pragma once
#include <cstdint>
#include <string_view>

#include "sequence/taxon_link.hpp"

namespace strandline::stored_taxa {

// The three tables follow it in this order, and then the text.
struct Head {
    std::uint32_t flags, node_count, number_count, name_count;
    std::uint64_t fingerprint;
};
inline constexpr std::uint32_t kHasNames = 1, kHasTree = 2, kHasOwnNumbers = 4;

// Each comes before all that lie below it, and those follow it without a gap.
struct Node {
    TaxonId id, parent;
    std::uint32_t clade_end;  // The place after the last node below it.
    std::uint32_t text_end;   // Its lines begin where those of the node before end.
};

// Ascending by `key`: a taxon's number, or name_key() of one of its names.
struct Key {
    std::uint32_t key, place;
    auto operator<=>(const Key&) const = default;
};

// The first byte of a line of text.
enum class Field : char {
    rank = 'r',
    name = 'n',
    common_name = 'c',
    blast_name = 'b',
    superkingdom = 'k',
    synonym = 's'
};

[[nodiscard]] std::uint32_t name_key(std::string_view name);

}  // namespace strandline::stored_taxa
