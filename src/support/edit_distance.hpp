// How far apart two words are, for "did you mean".
#pragma once
#include <cstddef>
#include <string_view>

namespace strandline {

// Counts insertions, deletions, changes and swaps of neighbours, but no further than `most`.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t most);

}  // namespace strandline
