#include "index/blast/taxa/parent_table.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <filesystem>

#include "index/blast/volume_file.hpp"
#include "support/error.hpp"
#include "taxonomy/taxon_set.hpp"

namespace strandline::blast {
namespace {

// An immutable file needs no locks and no journal, which a shared or read-only folder may not allow.
std::string address_of(const std::string& path) {
    std::string address = "file://";
    for (const char c : std::filesystem::absolute(path).string())
        address += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02x}", int{c}) : std::string(1, c);
    return address + "?immutable=1";
}

// Empty unless it is a taxon's number or NULL.
std::optional<TaxonId> taxon_in(sqlite3_stmt* statement, int column) {
    const int type = sqlite3_column_type(statement, column);
    const sqlite3_int64 number = sqlite3_column_int64(statement, column);
    if ((type != SQLITE_INTEGER && type != SQLITE_NULL) || number < 0 || number > kMaxTaxon)
        return std::nullopt;
    return static_cast<TaxonId>(number);
}

}  // namespace

void ParentTable::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void ParentTable::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

ParentTable::ParentTable(std::string path) : path_(std::move(path)) {
    std::ignore = VolumeFile(path_);  // It tells why a file cannot be opened.
    sqlite3* connection = nullptr;
    const int status = sqlite3_open_v2(address_of(path_).c_str(), &connection,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection);
    check(status);
    // The file is data: nothing in it may run, and its pages are checked.
    check(sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr));
    check(sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr));
    check(sqlite3_exec(connection, "PRAGMA cell_size_check = ON; BEGIN", nullptr, nullptr, nullptr));
    // BLAST requires the index too. Without it, each taxon's children would take a pass over the table.
    by_parent_ = prepare(
        "SELECT taxid, parent FROM TaxidInfo INDEXED BY TaxidInfoCompositeIdx_parent WHERE parent = ?");
    by_number_ = prepare("SELECT taxid, parent FROM TaxidInfo WHERE taxid = ?");
    all_ = prepare("SELECT taxid, parent FROM TaxidInfo ORDER BY taxid");
}

void ParentTable::check(int status) const {
    if (status == SQLITE_OK) return;
    // SQLite allocates what a record claims to need, and a sound one needs a few bytes.
    if (status == SQLITE_NOMEM) throw_damaged(path_, "a record is too large for the memory");
    std::string cause = sqlite3_errmsg(connection_.get());  // It may quote the file.
    std::ranges::replace_if(
        cause, [](char c) { return c < ' ' || c > '~'; }, '?');
    throw_damaged(path_, cause);
}

ParentTable::Statement ParentTable::prepare(const char* sql) const {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
    return Statement(statement);
}

// The visitor returns whether it wants more.
template <class Visitor>
void ParentTable::for_each_row(const Statement& statement, std::optional<TaxonId> argument,
                               Visitor visit) const {
    sqlite3_reset(statement.get());
    if (argument) check(sqlite3_bind_int64(statement.get(), 1, *argument));
    for (int status = 0; (status = sqlite3_step(statement.get())) != SQLITE_DONE;) {
        if (status != SQLITE_ROW) check(status);
        const std::optional<TaxonId> id = taxon_in(statement.get(), 0), parent = taxon_in(statement.get(), 1);
        if (!id || !parent) throw_damaged(path_, "a row does not hold the numbers of two taxa");
        if (*id != kNoTaxon && !visit(Row{*id, *parent == *id ? kNoTaxon : *parent})) return;
    }
}

std::uint64_t ParentTable::fingerprint() const { return VolumeFile(path_).fingerprint(); }

std::optional<TaxonId> ParentTable::parent_of(TaxonId id) const {
    const std::lock_guard lock(mutex_);
    std::optional<TaxonId> parent;
    for_each_row(by_number_, id, [&](Row row) {
        parent = row.parent;
        return false;
    });
    if (parent) return parent;
    for_each_row(by_parent_, id, [&](Row) {
        parent = kNoTaxon;
        return false;
    });
    return parent;
}

std::vector<TaxonId> ParentTable::clade(TaxonId id) const {
    const std::lock_guard lock(mutex_);
    std::vector<TaxonId> members = {id};
    TaxonSet seen;
    seen.add(id);
    for (std::size_t i = 0; i < members.size(); ++i)
        for_each_row(by_parent_, members[i], [&](Row row) {
            if (row.parent == kNoTaxon) return true;
            if (seen.contains(row.id))
                throw_damaged(path_, fmt::format("taxon {} lies below itself, or has two parents", row.id));
            seen.add(row.id);
            members.push_back(row.id);
            return true;
        });
    return members;
}

std::vector<ParentTable::Row> ParentTable::rows() const {
    const std::lock_guard lock(mutex_);
    std::vector<Row> rows;
    TaxonSet seen;
    for_each_row(all_, std::nullopt, [&](Row row) {
        if (seen.contains(row.id)) throw_damaged(path_, fmt::format("taxon {} has two rows", row.id));
        seen.add(row.id);
        rows.push_back(row);
        return true;
    });
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const TaxonId parent = rows[i].parent;
        if (parent == kNoTaxon || seen.contains(parent)) continue;
        seen.add(parent);
        rows.push_back({parent, kNoTaxon});
    }
    if (!std::ranges::is_sorted(rows, {}, &Row::id)) std::ranges::sort(rows, {}, &Row::id);
    refuse_cycles(rows);
    return rows;
}

void ParentTable::refuse_cycles(const std::vector<Row>& rows) const {
    TaxonSet walked, rooted;
    std::vector<TaxonId> path;
    for (const Row& row : rows) {
        for (TaxonId id = row.id; id != kNoTaxon && !rooted.contains(id);
             id = std::ranges::lower_bound(rows, id, {}, &Row::id)->parent) {
            if (walked.contains(id)) throw_damaged(path_, fmt::format("taxon {} lies below itself", id));
            walked.add(id);
            path.push_back(id);
        }
        for (const TaxonId id : path) rooted.add(id);
        path.clear();
    }
}

}  // namespace strandline::blast
