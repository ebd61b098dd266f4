// SearchOptions::per_locus. From the best alignment of a query to the worst, one is kept unless half of its
// range on the query lies, letter by letter, under so many that were kept before it.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "search/ranking.hpp"

namespace strandline {

// Drops the other alignments, and the hits that this leaves without one. Sorts the rest.
void keep_best_of_loci(std::vector<Hit>& hits, unsigned per_locus);

// Judges the hits of one query from their ranks and ranges alone, so that few need be held whole. A hit that
// loses to some of the others may win among all: what covered it may itself lose to a better alignment.
class LocusContest {
public:
    explicit LocusContest(unsigned per_locus, std::span<const Hit> hits = {}) : per_locus_(per_locus) {
        for (const Hit& hit : hits) enter(hit);
    }

    void enter(const Hit& hit);

    // Of the subjects entered so far, those with an alignment that is kept. Ascending.
    [[nodiscard]] std::vector<std::uint64_t> winners();

private:
    friend void keep_best_of_loci(std::vector<Hit>& hits, unsigned per_locus);

    struct Footprint {
        Rank rank;
        std::uint64_t subject;
        std::uint32_t place;  // Among the alignments of its hit.
        Interval range;
    };

    // Best first.
    [[nodiscard]] std::vector<Footprint> kept();

    unsigned per_locus_;
    std::vector<Footprint> footprints_;
};

}  // namespace strandline
