// How a search is shared out among ranks. Every rank works this out alike, without a message.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "scan/subject_source.hpp"

namespace strandline {

enum class Division : std::uint8_t { database, queries };

// So many queries for each rank are enough to even out their lengths.
inline constexpr std::size_t kQueriesToBalance = 32;

// Consecutive subjects with about an equal share of the letters. A part may be empty.
[[nodiscard]] Range part_of_database(const SubjectSource& source, int rank, int ranks);

// Deals out queries in their order, each to the rank with the least work so far.
class QueryDealer {
public:
    explicit QueryDealer(int ranks) : loads_(ranks) {}

    [[nodiscard]] int rank_of_next(const Sequence& query);
    [[nodiscard]] double largest_share() const;

private:
    std::vector<std::uint64_t> loads_;
};

// `first_queries` are all of them, or enough to judge by.
[[nodiscard]] Division choose_division(const SubjectSource& source, std::span<const Sequence> first_queries,
                                       int ranks);

}  // namespace strandline
