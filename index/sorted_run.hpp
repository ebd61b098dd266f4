// The unit of the builder's external sort: consecutive input sequences, sorted and packed as in a database.
#pragma once
#include <memory>
#include <tuple>
#include <vector>

#include "index/format.hpp"
#include "index/spool.hpp"

namespace strandline {

// A key of the ID index.
struct HashedKey {
    static constexpr std::uint64_t kAlias = std::uint64_t{1} << 63;

    std::uint64_t hash;
    std::uint64_t position;  // With kAlias set unless this is the sequence's main key.

    friend bool operator<(HashedKey a, HashedKey b) {
        return std::tie(a.hash, a.position) < std::tie(b.hash, b.position);
    }
};

struct SortedRun {
    explicit SortedRun(const std::shared_ptr<Scratch>& scratch)
        : lengths(scratch),
          letters(scratch),
          ambiguities(scratch),
          lowercase(scratch),
          positions(scratch),
          keys(scratch) {}

    void finish() {
        for (Spool* spool : {&lengths, &letters, &ambiguities, &lowercase, &positions, &keys})
            spool->finish();
    }

    // Each holds the records of the section of its name, but `letters` is padded to whole 64-bit words.
    Spool lengths, letters, ambiguities, lowercase, positions;
    Spool keys;  // HashedKey, ascending.
};

using SortedRuns = std::vector<std::unique_ptr<SortedRun>>;

}  // namespace strandline
