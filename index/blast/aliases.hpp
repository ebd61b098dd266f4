// Follows a BLAST database's alias files (.pal, .nal) down to its volumes.
#pragma once
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "sequence/alphabet.hpp"

namespace strandline::blast {

// What one chain of alias files takes of a volume: the sequences that meet all of this.
struct Selection {
    // FIRST_OID and LAST_OID. They count from 1, and on through all volumes of the database.
    std::uint64_t first = 1, last = std::numeric_limits<std::uint64_t>::max();
    std::vector<std::string> mask_files = {};  // OIDLIST. A mask starts anew in each volume.
    std::uint64_t membership_bit = 0;          // MEMB_BIT; 0 if there is none.
};

struct SelectedVolume {
    std::string prefix;
    std::vector<Selection> selections;  // A sequence is taken if any of them takes it.
};

struct VolumeList {
    std::string title;
    std::vector<SelectedVolume> volumes;  // Each once, in BLAST's order; at least one.
};

[[nodiscard]] bool database_exists(const std::string& prefix, Alphabet alphabet);

// Throws Fault::database for a missing or cut volume, a loop, or a key that is not supported.
[[nodiscard]] VolumeList list_volumes(const std::string& prefix, Alphabet alphabet);

}  // namespace strandline::blast
