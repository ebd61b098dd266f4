// Several databases as one, each read in place.
#pragma once
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "index/database.hpp"
#include "taxonomy/taxonomy_join.hpp"

namespace strandline {

// A member's subjects and input positions follow those of the members before it. So do its letters, from the
// next packing unit on.
class JoinedDatabase : public Database {
public:
    // There is at least one member, and all have one alphabet.
    JoinedDatabase(std::vector<std::shared_ptr<const Database>> members, std::string title,
                   const OpenOptions& options = {});

    [[nodiscard]] const DatabaseInfo& info() const override { return info_; }
    [[nodiscard]] std::uint64_t fingerprint() const override;

    [[nodiscard]] Alphabet alphabet() const final { return members_.front().database->alphabet(); }
    [[nodiscard]] SubjectTotals totals() const final { return totals_; }
    [[nodiscard]] bool is_sorted() const override;
    [[nodiscard]] LengthRun run_from(std::uint64_t subject) const override;
    [[nodiscard]] std::string title(std::uint64_t subject) const override;
    [[nodiscard]] bool has_parsed_id(std::uint64_t subject) const override;
    [[nodiscard]] std::uint64_t input_position(std::uint64_t subject) const override;
    [[nodiscard]] std::uint64_t subject_at(std::uint64_t position) const override;
    [[nodiscard]] IdMatch match(std::string_view id) const override;
    [[nodiscard]] bool leaves_out_subjects() const override;
    void for_each_included(const std::function<void(Range)>& visit) const override;
    [[nodiscard]] StatedSize stated_size() const override;

    // Some members' taxa have NCBI's numbers, and others' their own. The whole then has no taxa.
    [[nodiscard]] bool has_mixed_taxa() const { return has_mixed_taxa_; }
    [[nodiscard]] bool has_taxa() const override;
    [[nodiscard]] SubjectHeaders headers(std::uint64_t subject) const override;
    void for_each_taxon(const TaxonVisitor& visit) const override;
    [[nodiscard]] const Taxonomy& taxonomy() const override;

    [[nodiscard]] std::uint64_t letter_end() const override { return letter_end_; }
    void read(Range letters, Letter* out) const override;
    void read_packed(Range letters, std::byte* out) const override;
    [[nodiscard]] std::vector<AmbiguityRun> ambiguities(Range letters) const override;
    [[nodiscard]] std::vector<Interval> lowercase(Range letters) const override;
    void prefetch(Range letters) const override;
    [[nodiscard]] bool fits_in_memory() const override { return fits_in_memory_; }

private:
    struct Member {
        std::shared_ptr<const Database> database;
        std::uint64_t first_subject, first_letter;
    };

    struct JoinedTaxa {
        JoinedTaxa(std::vector<Renumbering> renumberings, Taxonomy::Sources sources)
            : of_members(std::move(renumberings)), taxonomy(std::move(sources), true) {}

        std::vector<Renumbering> of_members;
        Taxonomy taxonomy;
    };

    [[nodiscard]] const JoinedTaxa& joined_taxa() const;
    [[nodiscard]] Renumbering renumbering_of(const Member& member) const;
    // Of a subject or an input position.
    [[nodiscard]] const Member& owner_of(std::uint64_t number) const;
    template <class Visitor>
    void for_each_share(Range letters, Visitor visit) const;

    std::vector<Member> members_;
    DatabaseInfo info_;
    SubjectTotals totals_;
    std::uint64_t letter_end_ = 0;
    bool fits_in_memory_ = true, has_mixed_taxa_ = false;
    mutable std::mutex taxa_mutex_;
    mutable std::unique_ptr<const JoinedTaxa> taxa_;  // Made when first needed.
};

}  // namespace strandline
