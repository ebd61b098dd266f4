// Bytes from a file, or from another stream by way of a decoder, with look-ahead.
#pragma once
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace strandline::input {

// What is wrong with the input. SequenceReader adds the file, the line and the record.
struct BadInput : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class ByteSource {
public:
    virtual ~ByteSource() = default;
    // Fills the start of `room`, which holds at least 4 bytes. Returns 0 only at the end.
    virtual std::size_t read(std::span<char> room) = 0;
};

// A window that moves over a source.
class ByteStream {
public:
    static constexpr std::size_t kBlock = 1 << 17;  // Stays in the second-level cache.
    // So many zeros follow the window. They end every scan, and a vector load may reach into them.
    static constexpr std::size_t kPadding = 64;

    explicit ByteStream(std::unique_ptr<ByteSource> source);
    // "-" is stdin. What is read is added to `counter`, which must outlive the stream.
    [[nodiscard]] static ByteStream of_file(const std::string& path, std::uint64_t* counter);
    [[nodiscard]] static ByteStream of_stream(std::istream& stream);  // Which must outlive this one.
    [[nodiscard]] static ByteStream of_text(std::string_view text);   // Which must outlive the stream.

    // The whole window, which is shorter than `wanted` only at the end. Earlier views become invalid.
    std::string_view peek(std::size_t wanted = 1) {
        if (end_ - begin_ < wanted) fill(wanted);
        return {bytes_.get() + begin_, end_ - begin_};
    }
    void skip(std::size_t count) { begin_ += count; }  // Within the window.
    bool starts_with(std::string_view prefix) { return peek(prefix.size()).starts_with(prefix); }

private:
    void fill(std::size_t wanted);

    std::unique_ptr<ByteSource> source_;  // Null after the end.
    std::unique_ptr<char[]> bytes_;
    std::size_t capacity_ = 0, begin_ = 0, end_ = 0;
};

}  // namespace strandline::input
