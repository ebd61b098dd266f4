// The options of `search` that a client may give. None names a file, or chooses hardware.
#pragma once
#include <string>
#include <string_view>

#include "job/search_job.hpp"
#include "server/http.hpp"

namespace strandline::server {

// These hold the IDs themselves, in place of a file's name.
inline constexpr std::string_view kIds = "ids", kExcludedIds = "exclude-ids";

// Without those two. Names have no leading dashes, and may have '_' for '-'. A switch is on with "", "1" or
// "true", and off with "0" or "false". Throws Fault::usage.
[[nodiscard]] SearchJob client_settings(const Fields& options);

// Whether the option shapes only the text of a result.
[[nodiscard]] bool is_output_option(std::string_view name);

// Throws Fault::usage unless the value is one of a switch.
[[nodiscard]] bool is_switched_on(std::string_view name, std::string_view value);

}  // namespace strandline::server
