// Tells whether two processes run the same search: a run and its rerun, or two ranks.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "api/search.hpp"
#include "resume/encoding.hpp"

namespace strandline {

// Hashes of all that decides the hits. Devices, limits on memory and the output's format are no part of it.
struct Fingerprint {
    std::uint64_t version = 0, queries = 0, database = 0, options = 0;
};
STRANDLINE_SERIALIZE(Fingerprint, version, queries, database, options)

// Reads the file of the queries. If they come from a pipe, their hash is 0.
[[nodiscard]] Fingerprint fingerprint_of(const Search& search, const std::string& query_file);

// "other queries", "another database" and so on; empty if the two are equal.
[[nodiscard]] std::string_view difference(const Fingerprint& one, const Fingerprint& other);

}  // namespace strandline
