#include "index/blast/selection.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace strandline::blast {
namespace {

// The number of its last bit, then a bit for each sequence of a volume, from the highest bit of each byte.
Bitmap read_mask(const std::string& path) {
    const VolumeFile file(path);
    const std::uint64_t count = std::uint64_t{file.number_at(0)} + 1;
    const std::string bytes = file.read(4, (count + 7) / 8);
    Bitmap mask(count, false);
    for (std::uint64_t at = 0; at < bytes.size(); ++at)
        for (unsigned bits = static_cast<unsigned char>(bytes[at]); bits != 0; bits &= bits - 1)
            if (const std::uint64_t bit = 8 * at + 7 - std::countr_zero(bits); bit < count)
                mask.set(bit, true);
    return mask;
}

std::uint64_t bit_count(const Bitmap& bitmap) { return bitmap.words.size() * Bitmap::kWordBits; }

Range range_of(const AliasFilter& filter, Range ordinals) {
    const std::uint64_t begin = std::clamp(filter.first - 1, ordinals.begin, ordinals.end);
    return {begin, std::clamp(filter.last, begin, ordinals.end)};
}

// A membership bit usually comes with a mask that says the same. The header that has a listed taxon must also
// be the one that meets any other demand.
bool must_read_headers(const AliasFilter& filter) {
    if (std::ranges::count(filter.lists, ListKind::taxa, &ListFile::kind) > 0)
        return filter.lists.size() > 1 || filter.membership_bit != 0;
    return filter.membership_bit != 0 && filter.mask_files.empty();
}

}  // namespace

Selection::Selection(const std::vector<OpenVolume>& volumes, const IdFinder& find, const TaxonIndex& taxa)
    : sequence_count_(volumes.back().ordinals.end), ordinals_(sequence_count_, false) {
    for (const OpenVolume& volume : volumes) {
        for (const AliasFilter& filter : volume.filters) {
            for (const std::string& path : filter.mask_files)
                if (!masks_.contains(path)) masks_.emplace(path, read_mask(path));
            for (const ListFile& list : filter.lists) {
                if (!lists_.contains(list)) read_list(list, volume.volume->alphabet(), find);
                if (list.kind == ListKind::taxa) find_taxa(lists_.at(list), volume, taxa);
            }
            add_taken(volume, filter);
        }
    }
}

void Selection::read_list(const ListFile& list, Alphabet alphabet, const IdFinder& find) {
    const VolumeFile file(list.path);
    std::vector<std::string> ids =
        parse_id_list(file.read(0, file.size()), list.kind, list.path, Fault::database);
    TaxonSet taxa;
    if (list.kind == ListKind::taxa)
        for (const std::string& digits : std::exchange(ids, {})) taxa.add(std::stoul(digits));
    Bitmap named(sequence_count_, false);
    for (const std::string& id : ids)
        for (const std::uint64_t ordinal : find(id)) named.set(ordinal, true);
    lists_.emplace(list, List{IdSet(ids, {alphabet, true}), std::move(taxa), std::move(named)});
}

void Selection::find_taxa(List& list, const OpenVolume& volume, const TaxonIndex& index) {
    index.for_each(volume, volume.ordinals, [&](std::uint64_t ordinal, std::span<const TaxonId> taxa) {
        if (std::ranges::any_of(taxa, [&](TaxonId taxon) { return list.taxa.contains(taxon); }))
            list.ordinals.set(ordinal, true);
    });
}

// Steps through the bits of a mask or a list, which may take very few of a volume's sequences.
void Selection::add_taken(const OpenVolume& volume, const AliasFilter& filter) {
    const Range range = range_of(filter, volume.ordinals);
    const auto next_candidate = [&](std::uint64_t from) {
        if (!filter.lists.empty())
            return lists_.at(filter.lists.front()).ordinals.find(true, {from, range.end});
        if (filter.mask_files.empty()) return from;
        const Bitmap& mask = masks_.at(filter.mask_files.front());
        const std::uint64_t first = volume.ordinals.begin, end = std::min(range.end - first, bit_count(mask));
        const std::uint64_t bit = mask.find(true, {from - first, end});
        return bit < end ? first + bit : range.end;
    };
    const auto has_taken_header = [&](std::uint64_t ordinal) {
        return std::ranges::any_of(volume.volume->deflines(ordinal - volume.ordinals.begin),
                                   [&](const Defline& defline) { return takes(filter, defline); });
    };
    const bool reads_headers = must_read_headers(filter);
    for (std::uint64_t ordinal = next_candidate(range.begin); ordinal < range.end;
         ordinal = next_candidate(ordinal + 1))
        if (takes(volume, filter, ordinal) && (!reads_headers || has_taken_header(ordinal)))
            ordinals_.set(ordinal, true);
}

bool Selection::takes(const OpenVolume& volume, const AliasFilter& filter, std::uint64_t ordinal) const {
    const std::uint64_t number = ordinal - volume.ordinals.begin;
    const auto is_in_mask = [&](const std::string& path) {
        const Bitmap& mask = masks_.at(path);
        return number < bit_count(mask) && mask.get(number);
    };
    const auto is_in_list = [&](const ListFile& list) { return lists_.at(list).ordinals.get(ordinal); };
    return ordinal + 1 >= filter.first && ordinal < filter.last &&
           std::ranges::all_of(filter.mask_files, is_in_mask) &&
           std::ranges::all_of(filter.lists, is_in_list);
}

bool Selection::takes(const AliasFilter& filter, const Defline& defline) const {
    const auto is_in_list = [&](const ListFile& file) {
        const List& list = lists_.at(file);
        if (file.kind != ListKind::taxa) return list.ids.names(defline.id);
        const auto is_listed = [&](TaxonId taxon) { return list.taxa.contains(taxon); };
        return is_listed(defline.taxon) || std::ranges::any_of(defline.further_taxa, is_listed);
    };
    return (filter.membership_bit == 0 || defline.is_member(filter.membership_bit)) &&
           std::ranges::all_of(filter.lists, is_in_list);
}

void Selection::keep_taken(const OpenVolume& volume, std::uint64_t ordinal,
                           std::vector<Defline>& deflines) const {
    const auto is_dropped = [&](const Defline& defline) {
        return std::ranges::none_of(volume.filters, [&](const AliasFilter& filter) {
            return takes(volume, filter, ordinal) && takes(filter, defline);
        });
    };
    if (deflines.size() > 1 && !std::ranges::all_of(deflines, is_dropped))
        std::erase_if(deflines, is_dropped);
}

}  // namespace strandline::blast
