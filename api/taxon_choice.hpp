// Lists of taxa, and the subjects that they choose.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "scan/subject_set.hpp"
#include "support/error.hpp"
#include "taxonomy/taxon_set.hpp"

namespace strandline {

struct TaxonList {
    std::vector<std::string> taxa;          // Numbers or names. 0 stands for the subjects that have none.
    std::string name = "the list of taxa";  // For messages.
    bool with_descendants = true;
    // No warning tells of taxa that the database lacks, but lacking all throws Fault::database. And a header
    // that stays keeps all its taxa, not only those that are allowed.
    bool like_blast = false;
};

// A taxon is allowed if `kept` has it, or is absent, and `excluded` does not have it. A header stays if one
// of its taxa is allowed, and a subject if one of its headers stays.
class TaxonChoice {
public:
    // Throws Fault::usage for a name that is unknown or ambiguous.
    TaxonChoice(const SubjectCatalog& catalog, const std::optional<TaxonList>& kept,
                const std::optional<TaxonList>& excluded);

    [[nodiscard]] bool allows_all() const { return !kept_ && !excluded_; }
    [[nodiscard]] bool allows(TaxonId taxon) const {
        return (!kept_ || kept_->members.contains(taxon)) &&
               !(excluded_ && excluded_->members.contains(taxon));
    }
    // Of a header that stays: whether it goes on showing this taxon.
    [[nodiscard]] bool shows(TaxonId taxon) const {
        return allows(taxon) || (kept_ && kept_->list.like_blast) ||
               (excluded_ && excluded_->list.like_blast);
    }
    // Tells it from other choices.
    [[nodiscard]] std::string description() const;
    // About the memory that it holds.
    [[nodiscard]] std::uint64_t bytes() const;
    // Those of the subjects that stay. It takes a pass over the taxa of all.
    [[nodiscard]] SubjectSet among(const SubjectSet& subjects, const MessageSink& warn) const;

private:
    struct Resolved {
        Resolved(const Taxonomy& taxonomy, TaxonList asked);
        // Warns or throws, as the list wants it, if some of its taxa are not among these.
        void check_against(const TaxonSet& present, const Taxonomy& taxonomy, const MessageSink& warn) const;
        // The taxon, with its descendants if the list wants them.
        [[nodiscard]] std::vector<TaxonId> clade_of(TaxonId top, const Taxonomy& taxonomy) const;

        TaxonList list;
        std::vector<TaxonId> tops;  // One for each of the list's taxa.
        TaxonSet members;
    };

    std::optional<Resolved> kept_, excluded_;
};

}  // namespace strandline
