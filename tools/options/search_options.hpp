// Turns the options of the native commands into what the library takes.
#pragma once
#include <optional>
#include <string_view>

#include "job/search_job.hpp"

namespace strandline {

// From an option whose value is "protein" or "dna".
[[nodiscard]] std::optional<Alphabet> alphabet_of(const Arguments& arguments, std::string_view option);
[[nodiscard]] Hardware hardware_of(const Arguments& arguments);

// The two commands that search a database.
inline constexpr std::string_view kSearch = "search", kClassify = "classify";

// All of a job but the names of its queries and databases: for `align`, and for those two.
[[nodiscard]] SearchJob align_settings(const Arguments& arguments);
[[nodiscard]] SearchJob search_settings(const Arguments& arguments);
// With those names.
[[nodiscard]] SearchJob search_job(const Arguments& arguments);

}  // namespace strandline
