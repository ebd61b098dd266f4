// Reads NCBI's dump of its taxonomy: nodes.dmp, names.dmp and merged.dmp.
#pragma once
#include <string>
#include <vector>

#include "sequence/input/text_file.hpp"

namespace strandline {

// Each of these gives the stored form. Bad input throws Fault::input. `merged` may be null.
[[nodiscard]] std::string read_ncbi_dump(input::TextFile& nodes, input::TextFile& names,
                                         input::TextFile* merged, const MessageSink& warn);
[[nodiscard]] std::string read_ncbi_dump(const std::string& folder, const MessageSink& warn);

// The paths of the three files in that order, whether they exist or not.
[[nodiscard]] std::vector<std::string> dump_files(const std::string& folder);

}  // namespace strandline
