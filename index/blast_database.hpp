// NCBI's BLAST databases, read in place: versions 4 and 5, with volumes and aliases.
#pragma once
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "index/blast/ids/id_index.hpp"
#include "index/blast/selection.hpp"
#include "index/joined_database.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {

// Subjects and input positions are both BLAST's ordinals. Opening reads the alias files and the head of each
// volume; all else is read when it is needed. Damage throws Fault::database, whenever it is met.
class BlastDatabase final : public JoinedDatabase {
public:
    BlastDatabase(const blast::VolumeList& list, const OpenOptions& options);

    [[nodiscard]] const std::vector<blast::OpenVolume>& volumes() const { return volumes_; }
    [[nodiscard]] std::uint64_t file_bytes() const;

    [[nodiscard]] std::uint64_t fingerprint() const override;
    [[nodiscard]] bool fits_in_memory() const override { return fits_in_memory_; }
    [[nodiscard]] std::string title(std::uint64_t subject) const override { return headers(subject).title; }
    [[nodiscard]] IdMatch match(std::string_view id) const override;
    [[nodiscard]] bool leaves_out_subjects() const override { return is_filtered_; }
    void for_each_included(const std::function<void(Range)>& visit) const override;
    [[nodiscard]] StatedSize stated_size() const override { return stated_size_; }
    // Without version 5's lists it reads headers until one has a taxon, which may be all.
    [[nodiscard]] bool has_taxa() const override { return taxa_.has_taxa(); }
    [[nodiscard]] SubjectHeaders headers(std::uint64_t subject) const override;
    void for_each_taxon(const TaxonVisitor& visit) const override;
    [[nodiscard]] const Taxonomy& taxonomy() const override;

private:
    BlastDatabase(const blast::VolumeList& list, std::vector<blast::OpenVolume> volumes,
                  const OpenOptions& options);

    [[nodiscard]] const blast::OpenVolume& volume_of(std::uint64_t subject) const;
    [[nodiscard]] bool is_hidden(std::uint64_t subject, std::string_view id) const;
    void for_each_included_of(Range subjects, const std::function<void(Range)>& visit) const;
    [[nodiscard]] const blast::Selection& selection() const;
    [[nodiscard]] std::vector<std::uint64_t> ordinals_of(std::string_view id) const;
    [[nodiscard]] std::vector<std::uint64_t> ordinals_of_unindexed_name(std::string_view id) const;

    std::vector<blast::OpenVolume> volumes_;
    std::vector<std::string> other_files_, taxonomy_folders_;
    StatedSize stated_size_;
    blast::IdIndex ids_;
    blast::TaxonIndex taxa_{volumes_};
    bool is_filtered_ = false, fits_in_memory_ = true;
    mutable std::mutex selection_mutex_, taxonomy_mutex_;
    mutable std::optional<blast::Selection> selection_;
    mutable std::optional<Taxonomy> taxonomy_;
};

}  // namespace strandline
