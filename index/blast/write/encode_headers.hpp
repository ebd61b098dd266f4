// Encodes a record of the header file (.phr, .nhr): a Blast-def-line-set in ASN.1's basic encoding.
#pragma once
#include <string>

#include "index/blast/write/headers.hpp"

namespace strandline::blast::writing {

// Overwrites `record`.
void encode_headers(const Headers& headers, std::string& record);

}  // namespace strandline::blast::writing
