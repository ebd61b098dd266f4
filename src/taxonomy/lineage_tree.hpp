// A tree of taxa that are known by their names alone, and get numbers as they come.
#pragma once
#include <map>
#include <string>
#include <unordered_map>

#include "taxonomy/taxon_source.hpp"

namespace strandline {

inline constexpr std::string_view kNoRank = "no rank";

class LineageTree {
public:
    LineageTree();

    // Finds the taxon of this name below the record's parent, or adds it. Two that have different ranks are
    // two taxa, except at the top, where tables call Bacteria a domain or a kingdom. A new one keeps the
    // record's number if it has one, which must be free.
    TaxonId add(TaxonRecord record);

    // Throws Fault::input if it is past a limit.
    [[nodiscard]] std::string stored_form() const;

private:
    std::map<TaxonId, TaxonRecord> taxa_;
    std::unordered_multimap<std::string, TaxonRecord*> by_parent_and_name_;
};

}  // namespace strandline
