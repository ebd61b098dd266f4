// Finds sequences by a part of their IDs, such as P12345 in sp|P12345|NAME, where IDs are not parsed.
#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "index/database.hpp"
#include "index/id_keys.hpp"

namespace strandline {

// No index holds such parts, so all that will be asked for are sought together, in one pass over the titles.
// They are the names that a parsed ID would have, and the second field of a form that is not NCBI's.
class InnerIds {
public:
    InnerIds(const Database& database, std::span<const std::string> wanted);

    // For one of those wanted. In input order.
    [[nodiscard]] std::vector<std::uint64_t> find(const std::string& id) const;

private:
    const Database& database_;
    IdKeys id_keys_;
    std::unordered_map<std::string, std::vector<std::uint64_t>> subjects_;  // By key.
};

}  // namespace strandline
