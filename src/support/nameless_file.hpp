// Temporary files that vanish with their last descriptor, however the process ends.
#pragma once
#include <string>

#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace strandline {

// $TMPDIR, or else /tmp.
[[nodiscard]] std::string temporary_folder();

// Sets errno if it fails.
[[nodiscard]] Descriptor open_nameless_file(const std::string& folder);

// Of errno. `action` is "create", "write" or "read".
[[nodiscard]] Error temporary_file_error(const std::string& folder, const std::string& action);

}  // namespace strandline
