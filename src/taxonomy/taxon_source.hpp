// A store of what is known about taxa: their names, and their places in a tree.
#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sequence/taxon_link.hpp"

namespace strandline {

// No taxon lies further below a root.
inline constexpr unsigned kDeepestTaxon = 1000;

// Whatever is not known is empty.
struct TaxonRecord {
    TaxonId id = kNoTaxon;
    TaxonId parent = kNoTaxon;  // None for a root.
    std::string rank = {}, name = {}, common_name = {};
    // If these two are empty, the ancestors give them.
    std::string blast_name = {}, superkingdom = {};
    std::vector<std::string> synonyms = {};

    // Visits all that a user may call it, apart from empty ones.
    template <class Visitor>
    void for_each_name(Visitor visit) const {
        for (const std::string* one : {&name, &common_name})
            if (!one->empty()) visit(*one);
        for (const std::string& one : synonyms) visit(one);
    }
    friend bool operator==(const TaxonRecord&, const TaxonRecord&) = default;
};

struct TaxonomyTraits {
    bool has_names = false, has_tree = false;
    bool has_own_numbers = false;  // They are not NCBI's, and mean nothing elsewhere.
    friend bool operator==(TaxonomyTraits, TaxonomyTraits) = default;
};

// A number that was given up, and the one that took its place.
using MergedTaxon = std::pair<TaxonId, TaxonId>;

// All functions may be called from several threads. They check what they read, and throw Fault::database.
class TaxonSource {
public:
    virtual ~TaxonSource() = default;

    [[nodiscard]] virtual TaxonomyTraits traits() const = 0;
    // Two sources that have the same one say the same.
    [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;
    // A merged number gives the record of the taxon that took its place.
    [[nodiscard]] virtual std::optional<TaxonRecord> find(TaxonId id) const = 0;
    // The taxon and all below it, in any order. Empty if it is unknown.
    [[nodiscard]] virtual std::vector<TaxonId> clade(TaxonId id) const = 0;
    // Those that have this among their names, whatever its case.
    [[nodiscard]] virtual std::vector<TaxonId> named(std::string_view name) const = 0;
    // Visits every taxon once. Each parent is visited too; if the numbers are its own, before its children.
    virtual void for_each(const std::function<void(const TaxonRecord&)>& visit) const = 0;
    [[nodiscard]] virtual std::vector<MergedTaxon> merged() const { return {}; }
};

}  // namespace strandline
