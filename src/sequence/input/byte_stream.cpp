#include "sequence/input/byte_stream.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <istream>
#include <system_error>

#include "support/descriptor.hpp"

namespace strandline::input {
namespace {

constexpr std::size_t kLeastRoom = 4;

class FileSource final : public ByteSource {
public:
    FileSource(const std::string& path, std::uint64_t* counter)
        : file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY)),
          counter_(counter) {
        if (!file_) fail("cannot open: ", errno);
        ::posix_fadvise(file_.get(), 0, 0, POSIX_FADV_SEQUENTIAL);
    }

    std::size_t read(std::span<char> room) override {
        for (;;) {
            const ssize_t count = ::read(file_.get(), room.data(), room.size());
            if (count >= 0) {
                *counter_ += count;
                return count;
            }
            if (errno == EAGAIN) {  // The parent process may have made its pipe non-blocking.
                pollfd data{file_.get(), POLLIN, 0};
                ::poll(&data, 1, -1);
            } else if (errno != EINTR) {
                fail("cannot read: ", errno);
            }
        }
    }

private:
    [[noreturn]] static void fail(const char* action, int number) {
        throw BadInput(action + std::generic_category().message(number));
    }

    Descriptor file_;
    std::uint64_t* counter_;
};

class StreamSource final : public ByteSource {
public:
    explicit StreamSource(std::istream& stream) : stream_(stream) {
        if (stream.fail()) throw BadInput("cannot read: the stream has failed");
    }

    std::size_t read(std::span<char> room) override {
        if (stream_.read(room.data(), std::ssize(room)).bad())
            throw BadInput("cannot read: the stream has failed");
        return stream_.gcount();
    }

private:
    std::istream& stream_;
};

class TextSource final : public ByteSource {
public:
    explicit TextSource(std::string_view text) : text_(text) {}

    std::size_t read(std::span<char> room) override {
        const std::size_t count = text_.copy(room.data(), room.size());
        text_.remove_prefix(count);
        return count;
    }

private:
    std::string_view text_;
};

}  // namespace

ByteStream::ByteStream(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

ByteStream ByteStream::of_file(const std::string& path, std::uint64_t* counter) {
    return ByteStream(std::make_unique<FileSource>(path, counter));
}

ByteStream ByteStream::of_stream(std::istream& stream) {
    return ByteStream(std::make_unique<StreamSource>(stream));
}

ByteStream ByteStream::of_text(std::string_view text) {
    return ByteStream(std::make_unique<TextSource>(text));
}

void ByteStream::fill(std::size_t wanted) {
    if (!source_) return;
    const std::size_t kept = end_ - begin_, needed = std::max(wanted, kBlock) + kLeastRoom;
    if (capacity_ < needed) {
        auto larger = std::make_unique_for_overwrite<char[]>(needed + kPadding);
        std::copy_n(bytes_.get() + begin_, kept, larger.get());
        bytes_ = std::move(larger);
        capacity_ = needed;
    } else {
        std::memmove(bytes_.get(), bytes_.get() + begin_, kept);
    }
    begin_ = 0;
    end_ = kept;
    while (source_ && end_ < wanted) {
        const std::size_t count = source_->read({bytes_.get() + end_, needed - end_});
        if (count == 0) source_.reset();
        end_ += count;
    }
    std::memset(bytes_.get() + end_, 0, kPadding);
}

}  // namespace strandline::input
