#include "sequence/input/lines.hpp"

#include "sequence/input/encoding.hpp"
#include "sequence/input/text_stream.hpp"

namespace strandline::input {

void for_each_line(std::string_view bytes, const std::string& name, Fault fault,
                   const std::function<void(std::string_view line)>& visit) {
    try {
        TextStream text(as_utf8(ByteStream::of_text(bytes)));
        std::string line;
        do {
            text.read_text(Until::line_end, "line", line);
            visit(line);
        } while (text.skip_line_end() && text.next_byte() != TextStream::kEnd);
    } catch (const BadInput& cause) {
        throw Error(fault, name + ": " + cause.what());
    }
}

}  // namespace strandline::input
