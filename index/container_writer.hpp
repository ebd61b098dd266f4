// Writes the frame of a database file around its sections: header, directory, checksums and footer.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "format.hpp"
#include "spool.hpp"

namespace strandline {

// Never seeks, so the sink may be a pipe.
class ContainerWriter {
public:
    ContainerWriter(ByteSink sink, std::shared_ptr<Scratch> scratch);

    // A section lasts until the next begins.
    void begin(format::Section section, std::uint32_t flags = format::kRequired);
    void write(std::string_view bytes);
    // Returns the size of the file.
    std::uint64_t finish();

private:
    void end_section();
    void flush();

    ByteSink sink_;
    std::vector<format::DirectoryEntry> directory_;
    std::string buffer_;  // Begins at the start of a block.
    Spool checksums_;
    std::uint64_t body_bytes_ = 0, fingerprint_ = 0;
};

}  // namespace strandline
