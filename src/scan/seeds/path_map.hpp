// The paths of a pair's alignments, filed so that one can ask what passes through or near a place.
#pragma once
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "align/alignment.hpp"

namespace strandline::seeds {

// Every question is about a box, and concerns only the alignments that enclose it on both sequences.
class PathMap {
public:
    // Diagonals that are fewer than `separation` apart are near each other.
    explicit PathMap(std::uint32_t separation) : separation_(separation) {}

    // An alignment that does not hide others still takes its pairs of letters.
    void add(const Alignment& alignment, bool hides = true);

    [[nodiscard]] bool encloses(Region box) const;
    // Whether one path is near both the first and the last pair of the box.
    [[nodiscard]] bool hides(Region box) const;
    // Whether a path holds this pair.
    [[nodiscard]] bool takes(Anchor pair, Region box) const;
    // The query positions at which paths hold pairs of `alignment`, in the order of their beginnings.
    [[nodiscard]] std::vector<Interval> shared(const Alignment& alignment, Region box) const;

private:
    struct Owner {
        Region box;
        bool hides;
    };

    // Pairs without a gap between them.
    struct Run {
        Interval query;
        std::uint32_t subject_begin, owner;
    };

    // Visits the runs that are at most `reach` diagonals from a stretch of a diagonal and, but for that many
    // letters, overlap it on the query. A run may be visited more than once.
    template <class Visit>
    void for_each_near(Interval query, std::uint32_t subject_begin, std::uint32_t reach, Region box,
                       const Visit& visit) const;

    std::uint32_t separation_;
    std::vector<Owner> owners_;
    std::unordered_map<std::uint64_t, std::vector<Run>> runs_;  // By stretch of the query and of diagonals.
    // The boxes that lie within no earlier one, by stretch of antidiagonals: that suits a long query and a
    // long subject alike.
    std::unordered_map<std::uint64_t, std::vector<Region>> outer_boxes_;
};

// Calls visit(query interval, subject begin) for each run of pairs.
template <class Visit>
void for_each_run(const Alignment& alignment, const Visit& visit) {
    Anchor at{alignment.query.begin, alignment.subject.begin};
    for (const auto [edit, length] : alignment.path) {
        if (edit == Edit::pair) visit(Interval{at.query, at.query + length}, at.subject);
        if (edit != Edit::subject_only) at.query += length;
        if (edit != Edit::query_only) at.subject += length;
    }
}

}  // namespace strandline::seeds
