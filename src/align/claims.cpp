#include "align/claims.hpp"

namespace strandline {

Nesting nesting_of(const Region& box, std::span<const Alignment> earlier) {
    Nesting nesting;
    for (const Alignment& other : earlier) nesting.count(other.box(), box);
    return nesting;
}

std::vector<std::uint32_t> path_rows_of(const Alignment& alignment) {
    std::vector<std::uint32_t> rows(alignment.subject.size());
    auto column = rows.begin();
    std::uint32_t row = alignment.query.begin;
    for (const auto [edit, length] : alignment.path) {
        if (edit == Edit::query_only) row += length;
        if (edit == Edit::subject_only) column = std::fill_n(column, length, row);
        if (edit == Edit::pair) column = std::generate_n(column, length, [&] { return row++; });
    }
    return rows;
}

}  // namespace strandline
