// The names of a BLAST database's files.
#pragma once
#include <string>
#include <string_view>

#include "sequence/alphabet.hpp"

namespace strandline {

// "NAME.psq" or "NAME.nsq" for the ending "sq".
[[nodiscard]] inline std::string blast_file(const std::string& name, Alphabet alphabet,
                                            std::string_view ending) {
    return (name + (alphabet == Alphabet::protein ? ".p" : ".n")).append(ending);
}

}  // namespace strandline
