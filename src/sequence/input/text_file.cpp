#include "sequence/input/text_file.hpp"

#include "sequence/input/decompression.hpp"
#include "sequence/input/encoding.hpp"

namespace strandline::input {

template <class Open>
void TextFile::open(Open bytes) {
    text_ = located([&] { return name_ + ": "; },
                    [&] { return std::make_unique<TextStream>(as_utf8(decompressed(bytes()))); });
}

TextFile::TextFile(const std::string& path) : name_(path == "-" ? "standard input" : path) {
    open([&] { return ByteStream::of_file(path, &bytes_read_); });
}

TextFile::TextFile(std::istream& stream, std::string name) : name_(std::move(name)) {
    open([&] { return ByteStream::of_stream(stream); });
}

}  // namespace strandline::input
