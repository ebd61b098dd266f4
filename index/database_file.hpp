// Opens a Strandline database file. Whatever is read is checked first; damage throws Fault::database.
#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "index/database.hpp"
#include "index/random_access.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

class DatabaseFile : public Database {
public:
    [[nodiscard]] virtual std::uint32_t format_version() const = 0;
    [[nodiscard]] virtual std::uint64_t file_bytes() const = 0;
    // Checks every byte.
    virtual void verify(ThreadPool& pool) const = 0;
};

// Looks at a regular file's first bytes; reads nothing from a pipe.
[[nodiscard]] bool is_database_file(const std::string& path);
[[nodiscard]] std::unique_ptr<DatabaseFile> open_database_file(const std::string& path,
                                                               const OpenOptions& options = {});
// `name` is for messages.
[[nodiscard]] std::unique_ptr<DatabaseFile> open_database_file(std::unique_ptr<RandomAccessBytes> source,
                                                               const std::string& name,
                                                               const OpenOptions& options = {});

}  // namespace strandline
