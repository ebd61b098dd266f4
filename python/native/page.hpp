// Results in pieces of a few megabytes, in which Python holds them or sets them aside.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "search/result.hpp"

namespace strandline::python {

// It does not change once it is made.
struct Page {
    std::vector<QueryResult> results;
    Alphabet query_alphabet = Alphabet::protein;
    std::uint64_t bytes = 0;  // Roughly, in memory.
};

// A query's result is never cut.
void cut_into_pages(std::vector<QueryResult> results, Alphabet query_alphabet,
                    const std::function<void(std::shared_ptr<Page>)>& take);

// For this process alone.
[[nodiscard]] std::string encode_page(const Page& page);
[[nodiscard]] std::shared_ptr<Page> decode_page(std::string bytes);

}  // namespace strandline::python
