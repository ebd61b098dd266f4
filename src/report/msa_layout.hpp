// A query's hits as one multiple alignment: which rows it has, their names, and its columns.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/reporter.hpp"

namespace strandline {

// An ID as one word of ASCII that no reader of alignments takes for markup.
[[nodiscard]] std::string row_id(std::string_view id);

enum class InsertionStyle {
    unpadded,    // In lower case. Other rows have nothing there, as in A3M.
    lower_case,  // Other rows have gaps there.
    upper_case,
};

// The result must outlive it.
class MsaLayout {
public:
    MsaLayout(const QueryResult& result, const ReportContext& context, const Thinning& thinning,
              InsertionStyle style, ThreadPool& pool);

    [[nodiscard]] const std::string& query_name() const { return query_name_; }
    // "id/from-to", and unlike any other. Empty if that alignment has no row.
    [[nodiscard]] const std::string& name(std::size_t hit, std::size_t hsp) const {
        return names_[first_of_hit_[hit] + hsp];
    }
    [[nodiscard]] std::size_t longest_name() const { return longest_name_; }
    // Unpadded insertions are not counted.
    [[nodiscard]] std::size_t width() const { return column_of_.back(); }

    // A stop is written as X, since predictors of structure know no other sign.
    void append_query(std::string& out) const;
    void append_row(std::string& out, const Hsp& hsp) const;
    // 'x' for each of the query's columns, and '.' for the others.
    void append_reference(std::string& out) const;

private:
    void name_rows(const QueryResult& result, const ReportContext& context,
                   const std::vector<std::size_t>& kept);

    Letters query_;
    InsertionStyle style_;
    std::string query_name_;
    std::vector<std::string> names_;
    std::vector<std::size_t> first_of_hit_;  // In names_.
    std::size_t longest_name_;
    std::vector<std::size_t> column_of_;  // For each position of the query, and then the width.
};

}  // namespace strandline
