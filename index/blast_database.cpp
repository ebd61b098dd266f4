#include "index/blast_database.hpp"

#include <algorithm>
#include <array>

#include "index/blast/ids/asked_id.hpp"
#include "index/blast/taxa/taxonomy_files.hpp"
#include "index/format.hpp"
#include "sequence/seq_id.hpp"
#include "support/ascii.hpp"
#include "taxonomy/links.hpp"

namespace strandline {
namespace {

using blast::OpenVolume;

std::vector<OpenVolume> open_volumes(const blast::VolumeList& list, const OpenOptions& options) {
    std::vector<OpenVolume> volumes;
    std::uint64_t first = 0;
    for (const auto& [head, filters] : list.volumes) {
        volumes.push_back({std::make_shared<blast::Volume>(head, options.cache_bytes() / list.volumes.size()),
                           {first, first + head.sequence_count},
                           filters});
        first += head.sequence_count;
    }
    return volumes;
}

std::vector<std::shared_ptr<const Database>> as_members(const std::vector<OpenVolume>& volumes) {
    std::vector<std::shared_ptr<const Database>> members(volumes.size());
    std::ranges::transform(volumes, members.begin(), &OpenVolume::volume);
    return members;
}

std::vector<blast::IndexedVolume> as_indexed(const std::vector<OpenVolume>& volumes) {
    std::vector<blast::IndexedVolume> indexed;
    for (const OpenVolume& open : volumes) {
        const blast::VolumeHead& head = open.volume->head();
        indexed.push_back({head.prefix, head.accession_file, open.ordinals.begin, head.sequence_count});
    }
    return indexed;
}

void add_matches(const OpenVolume& open, const IdMatch& found, std::vector<std::uint64_t>& ordinals) {
    std::erase_if(ordinals, [&](std::uint64_t ordinal) {
        return !found.subjects.empty() && ordinal >= open.ordinals.begin && ordinal < open.ordinals.end;
    });
    for (const std::uint64_t subject : found.subjects) ordinals.push_back(open.ordinals.begin + subject);
}

// False also if the volume seems to have IDs of that kind, but their index is not there.
bool is_indexed(std::string_view id, const blast::Volume& volume, blast::IdIndex::Coverage coverage) {
    const SeqId& first = volume.first_id();
    const bool is_gi = id.starts_with("gi|");
    if (!coverage.gis && first.gi != 0 && (is_gi || ascii::is_number(id))) return false;
    if (!coverage.names && !is_gi && !without_gi(first).starts_with("gi|")) return false;
    return coverage.any();
}

bool may_hide_headers(const OpenVolume& open) {
    return std::ranges::any_of(open.filters, [](const blast::AliasFilter& filter) {
        return !filter.lists.empty() || filter.membership_bit != 0;
    });
}

}  // namespace

BlastDatabase::BlastDatabase(const blast::VolumeList& list, const OpenOptions& options)
    : BlastDatabase(list, open_volumes(list, options), options) {}

BlastDatabase::BlastDatabase(const blast::VolumeList& list, std::vector<OpenVolume> volumes,
                             const OpenOptions& options)
    : JoinedDatabase(as_members(volumes), list.title, options),
      volumes_(std::move(volumes)),
      other_files_(list.other_files),
      taxonomy_folders_(list.taxonomy_folders),
      stated_size_(list.size),
      ids_(as_indexed(volumes_), alphabet()) {
    std::uint64_t bytes = 0;
    for (const OpenVolume& open : volumes_) {
        bytes += open.volume->sequence_bytes();
        is_filtered_ = is_filtered_ || std::ranges::count(open.filters, blast::AliasFilter{}) == 0;
    }
    fits_in_memory_ = options.has_room_for(bytes);
}

std::uint64_t BlastDatabase::file_bytes() const {
    std::uint64_t bytes = 0;
    for (const OpenVolume& open : volumes_) bytes += open.volume->file_bytes();
    return bytes;
}

std::uint64_t BlastDatabase::fingerprint() const {
    std::uint64_t hash = JoinedDatabase::fingerprint();
    for (const std::string& path : other_files_)
        hash = format::hash(format::bytes_of(std::array{hash, blast::VolumeFile(path).fingerprint()}));
    return hash;
}

const OpenVolume& BlastDatabase::volume_of(std::uint64_t subject) const {
    return *std::ranges::partition_point(volumes_,
                                         [&](const OpenVolume& one) { return one.ordinals.end <= subject; });
}

SubjectHeaders BlastDatabase::headers(std::uint64_t subject) const {
    const OpenVolume& open = volume_of(subject);
    std::vector<blast::Defline> deflines = open.volume->deflines(subject - open.ordinals.begin);
    if (is_filtered_) selection().keep_taken(open, subject, deflines);
    return blast::headers_of(deflines);
}

// The index has the taxa of hidden headers too. That matters only where a sequence has several.
void BlastDatabase::for_each_taxon(const TaxonVisitor& visit) const {
    for (const OpenVolume& open : volumes_) {
        const Bitmap* const taken = may_hide_headers(open) ? &selection().ordinals() : nullptr;
        const auto visit_all = [&](Range subjects) {
            taxa_.for_each(open, subjects, [&](std::uint64_t subject, std::span<const TaxonId> taxa) {
                std::vector<TaxonId> shown;
                if (taken && taxa.size() > 1 && taken->get(subject))
                    taxa = shown = distinct_taxa(headers(subject).taxa);
                for (const TaxonId taxon : taxa) visit(subject, taxon);
            });
        };
        if (taxa_.covers(open))
            visit_all(open.ordinals);
        else
            for_each_included_of(open.ordinals, visit_all);
    }
}

const Taxonomy& BlastDatabase::taxonomy() const {
    const std::lock_guard lock(taxonomy_mutex_);
    if (!taxonomy_) taxonomy_.emplace(blast::open_taxonomy(blast::find_taxonomy_files(taxonomy_folders_)));
    return *taxonomy_;
}

IdMatch BlastDatabase::match(std::string_view id) const {
    IdMatch found{ordinals_of(id)};
    if (found.subjects.empty()) found = {ordinals_of_unindexed_name(id), 1};
    if (is_filtered_)
        std::erase_if(found.subjects, [&](std::uint64_t subject) { return is_hidden(subject, id); });
    return found;
}

// An alias may leave out the whole sequence, or only its header with this ID.
bool BlastDatabase::is_hidden(std::uint64_t subject, std::string_view id) const {
    if (!selection().ordinals().get(subject)) return true;
    const OpenVolume& open = volume_of(subject);
    std::vector<blast::Defline> deflines = open.volume->deflines(subject - open.ordinals.begin);
    const std::size_t stored = deflines.size();
    selection().keep_taken(open, subject, deflines);
    if (deflines.size() == stored) return false;
    const blast::AskedId asked(id, alphabet());
    return std::ranges::none_of(deflines,
                                [&](const blast::Defline& defline) { return asked.names(defline.id); });
}

void BlastDatabase::for_each_included(const std::function<void(Range)>& visit) const {
    for_each_included_of({0, totals().count}, visit);
}

void BlastDatabase::for_each_included_of(Range subjects, const std::function<void(Range)>& visit) const {
    if (!is_filtered_) return visit(subjects);
    const std::uint64_t end = subjects.end;
    const Bitmap& taken = selection().ordinals();
    for (Range run{subjects.begin, subjects.begin}; (run.begin = taken.find(true, {run.end, end})) < end;) {
        run.end = taken.find(false, {run.begin, end});
        visit(run);
    }
}

const blast::Selection& BlastDatabase::selection() const {
    const std::lock_guard lock(selection_mutex_);
    if (!selection_)
        selection_.emplace(
            volumes_, [this](const std::string& id) { return ordinals_of(id); }, taxa_);
    return *selection_;
}

std::vector<std::uint64_t> BlastDatabase::ordinals_of(std::string_view id) const {
    std::vector<std::uint64_t> ordinals = ids_.find(id);
    for (std::size_t i = 0; i < volumes_.size(); ++i)
        if (const blast::Volume& volume = *volumes_[i].volume; !is_indexed(id, volume, ids_.coverage(i)))
            add_matches(volumes_[i], volume.match(id), ordinals);
    return ordinals;
}

// Version 5 indexes neither entry names nor other cases of a local ID. Searching the headers for one is
// worth it in a small database, and in a volume whose first sequence has an entry name, as UniProt's do.
// Where IDs are not parsed, the headers have been searched already.
std::vector<std::uint64_t> BlastDatabase::ordinals_of_unindexed_name(std::string_view id) const {
    constexpr std::uint64_t kSmallDatabase = 50'000;
    std::vector<std::uint64_t> ordinals;
    if (!parse_seq_id(id, alphabet()).is_local) return ordinals;
    for (const OpenVolume& open : volumes_) {
        const blast::Volume& volume = *open.volume;
        if (volume.head().version == 5 && volume.info().parse_ids &&
            (totals().count <= kSmallDatabase || !volume.first_id().name.empty()))
            add_matches(open, volume.header_search().match(id, true), ordinals);
    }
    return ordinals;
}

}  // namespace strandline
