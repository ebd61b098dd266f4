// Fills an empty file with tables of LMDB, one after the other.
#pragma once
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "support/output_file.hpp"

struct MDB_env;
struct MDB_txn;
struct MDB_cursor;

namespace strandline::blast::writing {

// It makes no lock file, and maps little more than the file holds. Throws Fault::output or Fault::memory.
class LmdbWriter {
public:
    enum class Table {
        by_number,       // One value under each key, which is a native 32-bit number.
        several_values,  // Values of one size under each key. They come ascending by key and then by value.
    };

    explicit LmdbWriter(OutputFile& file);

    void begin_table(const char* name, Table kind);
    void put(std::string_view key, std::string_view value);
    void finish();

private:
    struct Closer {
        void operator()(MDB_env* environment) const;
        void operator()(MDB_txn* transaction) const;
    };

    void check(int status) const;
    void begin_batch();
    void commit_batch();
    [[nodiscard]] std::size_t bytes_in_use() const;

    OutputFile& file_;
    std::unique_ptr<MDB_env, Closer> environment_;
    std::unique_ptr<MDB_txn, Closer> transaction_;
    MDB_cursor* cursor_ = nullptr;  // It ends with the transaction.
    std::string table_name_, last_key_;
    Table kind_ = Table::by_number;
    std::size_t batch_bytes_ = 0, batch_limit_ = 0;
};

}  // namespace strandline::blast::writing
