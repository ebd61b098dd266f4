// Packs files that lie in memory as a tar.gz.
#pragma once
#include <span>
#include <string_view>

#include "support/byte_sink.hpp"

namespace strandline::server::colabfold {

struct ArchivedFile {
    std::string_view name, contents;
};

// The same files give the same bytes.
void write_tar_gz(std::span<const ArchivedFile> files, const ByteSink& out);

}  // namespace strandline::server::colabfold
