// Builds a database from sequences in any order, in bounded memory.
#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "index/database_file.hpp"
#include "support/error.hpp"
#include "taxonomy/table_file.hpp"

namespace strandline {

struct BuildOptions {
    // Beside those that the sequences come with. The functions are called once, in this order, when all
    // sequences are read. Either may be null.
    struct Taxa {
        bool reads_titles = false;
        std::function<void(const TaxonRowSink&)> read_tables = nullptr;
        std::function<std::string()> stored_taxonomy = nullptr;  // Empty if there is none.
    };

    Alphabet alphabet = Alphabet::protein;
    std::string title = {};
    bool parse_ids = false;
    std::uint64_t memory = 0;    // Bytes; 0 means from what is free.
    MessageSink warn = nullptr;  // Of repeated IDs and missing taxa, before the file appears. It may throw.
    // Hears what share of the letters is written, once all are read. Called from any one thread.
    std::function<void(double)> on_writing = nullptr;
    // The file gets the oldest format version from this one on that holds it, so that most releases open it.
    std::uint32_t least_version = 1;
    Taxa taxa = {false, nullptr, nullptr};
};

struct BuildTotals {
    std::uint64_t sequences = 0, letters = 0, file_bytes = 0;
};

// Replaces `path` only when the new file is whole. Its bytes depend on neither memory nor threads.
// If there are no sequences, the totals are 0 and nothing is written.
BuildTotals build_database(const SequenceStream& next, const std::string& path, const BuildOptions& options,
                           ThreadPool& pool);

// A database without a name, which lasts as long as the object. It may be empty.
[[nodiscard]] std::unique_ptr<DatabaseFile> build_temporary_database(const SequenceStream& next,
                                                                     const BuildOptions& options,
                                                                     ThreadPool& pool);

}  // namespace strandline
