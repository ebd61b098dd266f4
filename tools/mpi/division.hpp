// How a search is shared out among ranks. Every rank works this out alike, without a message.
#pragma once
#include <cstdint>
#include <vector>

#include "scan/subject_set.hpp"
#include "search/query_queue.hpp"

namespace strandline {

enum class Division : std::uint8_t { database, queries };

// For each rank, consecutive subjects with about an equal share of the set's letters. A part may be empty.
[[nodiscard]] std::vector<Range> parts_of_database(const SubjectSet& subjects, int ranks);

// Deals out queries in their order, each to the rank with the least work so far.
class QueryDealer {
public:
    explicit QueryDealer(int ranks) : loads_(ranks) {}

    [[nodiscard]] int rank_of_next(const Sequence& query);
    [[nodiscard]] double largest_share() const;

private:
    std::vector<std::uint64_t> loads_;
};

// Reads as many queries ahead as it takes to judge.
[[nodiscard]] Division choose_division(const SubjectSet& subjects, QueryQueue& queries, int ranks);

}  // namespace strandline
