#include "scoring/embedded_tables.hpp"

namespace strandline {

std::string_view embedded_table(std::string_view name) {
    struct File {
        std::string_view name, text;
    };
    static constexpr File kFiles[] = {
#include "embedded_tables.inc"
    };
    for (const File& file : kFiles)
        if (file.name == name) return file.text;
    return {};
}

}  // namespace strandline
