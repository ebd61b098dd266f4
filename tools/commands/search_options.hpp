// Turns the options of the native commands into what the library takes.
#pragma once
#include <optional>
#include <string_view>

#include "job/search_job.hpp"

namespace strandline {

// From an option whose value is "protein" or "dna".
[[nodiscard]] std::optional<Alphabet> alphabet_of(const Arguments& arguments, std::string_view option);
[[nodiscard]] Hardware hardware_of(const Arguments& arguments);

// From the options that `align` shares with `search`. Leaves the inputs' names empty.
[[nodiscard]] SearchJob common_job(const Arguments& arguments);

// The two commands that search a database, and the job of either.
inline constexpr std::string_view kSearch = "search", kClassify = "classify";
[[nodiscard]] SearchJob search_job(const Arguments& arguments);

}  // namespace strandline
