// How large the batches of a search are.
#pragma once
#include <cstdint>

#include "scan/scanner.hpp"
#include "search/context.hpp"
#include "search/query_queue.hpp"

namespace strandline {

class BatchSizes {
public:
    // The queries of one batch may take `memory` bytes.
    BatchSizes(const Scanner& scanner, const SearchContext& context, std::uint64_t memory);

    [[nodiscard]] BatchSize next();

private:
    BatchSize full_;
    std::uint64_t next_letters_;  // It doubles until it is that of full_.
};

}  // namespace strandline
