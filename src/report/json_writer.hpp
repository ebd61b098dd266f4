// Appends JSON to a text as it goes, so that a report never has to be held as a tree.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

namespace strandline {

// A `key` is empty for an element of an array and for the document itself. Text is printable.
// No '<' is written, so that the document can stand in a script element of a web page.
class JsonWriter {
public:
    enum class Layout { indented, compact };

    JsonWriter(std::string& out, Layout layout) : out_(out), layout_(layout) {}

    // Goes on where another writer stopped. `closers` would end what is open there, the outermost first.
    void resume(std::string_view closers, bool is_first) {
        closers_ = closers;
        is_first_ = is_first;
    }

    void begin_object(std::string_view key = {}) { begin(key, '{', '}'); }
    void begin_array(std::string_view key = {}) { begin(key, '[', ']'); }
    // Closes the innermost `count` of them.
    void end(int count = 1);

    void text(std::string_view key, std::string_view value);
    void integer(std::string_view key, std::int64_t value);
    // With six significant digits; null for what JSON has no number for.
    void real(std::string_view key, double value);

private:
    void begin(std::string_view key, char opener, char closer);
    void start_value(std::string_view key);
    void start_line();

    std::string& out_;
    Layout layout_;
    std::string closers_;
    bool is_first_ = true;  // In its object or array.
};

}  // namespace strandline
