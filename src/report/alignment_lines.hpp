// What the formats share that have one fixed line for each alignment, and nothing for a query without hits.
#pragma once
#include <functional>
#include <memory>
#include <string>

#include "report/columns.hpp"

namespace strandline {

// Appends a line without its end. Called from several threads at once.
using LineWriter = std::function<void(std::string& out, const Row& row)>;

[[nodiscard]] std::unique_ptr<Reporter> make_line_reporter(LineWriter append_line,
                                                           const ReportContext& context, const ByteSink& out);

}  // namespace strandline
