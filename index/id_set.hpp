// IDs as a user lists them, against which the headers of sequences are tested.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

#include "index/id_keys.hpp"

namespace strandline {

class IdSet {
public:
    IdSet(std::span<const std::string> ids, IdKeys id_keys);

    // Whether one of the IDs names the header, of which only the first word counts.
    [[nodiscard]] bool names(std::string_view header) const;

private:
    IdKeys id_keys_;
    std::unordered_set<std::string> keys_;
};

}  // namespace strandline
