// An output that appears whole or not at all.
#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "support/byte_sink.hpp"

namespace strandline {

// Where a regular file waits for commit(). One without a name vanishes even if the process is killed; a
// hidden name is the fallback on file systems that lack such files.
enum class Staging { unnamed_if_possible, named };

// A regular file is written aside and replaces `path` (or what that links to) on commit(); until then an
// older file stays whole. "-" is stdout; it, /dev/stdout, /dev/fd/N, devices and named pipes are written
// directly. Throws Fault::output, for a closed pipe too if SIGPIPE is ignored.
class OutputFile {
public:
    explicit OutputFile(const std::string& path, Staging staging = Staging::unnamed_if_possible);
    // One of several files that are to appear together, by prepare() and commit_as(). It waits in the folder
    // of `path`, which only names it in messages.
    struct NamedLater {};
    OutputFile(const std::string& path, NamedLater);
    ~OutputFile();  // Discards what was not committed.

    void write(std::string_view bytes);  // Buffered.
    [[nodiscard]] ByteSink sink() {
        return [this](std::string_view bytes) { write(bytes); };
    }
    void flush();
    void commit();

    void finish();   // Flushes, and frees the buffer.
    void sync();     // Waits until the bytes are on the disk.
    void prepare();  // Does all that a full disk can make fail.
    void commit_as(const std::string& path);
    // By which a library can open the file while it waits.
    [[nodiscard]] std::string staged_path() const;

    [[nodiscard]] int descriptor() const;  // To ask about, not to write to.
    [[nodiscard]] const std::string& path() const;
    [[nodiscard]] bool is_terminal() const;
    // Whether it is a regular file that waits for commit().
    [[nodiscard]] bool is_staged() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Whether an output of this name is written directly: stdout, another descriptor, a pipe or a device.
[[nodiscard]] bool is_stream(const std::string& output);

// Removes the temporary names of all uncommitted outputs. For the handler of a signal that ends the process.
void remove_temporary_outputs() noexcept;

}  // namespace strandline
