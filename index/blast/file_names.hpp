// The names of a BLAST database's files.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

#include "sequence/alphabet.hpp"

namespace strandline {

// "NAME.psq" or "NAME.nsq" for the ending "sq".
[[nodiscard]] inline std::string blast_file(const std::string& name, Alphabet alphabet,
                                            std::string_view ending) {
    return (name + (alphabet == Alphabet::protein ? ".p" : ".n")).append(ending);
}

// Of version 5's index of IDs, whose name is in the head of each volume beside it.
[[nodiscard]] inline std::string accession_path(const std::string& volume,
                                                const std::string& accession_file) {
    return std::filesystem::path(volume).replace_filename(accession_file);
}

}  // namespace strandline
