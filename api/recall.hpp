// Tells what seeds miss, by searching a sample of the queries exactly.
//
//   RecallSample sample(100);
//   seeded.run([&](const std::vector<QueryResult>& results) { sample.add(results); });
//   Search exact = seeded.exact_twin(sample.queries());
//   const Recall recall = sample.compare_with(exact);
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "api/search.hpp"

namespace strandline {

// A hit is a pair of a query and a subject.
struct Recall {
    std::uint64_t queries = 0;
    std::uint64_t exact_hits = 0, found_hits = 0;  // The second are those of the first that the seeds found.
    double seconds = 0;                            // Of the exact search.

    // From 0 to 1; empty if there was nothing to find.
    [[nodiscard]] std::optional<double> share() const;
};

// Keeps the queries whose numbers have the lowest hashes. So the sample is spread over an input of any size,
// and depends on nothing but that size.
class RecallSample {
public:
    explicit RecallSample(std::uint64_t size) : size_(size) {}

    // Takes the results of the seeded search, in any order.
    void add(std::span<const QueryResult> results);

    // The sample must outlive the stream, and get no more results.
    [[nodiscard]] SequenceStream queries() const;
    // Runs a search of queries().
    [[nodiscard]] Recall compare_with(Search& exact, const std::stop_token& stop = {}) const;

private:
    struct Member {
        Sequence query;
        std::vector<std::uint64_t> found_subjects;  // Ascending.
    };

    std::uint64_t size_;
    std::map<std::uint64_t, Member> members_by_hash_;
};

}  // namespace strandline
