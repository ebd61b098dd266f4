// The files of data/matrices and data/context.weights, compiled into the program.
#pragma once
#include <string_view>

namespace strandline {

// The text of the file with this name; empty if there is none.
[[nodiscard]] std::string_view embedded_table(std::string_view name);

}  // namespace strandline
