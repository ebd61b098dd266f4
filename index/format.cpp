#include "index/format.hpp"

#include <xxhash.h>

namespace strandline::format {

std::uint64_t hash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace strandline::format
