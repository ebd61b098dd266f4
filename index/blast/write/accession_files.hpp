// Version 5's files of IDs: from an ID to its sequences, with the list of volumes (.pdb), and back (.pos).
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "index/blast/write/draft.hpp"
#include "index/blast/write/headers.hpp"
#include "index/blast/write/list_file.hpp"
#include "index/record_sorter.hpp"

namespace strandline::blast::writing {

class AccessionFiles {
public:
    explicit AccessionFiles(const Draft& draft) : keys_(draft.scratch()), lists_(draft.scratch(), 1) {}

    // For every sequence in turn, or for none.
    void add(const Headers& headers, std::uint32_t ordinal);
    // `volume_sizes` count sequences.
    void write(Draft& draft, const std::vector<std::uint32_t>& volume_sizes);

private:
    void add_key(std::string_view key, std::uint32_t ordinal);

    RecordSorter keys_;
    ListFile lists_;
    std::vector<std::string> main_keys_;
    std::string record_;
};

}  // namespace strandline::blast::writing
