#include "resume/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>

#include "resume/encoding.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

constexpr std::string_view kMark = "Strandline's journal for --resume\n";

struct RecordHead {
    std::uint64_t size, checksum;
};
STRANDLINE_SERIALIZE(RecordHead, size, checksum)

std::uint64_t checksum_of(std::string_view record) { return XXH3_64bits(record.data(), record.size()); }

}  // namespace

Journal::Journal(std::string path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (!file_) fail("open");
    // Some cluster file systems have no locks, which is no reason to refuse a search.
    if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw Error(Fault::output, path_ + ": is in use by a search that is still running");
    struct stat status {};
    if (::fstat(file_.get(), &status) != 0) fail("read");
    size_ = status.st_size;

    const std::string start = read_at(0, std::min<std::uint64_t>(size_, kMark.size()));
    if (!kMark.starts_with(start))
        throw Error(Fault::output, path_ + ": is not a journal of --resume, which needs this name");
    if (start != kMark) write_at(0, kMark);
    rewind();
}

std::optional<std::string> Journal::read() {
    const std::uint64_t begin = position_ + sizeof(RecordHead);
    if (begin > size_) return std::nullopt;
    const auto head = from_bytes<RecordHead>(read_at(position_, sizeof(RecordHead)));
    if (head.size > size_ - begin) return std::nullopt;
    std::string record = read_at(begin, head.size);
    if (checksum_of(record) != head.checksum) return std::nullopt;
    position_ = begin + head.size;
    return record;
}

void Journal::append(std::string_view record) {
    if (size_ > position_ && ::ftruncate(file_.get(), static_cast<off_t>(position_)) != 0) fail("write");
    write_at(position_, to_bytes(RecordHead{record.size(), checksum_of(record)}));
    write_at(position_ + sizeof(RecordHead), record);
    position_ = size_;
}

void Journal::rewind() { position_ = kMark.size(); }

// A journal that stays behind does no harm: the next run replays it.
void Journal::remove() { ::unlink(path_.c_str()); }

std::string Journal::read_at(std::uint64_t offset, std::uint64_t size) const {
    std::string bytes(size, '\0');
    if (read_fully(file_.get(), offset, size, bytes.data())) return bytes;
    if (errno != 0) fail("read");
    throw Error(Fault::output, path_ + ": was cut while it was being read");
}

void Journal::write_at(std::uint64_t offset, std::string_view bytes) {
    if (!write_fully(file_.get(), offset, bytes.size(), bytes.data())) fail("write");
    size_ = offset + bytes.size();
}

void Journal::fail(const std::string& action) const {
    const std::string cause = system_cause();
    throw Error(Fault::output, path_ + ": cannot " + action + ": " + cause);
}

}  // namespace strandline
