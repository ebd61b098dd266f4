// Gives the sequences of a new database their taxa, and writes the sections that hold them.
#pragma once
#include <optional>

#include "index/builder.hpp"
#include "index/container_writer.hpp"
#include "index/taxon_matcher.hpp"

namespace strandline {

// A header's taxa come from the tables; or else with the sequence; or else from its title.
class TaxonIntake {
public:
    // The options must outlive it. The tables take about `memory` bytes.
    TaxonIntake(const BuildOptions& options, std::uint64_t memory, const std::shared_ptr<Scratch>& scratch);

    // In input order.
    void add(const Sequence& sequence);
    // Reads the tables, and warns of sequences without a taxon. `title_at` takes an input position.
    void finish(const std::function<std::string(std::uint64_t)>& title_at);
    // Writes nothing unless some sequence has a taxon.
    void write(ContainerWriter& file) const;

private:
    // Sequences of one kind, for a warning.
    struct Tally {
        std::uint64_t count = 0, first = 0;
        void add(std::uint64_t position) { first = count++ == 0 ? position : first; }
    };

    void store(std::uint64_t position, const TaxonLinks& links);

    const BuildOptions& options_;
    std::shared_ptr<Scratch> scratch_;
    std::optional<TaxonMatcher> matcher_;
    std::uint64_t sequences_ = 0;
    bool came_with_taxa_ = false;
    Spool own_links_;  // format::PlacedLink, but not for a lone header without a taxon.
    Spool single_, several_;
    std::string taxonomy_;
    Tally without_taxon_, off_the_tree_;
};

}  // namespace strandline
