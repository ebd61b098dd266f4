// The header of a SAM or BAM file, and the names that SAM allows.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace strandline {

struct SamReference {
    std::string id;  // Printable.
    std::uint32_t length;
};

// The @SQ lines follow the order of `references`. A forbidden character of an ID becomes '_', and a name
// that is taken gets "_2", "_3" and so on; the field DS then holds the ID.
[[nodiscard]] std::string sam_header_text(const std::vector<SamReference>& references,
                                          std::string_view command_line);

// `id` with '_' for each forbidden character, cut to the 254 that a record can hold.
[[nodiscard]] std::string sam_read_name(std::string_view id);

}  // namespace strandline
