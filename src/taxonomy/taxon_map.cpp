#include "taxonomy/taxon_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/ascii.hpp"

namespace strandline {
namespace {

using Fields = std::vector<std::string_view>;

struct Layout {
    std::size_t id = 0, taxon = 1;
};

// NCBI's files begin with "accession accession.version taxid gi", or with only the middle two.
std::optional<Layout> layout_named_by(const Fields& header) {
    const auto taxon = column_named(
        header, {"taxid", "taxonid", "taxonomyid", "ncbitaxid", "organismid", "staxid", "staxids", "taxon"});
    if (!taxon) return std::nullopt;
    return Layout{column_named(header, {"accessionversion"}).value_or(0), *taxon};
}

// What grep leaves of NCBI's files has no header.
Layout layout_of_row(const Fields& row) {
    const bool is_ncbi = row.size() >= 3 && ascii::is_number(row[2]) && row[1].starts_with(row[0]) &&
                         row[1].substr(row[0].size()).starts_with('.');
    if (is_ncbi) return {1, 2};
    if (std::count_if(row.begin() + 1, row.end(), ascii::is_number) > 1)
        throw input::BadInput("several columns hold numbers; a header must name that of the taxon 'taxid'");
    return {};
}

}  // namespace

void read_taxon_map(input::TextFile& file, const TaxonRowSink& row) {
    constexpr unsigned kMostLinesAbove = 10;
    Fields fields;
    std::optional<Layout> layout;
    unsigned lines_above = 0;
    bool has_rows = false;
    for_each_filled_line(file, [&](std::string_view line) {
        if (line.starts_with('#')) return;
        const char separator = split_fields(line, fields);
        if (std::ranges::all_of(fields, &std::string_view::empty)) return;
        const Layout here = layout ? *layout : layout_of_row(fields);
        const bool has_columns = std::max(here.id, here.taxon) < fields.size();
        if (!has_columns || !ascii::is_number(fields[here.taxon])) {
            // Files that cat has joined have several headers.
            if (const std::optional<Layout> named = layout_named_by(fields)) return void(layout = named);
            const bool is_prose = !has_columns || (separator == ' ' && fields.size() > 2) ||
                                  fields[here.taxon].find_first_of("-0123456789") != 0;
            if (!layout && is_prose && lines_above++ < kMostLinesAbove) return;
            if (!has_columns)
                throw input::BadInput("expected an ID and a taxon's number, not " + input::quote(line));
        }
        layout = here;
        has_rows = true;
        const std::string_view id = fields[here.id].empty() ? fields.front() : fields[here.id];
        row(id.substr(id.starts_with('>') ? 1 : 0), taxon_number(fields[here.taxon]));
    });
    if (!has_rows) throw Error(Fault::input, file.name() + ": has no line of an ID and a taxon's number");
}

}  // namespace strandline
