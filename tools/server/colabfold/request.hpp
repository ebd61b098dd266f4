// What a client of ColabFold's routes asks for: a mode, and chains.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "server/colabfold/pairing.hpp"

namespace strandline::server::colabfold {

struct Mode {
    std::string_view name;
    bool has_environment = false;  // The archive has a file for the environmental database.
    bool is_filtered = false;
    std::optional<Pairing> pairing = std::nullopt;
};

// Null if there is no such.
[[nodiscard]] const Mode* find_mode(std::string_view name);
// Among those of one route. Throws HttpError 400.
[[nodiscard]] const Mode& chosen_mode(std::string_view name, bool pairs);

struct Chains {
    std::string fasta;
    std::size_t count = 0;
};

// Clients count on an alignment for each chain, with a column for each of its letters. So what the readers of
// sequence files would drop or skip is refused here, with HttpError 400.
[[nodiscard]] Chains checked_chains(std::string_view fasta);

}  // namespace strandline::server::colabfold
