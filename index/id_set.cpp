#include "index/id_set.hpp"

#include <algorithm>
#include <utility>

namespace strandline {

IdSet::IdSet(std::span<const std::string> ids, IdKeys id_keys) : id_keys_(id_keys) {
    for (const std::string& id : ids)
        for (std::string& key : id_keys_.of_query(id)) keys_.insert(std::move(key));
}

bool IdSet::names(std::string_view header) const {
    return std::ranges::any_of(id_keys_.of_title(header),
                               [&](const std::string& key) { return keys_.contains(key); });
}

}  // namespace strandline
