// NCBI's ISAM indexes of one volume. A data file holds sorted pairs of a key and a sequence's number, in
// pages, and an index file holds the first key of each page. Damage throws Fault::database.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/blast/ids/cached_file.hpp"

namespace strandline::blast {

// What both kinds have in common.
class IsamFiles {
protected:
    // `stem` lacks the last letter of the files' names: "nr.00.ps" for nr.00.psi and nr.00.psd.
    IsamFiles(const std::string& stem, std::uint32_t sequence_count, BlockCache& cache);

    [[nodiscard]] std::uint32_t index_number(std::uint64_t offset) const;
    [[nodiscard]] std::uint32_t checked_sequence(std::uint64_t number) const;
    [[noreturn]] void page_differs_from_sample() const;

    CachedFile index_, data_;
    std::uint32_t sequence_count_, kind_ = 0, pairs_ = 0, pages_ = 0, pairs_in_page_ = 0;
};

// GI numbers, of four or eight bytes: .pni and .pnd.
class NumericIsam : private IsamFiles {
public:
    NumericIsam(const std::string& stem, std::uint32_t sequence_count, BlockCache& cache);
    [[nodiscard]] std::vector<std::uint32_t> find(std::uint64_t key) const;

private:
    [[nodiscard]] std::uint64_t sample(std::uint64_t page) const;

    std::size_t key_bytes_;
};

// All other IDs of version 4, in lower case: .psi and .psd.
class StringIsam : private IsamFiles {
public:
    StringIsam(const std::string& stem, std::uint32_t sequence_count, BlockCache& cache);
    [[nodiscard]] std::vector<std::uint32_t> find(std::string_view key) const;
    [[nodiscard]] std::string first_key() const { return pages_ == 0 ? "" : sample(0); }

private:
    [[nodiscard]] std::string sample(std::uint64_t page) const;
    [[nodiscard]] std::string read_page(std::uint64_t page) const;
};

}  // namespace strandline::blast
