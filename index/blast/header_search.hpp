// Finds IDs in a volume's headers themselves, where no index of NCBI's has them.
#pragma once
#include <cstdint>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "scan/catalog.hpp"

namespace strandline::blast {

class Volume;

// The first few look-ups each search the bytes of the header file. Further ones repay decoding all headers,
// for an index in memory. May be used from several threads.
class HeaderSearch {
public:
    explicit HeaderSearch(const Volume& volume) : volume_(volume) {}

    // `is_verbatim` says that a header with this ID holds its text, in some case. A parsed one may not, since
    // its fields and numbers are stored apart.
    [[nodiscard]] IdMatch match(std::string_view id, bool is_verbatim) const;

private:
    [[nodiscard]] bool prepare_index(bool is_needed) const;
    [[nodiscard]] std::vector<std::uint64_t> indexed_under(std::string_view key) const;

    const Volume& volume_;
    mutable std::mutex mutex_;
    mutable unsigned searches_ = 0;
    mutable std::vector<std::pair<std::uint32_t, std::uint32_t>> index_;  // A key's hash and its subject.
};

}  // namespace strandline::blast
