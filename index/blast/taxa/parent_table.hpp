// Reads the tree of taxa from BLAST's taxonomy4blast.sqlite3, whose one table has each taxon's parent.
#pragma once
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "sequence/taxon_link.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace strandline::blast {

// A root is its own parent there, or has none, or has children but no row. Here its parent is kNoTaxon. May
// be used from several threads. Damage throws Fault::database.
class ParentTable {
public:
    struct Row {
        TaxonId id, parent;
    };

    explicit ParentTable(std::string path);

    [[nodiscard]] std::uint64_t fingerprint() const;
    [[nodiscard]] std::optional<TaxonId> parent_of(TaxonId id) const;
    // The taxon, known or not, and all below it.
    [[nodiscard]] std::vector<TaxonId> clade(TaxonId id) const;
    // Every taxon once, ascending. Each leads to a root.
    [[nodiscard]] std::vector<Row> rows() const;

private:
    struct Closer {
        void operator()(sqlite3* connection) const;
        void operator()(sqlite3_stmt* statement) const;
    };
    using Statement = std::unique_ptr<sqlite3_stmt, Closer>;

    void check(int status) const;
    [[nodiscard]] Statement prepare(const char* sql) const;
    template <class Visitor>
    void for_each_row(const Statement& statement, std::optional<TaxonId> argument, Visitor visit) const;
    void refuse_cycles(const std::vector<Row>& rows) const;

    std::string path_;
    mutable std::mutex mutex_;  // Guards the rest.
    std::unique_ptr<sqlite3, Closer> connection_;
    Statement by_number_, by_parent_, all_;
};

}  // namespace strandline::blast
