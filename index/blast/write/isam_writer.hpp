// Writes a volume's ISAM indexes. Each is a data file of sorted keys, and an index file with samples of them.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "index/blast/write/draft.hpp"
#include "index/record_sorter.hpp"

namespace strandline::blast::writing {

// From text, whatever its case, to the numbers of sequences in the volume.
class TextIsamWriter {
public:
    explicit TextIsamWriter(const Draft& draft) : lines_(draft.scratch()) {}

    void add(std::string_view key, std::uint32_t number);
    [[nodiscard]] std::uint64_t data_bytes() const { return data_bytes_; }
    // `letter` is the s of ".psi" and ".psd". Without keys there are no files.
    void write(Draft& draft, std::size_t volume, char letter);

private:
    RecordSorter lines_;
    std::uint64_t data_bytes_ = 0;
    std::string line_;
};

// From GIs to the numbers of sequences in the volume.
class GiIsamWriter {
public:
    explicit GiIsamWriter(const Draft& draft) : pairs_(draft.scratch()) {}

    void add(std::uint64_t gi, std::uint32_t number);
    void write(Draft& draft, std::size_t volume);  // Without GIs there are no files.

private:
    RecordSorter pairs_;
    bool needs_64_bits_ = false;
};

}  // namespace strandline::blast::writing
