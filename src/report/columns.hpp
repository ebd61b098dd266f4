// The columns of the tabular formats.
#pragma once
#include <span>
#include <string>
#include <string_view>

#include "report/labels.hpp"

namespace strandline {

inline constexpr std::string_view kStandardColumns =
    "qaccver saccver pident length mismatch gapopen qstart qend sstart send evalue bitscore";

inline constexpr std::string_view kNotApplicable = "N/A";

// What a row is about. In the row of a query without hits, `hit` and all that follows it are null.
struct Row {
    const ReportContext& context;
    const QueryResult& result;
    const Label& query;
    const Hit* hit = nullptr;
    const Label* subject = nullptr;
    const Hsp* hsp = nullptr;
    bool shows_all_taxa = false;  // The table has the column staxids.
};

// What a column's value depends on. The letters of a whole subject may be too many to hold, so their column
// has no `append`.
enum class Scope { query, hit, hsp, subject_letters };

// What a column needs of the database, beyond the sequences.
enum class Needs { nothing, taxa, names_of_taxa, tree_of_taxa };

struct Column {
    std::string_view name;
    std::string_view label;  // In the "# Fields" line of format 7.
    Scope scope;
    void (*append)(std::string& out, const Row& row);
    Needs needs = Needs::nothing;
    bool is_native_only = false;  // BLAST's program names drop it.
};

[[nodiscard]] std::span<const Column> all_columns();
// Null if there is none of that name.
[[nodiscard]] const Column* find_column(std::string_view name);

}  // namespace strandline
