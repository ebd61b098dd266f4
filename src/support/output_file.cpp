#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>

#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = 1 << 18;
constexpr int kMaxLinks = 40;  // As many as Linux follows.

// A signal handler can reach only static storage, and may neither lock nor allocate.
struct NameSlot {
    std::atomic<bool> taken, filled;
    std::array<char, PATH_MAX> name;
};
std::array<NameSlot, 512> name_slots;  // A database in volumes has hundreds of files.

// An unused hidden name. Whatever bears it is removed by the destructor or by remove_temporary_outputs().
class TemporaryName {
public:
    explicit TemporaryName(const fs::path& folder) {
        std::random_device random;
        name_ = folder / fmt::format(".strandline-{:08x}{:08x}.tmp", random(), random());
        if (name_.size() >= PATH_MAX) return;
        for (NameSlot& slot : name_slots) {
            if (slot.taken.exchange(true)) continue;
            slot.name[name_.copy(slot.name.data(), name_.size())] = '\0';
            slot.filled = true;
            slot_ = &slot;
            break;
        }
    }
    TemporaryName(const TemporaryName&) = delete;
    TemporaryName& operator=(const TemporaryName&) = delete;
    ~TemporaryName() {
        ::unlink(name_.c_str());
        if (slot_ == nullptr) return;
        slot_->filled = false;
        slot_->taken = false;
    }

    [[nodiscard]] const char* c_str() const { return name_.c_str(); }

private:
    std::string name_;
    NameSlot* slot_ = nullptr;
};

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

std::string proc_link(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

// N, if the path is /proc/self/fd/N under any name of that folder.
std::optional<int> own_descriptor(const fs::path& path) {
    std::error_code ignored;
    if (!fs::equivalent(folder_of(path), "/proc/self/fd", ignored)) return std::nullopt;
    const std::string name = path.filename();
    int number = -1;
    std::from_chars(name.data(), name.data() + name.size(), number);
    return number;
}

// Follows symbolic links, dangling ones too, but stops at the link that stands for a descriptor.
fs::path follow_links(fs::path path) {
    for (int links = 0; links < kMaxLinks && !own_descriptor(path); ++links) {
        std::error_code not_a_link;
        const fs::path next = fs::read_symlink(path, not_a_link);
        if (not_a_link) break;
        path = folder_of(path) / next;
    }
    return path;
}

}  // namespace

struct OutputFile::State {
    std::string path;
    fs::path target;  // What commit() replaces; empty if the output is written directly.
    Descriptor file;
    std::optional<TemporaryName> temporary;
    std::string buffer;

    [[noreturn]] void fail(std::string_view action, int number = errno) const {
        throw Error(Fault::output, fmt::format("{}: cannot {}: {}", path == "-" ? "standard output" : path,
                                               action, std::generic_category().message(number)));
    }

    // Unlike opening /dev/stdout anew, this keeps the position and the append mode that the shell set up.
    void share(int descriptor) {
        file = Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
        if (!file) fail("write");
    }

    void open(Staging staging) {
        if (path == "-") return share(STDOUT_FILENO);
        if (path.empty()) throw Error(Fault::output, "the name of the output file is empty");
        const fs::path resolved = follow_links(path);
        if (const auto number = own_descriptor(resolved)) return share(*number);

        struct stat older {};
        const bool exists = ::stat(path.c_str(), &older) == 0;
        if (!exists && errno != ENOENT) fail("create");
        if (exists && !S_ISREG(older.st_mode)) {
            file = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
            if (!file) fail("write");
            return;
        }
        // A rename would get past the write protection of the older file.
        if (exists && ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) fail("write");
        target = resolved;
        stage(staging);
        if (exists) inherit(older);
    }

    void stage(Staging staging) {
        const fs::path folder = folder_of(target);
        if (staging == Staging::unnamed_if_possible) {
            file = Descriptor(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
            if (file && ::access(proc_link(file).c_str(), F_OK) == 0) return;
        }
        temporary.emplace(folder);
        file = Descriptor(::open(temporary->c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666));
        if (!file) fail("create a file in its folder");
    }

    // As far as allowed: only root may give a file away, and some file systems have no permissions.
    void inherit(const struct stat& older) const {
        [[maybe_unused]] const bool owned = ::fchown(file.get(), older.st_uid, older.st_gid) == 0 ||
                                            ::fchown(file.get(), -1, older.st_gid) == 0;
        ::fchmod(file.get(), older.st_mode & 0777);
    }

    void write_all(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
            if (written >= 0) {
                bytes.remove_prefix(written);
            } else if (errno == EAGAIN) {  // The parent process may have made its pipe non-blocking.
                pollfd room{file.get(), POLLOUT, 0};
                ::poll(&room, 1, -1);
            } else if (errno != EINTR) {
                fail("write");
            }
        }
    }

    // Network file systems report a failed write only on close, and do so for a copy of the descriptor too.
    void check_close(const Descriptor& written) const {
        const int copy = ::dup(written.get());
        if (copy < 0 || (::close(copy) != 0 && errno != EINTR)) fail("write");
    }

    void copy_into_target() const {
        const Descriptor out(::open(target.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
        if (!out) fail("write");
        off_t position = 0;
        while (const ssize_t sent = ::sendfile(out.get(), file.get(), &position, 1 << 30)) {
            if (sent > 0 || errno == EINTR) continue;
            const int cause = errno;
            [[maybe_unused]] const int emptied = ::ftruncate(out.get(), 0);
            fail("write", cause);
        }
        check_close(out);
    }

    bool link_as(const char* name) const {
        return ::linkat(AT_FDCWD, proc_link(file).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    }

    // A link cannot replace a file; a rename can.
    const char* hidden_name() {
        if (temporary) return temporary->c_str();
        const char* name = temporary.emplace(folder_of(target)).c_str();
        if (!link_as(name)) fail("create");
        return name;
    }

    void sync() const {
        if (::fdatasync(file.get()) != 0 && errno != EINVAL) fail("write");
    }

    void publish() {
        // A caller that made an empty file for us often holds it open, and would not see a new one.
        std::error_code absent;
        if (fs::file_size(target, absent) == 0) return copy_into_target();
        // A power cut must not take the older file and the new one too.
        if (!absent) sync();
        if (!temporary && link_as(target.c_str())) return;
        if (::rename(hidden_name(), target.c_str()) == 0) return;
        if (errno != EBUSY) fail("replace");
        copy_into_target();  // The file is a mount point, as in a container.
    }
};

OutputFile::OutputFile(const std::string& path, Staging staging) : state_(std::make_unique<State>()) {
    state_->path = path;
    state_->open(staging);
}

OutputFile::OutputFile(const std::string& path, NamedLater) : state_(std::make_unique<State>()) {
    state_->target = state_->path = path;
    state_->stage(Staging::unnamed_if_possible);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
    if (state_->buffer.size() + bytes.size() > kBufferBytes) flush();
    if (bytes.size() >= kBufferBytes) return state_->write_all(bytes);
    state_->buffer += bytes;
}

void OutputFile::flush() {
    state_->write_all(state_->buffer);
    state_->buffer.clear();
}

void OutputFile::commit() {
    flush();
    state_->check_close(state_->file);
    if (is_staged()) state_->publish();
    state_->temporary.reset();
    state_->target.clear();
}

void OutputFile::finish() {
    flush();
    state_->buffer.shrink_to_fit();
}

void OutputFile::sync() {
    flush();
    state_->sync();
}

void OutputFile::prepare() {
    finish();
    state_->check_close(state_->file);
    state_->hidden_name();
}

void OutputFile::commit_as(const std::string& path) {
    state_->path = path;
    if (::rename(state_->hidden_name(), path.c_str()) != 0) state_->fail("replace");
    state_->temporary.reset();
    state_->target.clear();
}

std::string OutputFile::staged_path() const {
    return state_->temporary ? state_->temporary->c_str() : proc_link(state_->file);
}

int OutputFile::descriptor() const { return state_->file.get(); }
const std::string& OutputFile::path() const { return state_->path; }
bool OutputFile::is_terminal() const { return ::isatty(descriptor()) == 1; }
bool OutputFile::is_staged() const { return !state_->target.empty(); }

bool is_stream(const std::string& output) {
    std::error_code absent;
    return output == "-" || own_descriptor(follow_links(output)) || fs::is_other(output, absent);
}

void remove_temporary_outputs() noexcept {
    for (const NameSlot& slot : name_slots)
        if (slot.filled) ::unlink(slot.name.data());
}

}  // namespace strandline
