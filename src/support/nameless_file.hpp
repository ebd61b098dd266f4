// Temporary files that vanish with their last descriptor, however the process ends.
#pragma once
#include <string>

#include "support/descriptor.hpp"

namespace strandline {

// $TMPDIR, or else /tmp.
[[nodiscard]] std::string temporary_folder();

// Sets errno if it fails.
[[nodiscard]] Descriptor open_nameless_file(const std::string& folder);

}  // namespace strandline
