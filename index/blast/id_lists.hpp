// BLAST's lists of IDs, as text or in the binary forms of blastdb_aliastool.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace strandline::blast {

enum class ListKind { ids, gis, traces, taxa };

// GIs come out as "gi|N", traces as "gnl|ti|N" and taxa as numbers. Damage throws `fault`, naming `path`.
[[nodiscard]] std::vector<std::string> parse_id_list(std::string_view bytes, ListKind kind,
                                                     const std::string& path, Fault fault);

}  // namespace strandline::blast
