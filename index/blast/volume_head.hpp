// The head of a volume's index file (.pin, .nin): what is known of the volume without reading further.
#pragma once
#include <cstdint>
#include <string>

#include "sequence/alphabet.hpp"

namespace strandline::blast {

struct VolumeHead {
    std::string prefix;  // The volume's path without an extension.
    Alphabet alphabet = Alphabet::protein;
    std::uint32_t version = 0;
    std::string title = {}, date = {};
    std::string accession_file = {};  // The name of version 5's index of IDs.
    std::uint32_t sequence_count = 0, longest = 0;
    std::uint64_t letter_count = 0;
    std::uint64_t tables_offset = 0;

    // Tables of big-endian offsets follow the head, each with an entry more than there are sequences. Only
    // DNA has the last.
    enum Table { header_starts, sequence_starts, ambiguity_starts };
    [[nodiscard]] std::uint64_t place_of(unsigned table, std::uint64_t number) const {
        return tables_offset + 4 * (table * (std::uint64_t{sequence_count} + 1) + number);
    }
};

// Throws Fault::database.
[[nodiscard]] VolumeHead read_volume_head(const std::string& prefix, Alphabet alphabet);

}  // namespace strandline::blast
