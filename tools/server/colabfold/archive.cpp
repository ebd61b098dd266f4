#include "server/colabfold/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

// The ustar writer calls this for a socket or the like, which it never gets here. The library's own
// definition shares an object file with the table of all formats, and so would link in libxml2 and nettle.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __archive_write_entry_filetype_unsupported(archive*, archive_entry*, const char*) {}

namespace strandline::server::colabfold {
namespace {

// zlib's quickest level takes a second or so for this many, and only halves them. More are stored as they
// are, since clients wait six seconds for an answer.
constexpr std::size_t kMostCompressedBytes = 32 << 20;

class TarWriter {
public:
    TarWriter(const ByteSink& out, bool compresses) : out_(out) {
        if (!archive_) throw std::bad_alloc();
        archive* const tar = archive_.get();
        // Choosing by name, or any other format or filter, would link in more libraries than zlib.
        check(archive_write_set_format_ustar(tar));
        check(archive_write_add_filter_gzip(tar));
        check(archive_write_set_filter_option(tar, "gzip", "compression-level", compresses ? "1" : "0"));
        check(archive_write_set_filter_option(tar, "gzip", "timestamp", nullptr));
        check(archive_write_set_bytes_in_last_block(tar, 1));
        check(archive_write_open(tar, this, nullptr, pass_on, nullptr));
    }

    void add(const ArchivedFile& file) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        if (!entry) throw std::bad_alloc();
        archive_entry_copy_pathname(entry.get(), std::string(file.name).c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(file.contents.size()));
        check(archive_write_header(archive_.get(), entry.get()));
        for (std::string_view rest = file.contents; !rest.empty();)
            rest.remove_prefix(check(archive_write_data(archive_.get(), rest.data(), rest.size())));
    }

    void finish() { check(archive_write_close(archive_.get())); }

private:
    // An exception must not pass through C, so it waits for check().
    static la_ssize_t pass_on(archive*, void* writer, const void* bytes, std::size_t size) {
        auto& self = *static_cast<TarWriter*>(writer);
        try {
            if (!self.failure_) self.out_({static_cast<const char*>(bytes), size});
        } catch (...) {
            self.failure_ = std::current_exception();
        }
        return static_cast<la_ssize_t>(size);
    }

    la_ssize_t check(la_ssize_t result) const {
        if (failure_) std::rethrow_exception(failure_);
        if (result >= 0) return result;
        const char* const reason = archive_error_string(archive_.get());
        throw std::runtime_error(std::string("cannot write an archive: ") + (reason ? reason : "no reason"));
    }

    const ByteSink& out_;
    std::exception_ptr failure_;
    // Last, since freeing it may still write.
    std::unique_ptr<archive, decltype(&archive_write_free)> archive_{archive_write_new(), archive_write_free};
};

}  // namespace

void write_tar_gz(std::span<const ArchivedFile> files, const ByteSink& out) {
    std::size_t bytes = 0;
    for (const ArchivedFile& file : files) bytes += file.contents.size();
    TarWriter writer(out, bytes <= kMostCompressedBytes);
    for (const ArchivedFile& file : files) writer.add(file);
    writer.finish();
}

}  // namespace strandline::server::colabfold
