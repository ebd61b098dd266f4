// Databases under BLAST's file names: NAME.pin, NAME.psq and so on, with an n for nucleotides.
//
// NAME.psq or NAME.nsq may also be a Strandline database, beside placeholders for the other files: the
// makeblastdb of release 0.1.0 wrote those.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/source.hpp"
#include "index/blast/file_names.hpp"

namespace strandline {

[[nodiscard]] constexpr std::string_view blast_type_name(Alphabet alphabet) {
    return alphabet == Alphabet::protein ? "Protein" : "Nucleotide";
}

// The working folder, as an empty string, then those of the variable BLASTDB, then those of .ncbirc.
[[nodiscard]] std::vector<std::string> blast_search_path();

// BLAST's database or ours, along the search path. Throws Fault::usage if the name has one of each type and
// no type is given.
[[nodiscard]] std::optional<Source> find_blast_name(const std::string& name,
                                                    std::optional<Alphabet> alphabet);

// The database that this index, alias, header or sequence file is part of, if it is.
[[nodiscard]] std::optional<Source> find_blast_owner(const std::string& file,
                                                     std::optional<Alphabet> alphabet);

}  // namespace strandline
