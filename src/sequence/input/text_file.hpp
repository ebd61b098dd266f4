// A file or stream that is opened as text, whatever its compression and encoding.
#pragma once
#include <new>
#include <string>

#include "sequence/input/text_stream.hpp"
#include "support/error.hpp"

namespace strandline::input {

// Runs `action`. If that fails, throws an Error whose message begins with place().
template <class Place, class Action>
auto located(Place place, Action action) {
    try {
        return action();
    } catch (const BadInput& cause) {
        throw Error(Fault::input, place() + cause.what());
    } catch (const std::bad_alloc&) {
        throw Error(Fault::memory, place() + "not enough memory to read this far");
    }
}

// A pipe can be opened only once, so its start is looked at here before a reader is chosen for it.
class TextFile {
public:
    explicit TextFile(const std::string& path);        // "-" is stdin.
    TextFile(std::istream& stream, std::string name);  // The stream must outlive this.
    TextFile(const TextFile&) = delete;
    TextFile& operator=(const TextFile&) = delete;
    ~TextFile() = default;

    [[nodiscard]] const std::string& name() const { return name_; }  // For messages.
    // Of a file as it is stored, which is read a little ahead.
    [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

    [[nodiscard]] TextStream& text() { return *text_; }  // Not after close().
    void close() { text_.reset(); }

private:
    template <class Open>
    void open(Open bytes);

    std::string name_;
    std::uint64_t bytes_read_ = 0;
    std::unique_ptr<TextStream> text_;
};

}  // namespace strandline::input
