// The columns of the terminal table: which a query gets in the width that there is, and what they hold.
#pragma once
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "report/table_rows.hpp"

namespace strandline {

// One of the columns after the subject and its organism, which are aligned to the right.
struct NumberColumn {
    std::string_view heading;
    std::size_t width;  // Without the blank before it.
    std::function<std::string(const TableRow&)> text;
};

// The same for all the rows of a query. A width of 0 leaves a column out.
struct TableColumns {
    TableLayout layout;
    std::size_t rank_width = 0, subject_width = 0, organism_width = 0;
    std::vector<NumberColumn> numbers = {};
    std::size_t bar_width = 0;
};

// Between the columns other than those of numbers.
inline constexpr std::string_view kTableGap = "  ";

// The result must outlive them.
[[nodiscard]] TableColumns table_columns(const QueryResult& result, TableLayout layout, SearchMode mode,
                                         std::size_t width);

}  // namespace strandline
