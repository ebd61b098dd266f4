#include "index/blast/taxa/taxon_index.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "index/blast/file_names.hpp"
#include "index/blast/ids/accession_index.hpp"
#include "index/blast/taxa/taxon_lists.hpp"
#include "support/paths.hpp"
#include "taxonomy/links.hpp"

namespace strandline::blast {
namespace {

constexpr std::uint64_t kSequencesAtOnce = 4096;

Range step_from(std::uint64_t begin, Range all) {
    return {begin, std::min(all.end, begin + kSequencesAtOnce)};
}

}  // namespace

// Only the index of accessions says where a volume's sequences lie among those of the others.
const std::optional<TaxonIndex::Place>& TaxonIndex::place_of(const OpenVolume& open) const {
    const std::lock_guard lock(places_mutex_);
    if (places_.empty()) {
        BlockCache cache;
        std::map<std::string, AccessionIndex> indexes;
        const auto find = [&](const VolumeHead& head) -> std::optional<Place> {
            const std::string path = accession_path(head.prefix, head.accession_file);
            if (!is_file(path)) return std::nullopt;
            const std::string prefix = std::filesystem::path(path).replace_extension();
            if (!is_file(blast_file(prefix, head.alphabet, "ot"))) return std::nullopt;
            const AccessionIndex& index = indexes.try_emplace(path, path, cache).first->second;
            const std::optional<Range> lists =
                index.ordinals_of(std::filesystem::path(head.prefix).filename(), head.sequence_count);
            if (!lists) return std::nullopt;
            return Place{prefix, lists->begin, index.sequence_count()};
        };
        std::vector<std::optional<Place>> places;
        places.reserve(volumes_.size());
        for (const OpenVolume& one : volumes_) places.push_back(find(one.volume->head()));
        places_ = std::move(places);
    }
    return places_[&open - volumes_.data()];
}

void TaxonIndex::for_each(const OpenVolume& open, Range ordinals, const Visitor& visit) const {
    const std::optional<Place>& place = place_of(open);
    std::optional<TaxonLists> lists;
    if (place) lists.emplace(blast_file(place->prefix, open.volume->alphabet(), "ot"), place->count);
    const std::uint64_t first = open.ordinals.begin;
    for (std::uint64_t ordinal = ordinals.begin; ordinal < ordinals.end;) {
        const Range step = step_from(ordinal - first, {ordinals.begin - first, ordinals.end - first});
        if (lists)
            lists->for_each({place->first + step.begin, place->first + step.end},
                            [&](std::span<const TaxonId> taxa) { visit(ordinal++, taxa); });
        else
            for (const TaxonLinks& links : open.volume->taxa(step)) visit(ordinal++, distinct_taxa(links));
    }
}

bool TaxonIndex::has_taxa() const {
    const std::lock_guard lock(has_taxa_mutex_);
    if (!has_taxa_)
        has_taxa_ = std::ranges::any_of(volumes_, [this](const OpenVolume& open) { return has_taxa(open); });
    return *has_taxa_;
}

// The file .pto has a count for each taxon and an ordinal for each of its sequences. So its size tells
// whether all sequences have one and the same, and then the first speaks for the rest.
bool TaxonIndex::has_taxa(const OpenVolume& open) const {
    Range telling = open.ordinals;
    if (const std::optional<Place>& place = place_of(open)) {
        std::error_code ignored;
        const std::string members = blast_file(place->prefix, open.volume->alphabet(), "to");
        if (std::filesystem::file_size(members, ignored) == 4 * (place->count + 1))
            telling.end = std::min(telling.end, telling.begin + 1);
    }
    bool found = false;
    for (std::uint64_t begin = telling.begin; begin < telling.end && !found; begin += kSequencesAtOnce)
        for_each(open, step_from(begin, telling), [&](std::uint64_t, std::span<const TaxonId> taxa) {
            found = found || std::ranges::max(taxa) != kNoTaxon;
        });
    return found;
}

}  // namespace strandline::blast
