// The sequences that alias files take of their volumes, and the headers that they keep of each.
#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "index/blast/open_volume.hpp"
#include "index/blast/taxa/taxon_index.hpp"
#include "index/id_set.hpp"
#include "support/bitmap.hpp"
#include "taxonomy/taxon_set.hpp"

namespace strandline::blast {

// Reads the masks and lists once. Damage throws Fault::database.
class Selection {
public:
    using IdFinder = std::function<std::vector<std::uint64_t>(const std::string& id)>;
    Selection(const std::vector<OpenVolume>& volumes, const IdFinder& find, const TaxonIndex& taxa);

    [[nodiscard]] const Bitmap& ordinals() const { return ordinals_; }
    // Drops the headers for whose sake the sequence was not taken, unless those are all.
    void keep_taken(const OpenVolume& volume, std::uint64_t ordinal, std::vector<Defline>& deflines) const;

private:
    struct List {
        IdSet ids;
        TaxonSet taxa;  // A list has either these or IDs.
        Bitmap ordinals;
    };

    void read_list(const ListFile& list, Alphabet alphabet, const IdFinder& find);
    static void find_taxa(List& list, const OpenVolume& volume, const TaxonIndex& index);
    void add_taken(const OpenVolume& volume, const AliasFilter& filter);
    [[nodiscard]] bool takes(const OpenVolume& volume, const AliasFilter& filter,
                             std::uint64_t ordinal) const;
    [[nodiscard]] bool takes(const AliasFilter& filter, const Defline& defline) const;

    std::uint64_t sequence_count_;
    std::map<std::string, Bitmap> masks_;
    std::map<ListFile, List> lists_;
    Bitmap ordinals_;
};

}  // namespace strandline::blast
