// Follows the alias files of BLAST databases (.pal, .nal) down to their volumes.
#pragma once
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "index/blast/id_lists.hpp"
#include "index/blast/volume_head.hpp"
#include "scan/catalog.hpp"

namespace strandline::blast {

struct ListFile {
    ListKind kind;
    std::string path;
    auto operator<=>(const ListFile&) const = default;
};

// What one chain of alias files takes of a volume: the sequences that meet all of this.
struct AliasFilter {
    // FIRST_OID and LAST_OID. They count from 1, and on through all volumes of the database.
    std::uint64_t first = 1, last = std::numeric_limits<std::uint64_t>::max();
    std::vector<std::string> mask_files = {};  // OIDLIST. A mask starts anew in each volume.
    std::vector<ListFile> lists = {};
    std::uint64_t membership_bit = 0;  // MEMB_BIT; 0 if there is none.
    bool operator==(const AliasFilter&) const = default;
};

struct FilteredVolume {
    VolumeHead head;
    std::vector<AliasFilter> filters;  // A sequence is taken if any of them takes it.
};

struct VolumeList {
    std::string title;
    StatedSize size;
    std::vector<FilteredVolume> volumes;   // Each once, in BLAST's order; at least one.
    std::vector<std::string> other_files;  // The alias files, and their masks and lists.
    // What the databases themselves name: prefixes of volumes, and paths of alias files.
    std::vector<std::string> near_members;
    // Where the files that tell of taxa are sought: BLAST's folders, and then those of the databases.
    std::vector<std::string> taxonomy_folders = {};
};

[[nodiscard]] bool database_exists(const std::string& prefix, Alphabet alphabet);

// The databases must exist. Members of aliases are sought as BLAST does, last of all in `folders`. Throws
// Fault::database for a missing or cut volume, or a loop.
[[nodiscard]] VolumeList list_volumes(const std::vector<std::string>& prefixes, Alphabet alphabet,
                                      const std::vector<std::string>& folders);

}  // namespace strandline::blast
