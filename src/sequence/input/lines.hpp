// The lines of a small text file, with the line ends and encodings of sequence files.
#pragma once
#include <functional>
#include <string>
#include <string_view>

#include "support/error.hpp"

namespace strandline::input {

// Visits at least one line, which may be empty. Bytes that are no text throw `fault`, naming `name`.
void for_each_line(std::string_view bytes, const std::string& name, Fault fault,
                   const std::function<void(std::string_view line)>& visit);

}  // namespace strandline::input
