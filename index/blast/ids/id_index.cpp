#include "index/blast/ids/id_index.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "index/blast/file_names.hpp"
#include "index/blast/ids/accession_index.hpp"
#include "index/blast/ids/asked_id.hpp"
#include "index/blast/ids/isam.hpp"
#include "index/blast/volume.hpp"

namespace strandline::blast {
namespace {

bool is_present(const std::string& path) {
    std::error_code error;
    return std::filesystem::exists(path, error);
}

}  // namespace

class IdIndex::Files {
public:
    Files(const std::vector<IndexedVolume>& volumes, Alphabet alphabet) : alphabet_(alphabet) {
        for (const IndexedVolume& volume : volumes) parts_.push_back(open_part(volume));
    }

    [[nodiscard]] Coverage coverage(std::size_t volume) const {
        const Part& part = parts_.at(volume);
        return {part.gis.has_value(), part.names || part.accessions != nullptr};
    }

    std::vector<std::uint64_t> find(const AskedId& id) {
        std::vector<Found> found = find_gi(id.gi());
        if (found.empty()) {
            if (!accession_indexes_.empty())
                found = find_first(id, id.version5_keys(), &Files::find_accession);
            if (has_names_)
                std::ranges::copy(find_first(id, id.version4_keys(), &Files::find_name),
                                  std::back_inserter(found));
        }
        std::ranges::stable_sort(found, {}, &Found::part);
        std::vector<std::uint64_t> ordinals;
        ordinals.reserve(found.size());
        for (const Found& one : found) ordinals.push_back(one.part->volume.first_ordinal + one.number);
        return ordinals;
    }

private:
    // The indexes of one volume.
    struct Part {
        const IndexedVolume& volume;
        std::optional<NumericIsam> gis = {};
        std::optional<StringIsam> names = {};
        const AccessionIndex* accessions = nullptr;
        Range ordinals = {};  // As `accessions` counts them.
    };
    struct Found {
        const Part* part;
        std::uint32_t number;  // In its volume.
    };

    Part open_part(const IndexedVolume& volume) {
        Part part{volume};
        if (!volume.accession_file.empty()) {
            // A volume that was renamed, or copied without the LMDB file, has lost its index.
            const std::filesystem::path prefix = volume.prefix;
            const std::string path = accession_path(volume.prefix, volume.accession_file);
            if (!is_present(path)) return part;
            const AccessionIndex& index = accession_indexes_.try_emplace(path, path, cache_).first->second;
            const std::optional<Range> ordinals = index.ordinals_of(prefix.filename(), volume.sequence_count);
            if (!ordinals) return part;
            part.ordinals = *ordinals;
            if (index.has_accessions()) part.accessions = &index;
        } else if (is_present(blast_file(volume.prefix, alphabet_, "si"))) {
            part.names.emplace(blast_file(volume.prefix, alphabet_, "s"), volume.sequence_count, cache_);
            // Without -parse_seqids, -hash_index leaves an index of the ordinals.
            if (part.names->first_key().starts_with("gnl|bl_ord_id|")) return {volume};
            has_names_ = true;
        }
        if (is_present(blast_file(volume.prefix, alphabet_, "ni")))
            part.gis.emplace(blast_file(volume.prefix, alphabet_, "n"), volume.sequence_count, cache_);
        return part;
    }

    [[nodiscard]] std::vector<Found> find_gi(std::uint64_t gi) const {
        std::vector<Found> found;
        if (gi == 0) return found;
        for (const Part& part : parts_)
            if (part.gis)
                for (const std::uint32_t number : part.gis->find(gi)) found.push_back({&part, number});
        return found;
    }

    [[nodiscard]] std::vector<Found> find_name(std::string_view key) const {
        std::vector<Found> found;
        for (const Part& part : parts_)
            if (part.names)
                for (const std::uint32_t number : part.names->find(key)) found.push_back({&part, number});
        return found;
    }

    [[nodiscard]] std::vector<Found> find_accession(std::string_view key) const {
        std::vector<Found> found;
        for (const auto& [path, index] : accession_indexes_)
            for (const std::uint32_t ordinal : index.find(key))
                for (const Part& part : parts_)
                    if (part.accessions == &index && ordinal >= part.ordinals.begin &&
                        ordinal < part.ordinals.end)
                        found.push_back({&part, static_cast<std::uint32_t>(ordinal - part.ordinals.begin)});
        return found;
    }

    // What the first key finds that finds anything.
    std::vector<Found> find_first(const AskedId& id, const std::vector<IndexKey>& keys,
                                  std::vector<Found> (Files::*look_up)(std::string_view) const) {
        for (const IndexKey& key : keys) {
            std::vector<Found> found = (this->*look_up)(key.text);
            if (key.is_vague) std::erase_if(found, [&](const Found& one) { return !has_id(one, id); });
            if (!found.empty()) return found;
        }
        return {};
    }

    bool has_id(const Found& found, const AskedId& id) {
        if (open_part_ != found.part) {
            open_volume_ =
                std::make_unique<Volume>(read_volume_head(found.part->volume.prefix, alphabet_), 0);
            open_part_ = found.part;
        }
        return std::ranges::any_of(open_volume_->deflines(found.number),
                                   [&](const Defline& defline) { return id.names(defline.id); });
    }

    Alphabet alphabet_;
    BlockCache cache_;
    std::map<std::string, AccessionIndex> accession_indexes_;  // By path.
    std::vector<Part> parts_;
    bool has_names_ = false;
    const Part* open_part_ = nullptr;  // Whose headers were read last.
    std::unique_ptr<Volume> open_volume_;
};

IdIndex::IdIndex(std::vector<IndexedVolume> volumes, Alphabet alphabet)
    : volumes_(std::move(volumes)), alphabet_(alphabet) {}

IdIndex::~IdIndex() = default;

IdIndex::Files& IdIndex::files() const {
    if (!files_) files_ = std::make_unique<Files>(volumes_, alphabet_);
    return *files_;
}

std::vector<std::uint64_t> IdIndex::find(std::string_view id) const {
    const AskedId asked(id, alphabet_);
    const std::scoped_lock lock(mutex_);
    return files().find(asked);
}

IdIndex::Coverage IdIndex::coverage(std::size_t volume) const {
    const std::scoped_lock lock(mutex_);
    return files().coverage(volume);
}

}  // namespace strandline::blast
