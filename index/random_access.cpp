#include "index/random_access.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "support/error.hpp"

namespace strandline {

void throw_damaged(const std::string& path, const std::string& cause) {
    throw Error(Fault::database, path + ": the database is damaged: " + cause);
}

// O_NONBLOCK keeps open() from waiting for the writer of a named pipe.
RandomAccessFile::RandomAccessFile(std::string path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (!file_) throw Error(Fault::database, path_ + ": cannot open the database: " + system_cause());
    struct stat status = {};
    if (fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode))
        throw Error(Fault::database, path_ + ": cannot open the database: it is not a regular file");
    size_ = status.st_size;
}

void RandomAccessFile::read(std::uint64_t offset, std::size_t bytes, void* out) const {
    if (offset > size_ || bytes > size_ - offset)
        throw_damaged(path_, "it ends too soon; is the file truncated?");
    if (read_fully(file_.get(), offset, bytes, out)) return;
    const std::string cause = errno != 0 ? system_cause() : "the file was cut while in use";
    throw Error(Fault::database, path_ + ": cannot read the database: " + cause);
}

void RandomAccessFile::prefetch(std::uint64_t offset, std::uint64_t bytes) const {
    constexpr std::uint64_t kStep = 512
                                    << 10;  // Linux cuts each piece of advice to the disk's largest request.
    for (std::uint64_t done = 0; done < bytes; done += kStep)
        posix_fadvise(file_.get(), offset + done, std::min(kStep, bytes - done), POSIX_FADV_WILLNEED);
}

}  // namespace strandline
