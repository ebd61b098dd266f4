// Writes the frame of a database file around its sections: header, directory, checksums and footer.
#pragma once
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "index/format.hpp"
#include "index/spool.hpp"
#include "support/byte_sink.hpp"

namespace strandline {

// Never seeks, so the sink may be a pipe.
class ContainerWriter {
public:
    // With `in_background`, a thread of its own hashes and writes one buffer while the next is filled.
    ContainerWriter(ByteSink sink, std::uint32_t version, std::shared_ptr<Scratch> scratch,
                    bool in_background = false);

    // A section lasts until the next begins.
    void begin(format::Section section, std::uint32_t flags = format::kRequired);
    void write(std::string_view bytes);
    // Returns the size of the file.
    std::uint64_t finish();

private:
    void end_section();
    void flush();
    void wait();
    void hash_and_write(std::string_view blocks);

    ByteSink sink_;
    bool in_background_;
    std::vector<format::DirectoryEntry> directory_;
    std::string buffer_, leaving_;  // Each begins at the start of a block.
    Spool checksums_;
    std::uint64_t body_bytes_ = 0, fingerprint_ = 0;
    std::future<void> written_;  // Last, so that its thread ends before the other members do.
};

}  // namespace strandline
