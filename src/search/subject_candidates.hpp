// The candidates of one query and one subject.
#pragma once
#include <limits>
#include <span>
#include <utility>

#include "scan/scanner.hpp"
#include "search/query.hpp"

namespace strandline {

// All of them, sorted by strand and frame. They count their strands among the query's.
struct SubjectCandidates {
    const Query* query = nullptr;
    std::span<const Candidate> candidates;
    Range letters;  // Of the subject.
    // A hit with a higher one would not enter the query's list. As Rank has it.
    double worst_useful_evalue = std::numeric_limits<double>::infinity();
};

// Visits each stretch of equal key in a sorted list.
template <class Key, class Visit>
void for_each_stretch(std::span<const Candidate> candidates, Key key, Visit visit) {
    for (std::size_t begin = 0, end = 0; begin < candidates.size(); begin = end) {
        while (end < candidates.size() && key(candidates[end]) == key(candidates[begin])) ++end;
        visit(candidates.subspan(begin, end - begin));
    }
}

// Visits the candidates of each strand and frame.
template <class Visit>
void for_each_pair(const SubjectCandidates& subject, Visit visit) {
    for_each_stretch(
        subject.candidates, [](const Candidate& one) { return std::pair(one.strand, one.frame); }, visit);
}

}  // namespace strandline
