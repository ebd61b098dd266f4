// An output that appears whole or not at all.
#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace strandline {

// A regular file is written under a temporary name and replaces `path` on commit(); until then an older
// file stays whole. "-" is stdout; it, devices and named pipes are written directly. Throws Fault::output.
class OutputFile {
public:
    explicit OutputFile(const std::string& path);
    ~OutputFile();  // Discards what was not committed.

    void write(std::string_view bytes);  // Buffered.
    void flush();
    void commit();

    // For writers that seek or bring their own library. Call flush() first.
    [[nodiscard]] int descriptor() const;
    [[nodiscard]] const std::string& path() const;
    [[nodiscard]] bool is_terminal() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace strandline
