#include "taxonomy/table_file.hpp"

#include <fmt/format.h>

#include "support/ascii.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

// Of the quoted text at the start, in which a quote is written twice; 0 if there is none.
std::size_t quoted_length(std::string_view text) {
    if (!text.starts_with('"')) return 0;
    for (std::size_t end = 1; (end = text.find('"', end)) != std::string_view::npos; end += 2)
        if (!text.substr(end + 1).starts_with('"')) return end + 1;
    return 0;
}

// A blank before a comma or a semicolon is only padding.
char separator_of(std::string_view line) {
    if (line.find('\t') != std::string_view::npos) return '\t';
    const std::size_t first = line.find_first_of(" ,;", quoted_length(line));
    const std::size_t sign = first == std::string_view::npos ? first : line.find_first_not_of(' ', first);
    return sign != std::string_view::npos && (line[sign] == ',' || line[sign] == ';') ? line[sign] : ' ';
}

std::string_view without_spaces(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

}  // namespace

void for_each_filled_line(input::TextFile& file, const std::function<void(std::string_view)>& visit) {
    input::TextStream& text = file.text();
    std::string line;
    input::located([&] { return fmt::format("{}:{}: ", file.name(), text.line()); },
                   [&] {
                       while (text.skip_white_space(), text.next_byte() != input::TextStream::kEnd) {
                           text.read_text(input::Until::line_end, "line", line);
                           while (input::is_blank(line.back())) line.pop_back();
                           visit(line);
                       }
                   });
}

char split_fields(std::string_view line, std::vector<std::string_view>& fields) {
    const char separator = separator_of(line);
    fields.clear();
    for (;;) {
        line = without_spaces(line);
        const std::size_t quoted = quoted_length(line), end = line.find(separator, quoted);
        const std::string_view field = without_spaces(line.substr(0, end));
        fields.push_back(quoted > 0 && quoted == field.size() ? without_spaces(field.substr(1, quoted - 2))
                                                              : field);
        if (end == std::string_view::npos) return separator;
        line.remove_prefix(end + 1);
    }
}

std::optional<std::size_t> column_named(const std::vector<std::string_view>& header,
                                        std::initializer_list<std::string_view> names) {
    const auto spells = [](std::string_view heading, std::string_view name) {
        for (const char c : heading) {
            if (!ascii::is_letter(c)) continue;
            if (!name.starts_with(lower_case(c))) return false;
            name.remove_prefix(1);
        }
        return name.empty() && std::ranges::none_of(heading, ascii::is_digit);
    };
    for (const std::string_view name : names)
        for (std::size_t column = 1; column < header.size(); ++column)
            if (spells(header[column], name)) return column;
    return std::nullopt;
}

TaxonId taxon_number(std::string_view text) {
    const std::optional<TaxonId> number = parse_number<TaxonId>(text);
    if (!number || *number > kMaxTaxon)
        throw input::BadInput(
            fmt::format("{} is not a taxon's number, from 0 to {}", input::quote(text), kMaxTaxon));
    return *number;
}

}  // namespace strandline
