// What the terminal and the environment allow a report.
#pragma once
#include "report/reporter.hpp"
#include "support/output_file.hpp"

namespace strandline {

[[nodiscard]] Screen screen_of(const OutputFile& out);

}  // namespace strandline
