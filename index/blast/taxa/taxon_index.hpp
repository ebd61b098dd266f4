// The taxa of many sequences at once: from version 5's lists (.pot, .not), or else from the headers.
#pragma once
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/blast/open_volume.hpp"

namespace strandline::blast {

// It knows nothing of what aliases leave out. Opens nothing until it is asked, and may be asked from several
// threads. Damage throws Fault::database.
class TaxonIndex {
public:
    // Hears a sequence's distinct_taxa().
    using Visitor = std::function<void(std::uint64_t ordinal, std::span<const TaxonId> taxa)>;

    // The volumes must outlive this, and only they may be passed to it.
    explicit TaxonIndex(const std::vector<OpenVolume>& volumes) : volumes_(volumes) {}

    // Whether the volume's headers can stay unread.
    [[nodiscard]] bool covers(const OpenVolume& open) const { return place_of(open).has_value(); }
    void for_each(const OpenVolume& open, Range ordinals, const Visitor& visit) const;
    [[nodiscard]] bool has_taxa() const;

private:
    // One file has the lists of all volumes that were made together, whichever of them are open.
    struct Place {
        std::string prefix;          // Of that file.
        std::uint64_t first, count;  // The volume's first list, and the number of all.
    };

    [[nodiscard]] const std::optional<Place>& place_of(const OpenVolume& open) const;
    [[nodiscard]] bool has_taxa(const OpenVolume& open) const;

    const std::vector<OpenVolume>& volumes_;
    mutable std::mutex places_mutex_, has_taxa_mutex_;
    mutable std::vector<std::optional<Place>> places_;  // Empty, or one for each volume.
    mutable std::optional<bool> has_taxa_;
};

}  // namespace strandline::blast
