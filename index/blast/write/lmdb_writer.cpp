#include "index/blast/write/lmdb_writer.hpp"

#include <fmt/format.h>
#include <lmdb.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "support/error.hpp"

namespace strandline::blast::writing {
namespace {

// A transaction keeps its pages in memory, and the map can grow only between two. So entries go in batches.
constexpr std::size_t kSmallestBatchBytes = 16 << 10, kLargestBatchBytes = 4 << 20;
constexpr std::size_t kBytesBesideEntry = 16;
// Pages may be half empty, and have branches above them. The spare ones are for copies of those on a path.
constexpr std::size_t kMapBytesPerByte = 4, kSparePages = 64;
constexpr unsigned kMostTables = 3;

MDB_val lmdb_value(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

}  // namespace

void LmdbWriter::Closer::operator()(MDB_env* environment) const { mdb_env_close(environment); }
void LmdbWriter::Closer::operator()(MDB_txn* transaction) const { mdb_txn_abort(transaction); }

LmdbWriter::LmdbWriter(OutputFile& file) : file_(file) {
    MDB_env* environment = nullptr;
    check(mdb_env_create(&environment));
    environment_.reset(environment);
    check(mdb_env_set_maxdbs(environment, kMostTables));
    check(
        mdb_env_open(environment, file.staged_path().c_str(), MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC, 0666));
}

void LmdbWriter::check(int status) const {
    if (status != MDB_SUCCESS)
        throw Error(status == ENOMEM ? Fault::memory : Fault::output,
                    fmt::format("{}: cannot write: {}", file_.path(), mdb_strerror(status)));
}

std::size_t LmdbWriter::bytes_in_use() const {
    MDB_envinfo info{};
    MDB_stat statistics{};
    check(mdb_env_info(environment_.get(), &info));
    check(mdb_env_stat(environment_.get(), &statistics));
    return (info.me_last_pgno + 1) * statistics.ms_psize;
}

void LmdbWriter::begin_table(const char* name, Table kind) {
    table_name_ = name;
    kind_ = kind;
    last_key_.clear();
    begin_batch();
}

void LmdbWriter::begin_batch() {
    commit_batch();
    batch_bytes_ = 0;
    const std::size_t used = bytes_in_use();
    batch_limit_ = std::clamp(used, kSmallestBatchBytes, kLargestBatchBytes);
    check(mdb_env_set_mapsize(environment_.get(),
                              used + kMapBytesPerByte * batch_limit_ + kSparePages * sysconf(_SC_PAGESIZE)));
    MDB_txn* transaction = nullptr;
    check(mdb_txn_begin(environment_.get(), nullptr, 0, &transaction));
    transaction_.reset(transaction);
    MDB_dbi table = 0;
    const unsigned flags = kind_ == Table::by_number ? MDB_INTEGERKEY : MDB_DUPSORT | MDB_DUPFIXED;
    check(mdb_dbi_open(transaction, table_name_.c_str(), MDB_CREATE | flags, &table));
    check(mdb_cursor_open(transaction, table, &cursor_));
}

void LmdbWriter::commit_batch() {
    if (transaction_) check(mdb_txn_commit(transaction_.release()));
}

void LmdbWriter::put(std::string_view key, std::string_view value) {
    if (batch_bytes_ >= batch_limit_) begin_batch();
    batch_bytes_ += key.size() + value.size() + kBytesBesideEntry;
    unsigned flags = 0;
    if (kind_ == Table::several_values) {
        flags = key == last_key_ ? MDB_APPENDDUP : MDB_APPEND;
        last_key_ = key;
    }
    MDB_val lmdb_key = lmdb_value(key), data = lmdb_value(value);
    check(mdb_cursor_put(cursor_, &lmdb_key, &data, flags));
}

void LmdbWriter::finish() {
    commit_batch();
    // Free pages at the end were never written, and a reader would take the file for a cut one.
    if (::ftruncate(file_.descriptor(), static_cast<off_t>(bytes_in_use())) != 0) check(errno);
    environment_.reset();
}

}  // namespace strandline::blast::writing
