// The lines and fields of the text files that give taxa.
#pragma once
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/input/text_file.hpp"
#include "sequence/taxon_link.hpp"

namespace strandline {

// Visits each line that is not blank, without its outer blanks. A BadInput, also one that `visit` throws,
// becomes Fault::input with the file's name and the line's number.
void for_each_filled_line(input::TextFile& file, const std::function<void(std::string_view)>& visit);

// Takes a line apart at its tabs or, if it has none, at the first of blank, comma and semicolon that occurs.
// Fields lose their outer blanks and a spreadsheet's quotes. Returns the separator.
char split_fields(std::string_view line, std::vector<std::string_view>& fields);

// The column of a header, other than the first, that has the earliest of these names. They are in lower case,
// and only a heading's letters count.
[[nodiscard]] std::optional<std::size_t> column_named(const std::vector<std::string_view>& header,
                                                      std::initializer_list<std::string_view> names);

// Throws BadInput unless the text is a number from 0 to kMaxTaxon.
[[nodiscard]] TaxonId taxon_number(std::string_view text);

// Hears one row of a table that gives sequences their taxa.
using TaxonRowSink = std::function<void(std::string_view id, TaxonId taxon)>;

}  // namespace strandline
