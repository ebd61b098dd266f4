// Opens a Strandline database file. Whatever is read is checked first; damage throws Fault::database.
#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/random_access.hpp"
#include "scan/subject_source.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

struct DatabaseInfo {
    std::uint32_t format_version = 0;
    std::string title;
    bool parse_ids = false;  // Built by makeblastdb -parse_seqids.
    std::uint64_t file_bytes = 0;
    std::uint64_t fingerprint = 0;  // Of the whole content.
};

class Database : public SubjectSource {
public:
    [[nodiscard]] virtual const DatabaseInfo& info() const = 0;
    // The subjects with this ID, in input order. With parse_ids, case does not count, and an accession with
    // or without its version, an entry name or a GI number will do.
    [[nodiscard]] virtual std::vector<std::uint64_t> find(std::string_view id) const = 0;
    // All subjects, in input order.
    [[nodiscard]] virtual std::vector<std::uint64_t> input_order() const = 0;
    // Checks every byte of the file.
    virtual void verify(ThreadPool& pool) const = 0;
};

struct OpenOptions {
    std::uint64_t memory = 0;  // Bytes of the file that may be resident; 0 means what is available.
};

// Looks at a regular file's first bytes; reads nothing from a pipe.
[[nodiscard]] bool is_database_file(const std::string& path);
[[nodiscard]] std::unique_ptr<Database> open_database(const std::string& path,
                                                      const OpenOptions& options = {});
// `name` is for messages.
[[nodiscard]] std::unique_ptr<Database> open_database(std::unique_ptr<RandomAccessBytes> source,
                                                      const std::string& name,
                                                      const OpenOptions& options = {});

}  // namespace strandline
