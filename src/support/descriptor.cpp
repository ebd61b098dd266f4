#include "support/descriptor.hpp"

#include <cerrno>
#include <system_error>

namespace strandline {

bool read_fully(int descriptor, std::uint64_t offset, std::size_t bytes, void* out) {
    for (std::size_t done = 0; done < bytes;) {
        errno = 0;
        const ssize_t count = pread(descriptor, static_cast<char*>(out) + done, bytes - done, offset + done);
        if (count > 0)
            done += count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool write_fully(int descriptor, std::uint64_t offset, std::size_t bytes, const void* from) {
    for (std::size_t done = 0; done < bytes;) {
        const ssize_t count =
            pwrite(descriptor, static_cast<const char*>(from) + done, bytes - done, offset + done);
        if (count >= 0)
            done += count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

std::string system_cause() { return std::generic_category().message(errno); }

}  // namespace strandline
