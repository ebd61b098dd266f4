// What the rows of the terminal table stand for, and their order.
#pragma once
#include <cstddef>
#include <vector>

#include "report/pieces.hpp"

namespace strandline {

// The layout that answers the likely question, for a user who has named none.
[[nodiscard]] TableLayout default_table_layout(const QueryResult& result, const SearchOptions& options);

struct TableRow {
    const Hit* hit;
    const Hsp* hsp;
    std::size_t number = 0;      // From 1; 0 if the row continues the one above.
    std::size_t alignments = 1;  // That it stands for, of which `hsp` is the best.
};

// Loci are not in the order of the hits, so a query's first piece has them all.
[[nodiscard]] std::vector<TableRow> table_rows(const Piece& piece, TableLayout layout);

}  // namespace strandline
