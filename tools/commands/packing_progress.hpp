// The progress line of packing, which first reads all sequences and then writes them in order.
#pragma once
#include <functional>

#include "commands/sources.hpp"

namespace strandline {

// The input's stream, which now draws the line.
[[nodiscard]] SequenceStream reading_progress(const SequenceInput& input, Console& console);

// For BuildOptions::on_writing.
[[nodiscard]] std::function<void(double)> writing_progress(Console& console);

}  // namespace strandline
