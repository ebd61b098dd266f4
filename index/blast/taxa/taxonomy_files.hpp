// The files that tell of taxa, which all BLAST databases on a machine share.
#pragma once
#include <string>
#include <vector>

#include "taxonomy/taxonomy.hpp"

namespace strandline::blast {

// Paths, which are empty for files that are absent.
struct TaxonomyFiles {
    std::string name_index, name_text;  // taxdb.bti and taxdb.btd: both or neither.
    std::string tree;                   // taxonomy4blast.sqlite3.
};

// The names and the tree each come from the first folder that has them.
[[nodiscard]] TaxonomyFiles find_taxonomy_files(const std::vector<std::string>& folders);

// One source, or none if there are no files. It reads only their heads. Damage throws Fault::database.
[[nodiscard]] Taxonomy::Sources open_taxonomy(const TaxonomyFiles& files);

}  // namespace strandline::blast
