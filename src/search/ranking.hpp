// The order of hits and of their alignments, and the cut to the top N.
#pragma once
#include <cstdint>
#include <vector>

#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// All E-values below this tie.
inline constexpr double kLeastEvalue = 1e-180;

// Subjects rank by E-value, then by raw score, then by later input position.
class Rank {
public:
    // An E-value that is not a number ties with all others.
    Rank(double evalue, int score, std::uint64_t input_position)
        : evalue_(evalue >= kLeastEvalue ? evalue : 0), score_(score), input_position_(input_position) {}
    explicit Rank(const Hit& hit)
        : Rank(hit.hsps.front().evalue, hit.hsps.front().score, hit.input_position) {}

    [[nodiscard]] double evalue() const { return evalue_; }
    [[nodiscard]] int score() const { return score_; }

    // Whether this one comes first.
    [[nodiscard]] bool operator<(const Rank& other) const {
        if (evalue_ != other.evalue_) return evalue_ < other.evalue_;
        return score_ != other.score_ ? score_ > other.score_ : input_position_ > other.input_position_;
    }

private:
    double evalue_;
    int score_;
    std::uint64_t input_position_;
};

// The first `sorted` are in order already.
void sort_hits(std::vector<Hit>& hits, std::size_t sorted = 0);
// Best first; equal ones by their end in the subject, then in the query.
void sort_hsps(std::vector<Hsp>& hsps);

// Winnows the sorted hits of a whole database, then cuts them to the top N or to those near the best. The
// result must have its query.
void cut_to_top(QueryResult& result, const SearchOptions& options);

// Joins the results of one query against separate parts of a database. The parts must have been searched
// with options_for_parts(options).
[[nodiscard]] QueryResult merge_parts(std::vector<QueryResult> parts, const SearchOptions& options);

[[nodiscard]] SearchOptions options_for_parts(SearchOptions options);

}  // namespace strandline
