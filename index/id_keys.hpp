// The keys under which the ID index files a sequence, and under which an ID is looked for.
#pragma once
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scan/catalog.hpp"
#include "sequence/alphabet.hpp"

namespace strandline {

// Without `parse_ids`, a sequence's only key is its ID as written.
struct IdKeys {
    Alphabet alphabet = Alphabet::protein;
    bool parse_ids = false;

    // The first is the main key, which two sequences share if their IDs are the same. None is repeated.
    [[nodiscard]] std::vector<std::string> of_title(std::string_view title) const;
    // To be tried in turn.
    [[nodiscard]] std::vector<std::string> of_query(std::string_view id) const;
    // Under which a database file holds a key. Only a key tells PDB chains such as "a" and "A" apart, not its
    // hash.
    [[nodiscard]] std::uint64_t stored_hash(std::string_view key) const;
};

// Gives, in input order, the subjects that may have a key.
using KeyIndex = std::function<std::vector<std::uint64_t>(std::string_view key)>;

// SubjectCatalog::match for a catalog whose subjects are filed under these keys.
[[nodiscard]] IdMatch match_by_keys(const SubjectCatalog& catalog, const IdKeys& id_keys, std::string_view id,
                                    const KeyIndex& candidates_under);

}  // namespace strandline
