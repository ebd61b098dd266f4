// The rows of the tabular formats and of `classify`, column by column and with numbers unrounded.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/classify.hpp"
#include "report/reporter.hpp"

namespace strandline::python {

struct TableColumn {
    // The type depends on the column and the options, and never on the rows.
    enum class Type { text, real, integer, integer_or_missing };

    std::string name;
    Type type = Type::text;
    std::vector<double> numbers = {};                    // NaN is missing. The integers are below 2^53.
    std::vector<std::optional<std::string>> texts = {};  // Printable.
};

struct Table {
    std::vector<TableColumn> columns;
};

// `format` has columns.
[[nodiscard]] Table table_of_hits(std::span<const QueryResult> results, const Search& search,
                                  const OutputFormat& format, const ReportStyle& style);
[[nodiscard]] Table table_of_classes(std::span<const QueryResult> results, const Search& search);

}  // namespace strandline::python
