// Collects taxa in any order, checks that they form a tree, and writes its stored form.
#pragma once
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "taxonomy/stored_form.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {

class TreeBuilder {
public:
    using Field = stored_taxa::Field;

    explicit TreeBuilder(TaxonomyTraits traits) : traits_(traits) {}

    // Each of these returns false, and does nothing, if the taxon is there already, or is not.
    bool add(TaxonId id, TaxonId parent);
    bool add(const TaxonRecord& record);
    // Of several texts for a field other than a synonym, the first counts and further names are synonyms.
    bool add_text(TaxonId id, Field field, std::string_view text);
    void add_merged(MergedTaxon merged) { merged_.insert(merged); }

    struct Flaw {
        std::size_t order;  // So many taxa were added before the one at fault.
        std::string cause;
    };
    // The first taxon with a missing parent, in a cycle, too deep or, if `needs_names`, without a name.
    [[nodiscard]] std::optional<Flaw> find_flaw(bool needs_names) const;

    // There must be no flaw. Throws Fault::input if the text takes 4 GiB.
    [[nodiscard]] std::string stored_form() const;

private:
    struct Node {
        TaxonId id, parent;
        std::uint32_t fields = 0;  // A bit for each that it has.
    };
    struct Line {
        std::uint32_t node, size;
        std::uint64_t offset;
    };

    // The nodes that reach a root soon enough, each before those below it. Siblings ascend by number.
    [[nodiscard]] std::vector<std::uint32_t> top_down() const;
    [[nodiscard]] std::vector<stored_taxa::Key> number_keys(const std::vector<std::uint32_t>& place_of) const;

    TaxonomyTraits traits_;
    std::vector<Node> nodes_;
    std::unordered_map<TaxonId, std::uint32_t> node_of_;
    std::unordered_map<TaxonId, TaxonId> merged_;
    std::vector<Line> lines_;
    std::string text_;
};

// All that the taxonomy knows; empty if that is nothing. Damage throws Fault::database.
[[nodiscard]] std::string stored_form_of(const Taxonomy& taxonomy);

}  // namespace strandline
