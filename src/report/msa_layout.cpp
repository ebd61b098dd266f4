#include "report/msa_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "report/labels.hpp"
#include "report/measures.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

char shown(char letter) { return letter == '*' ? 'X' : letter; }

// `longest` has the length of the longest insertion before each position of the query.
void note_insertions(const Hsp& hsp, std::vector<std::size_t>& longest) {
    const std::string_view row = hsp.query_row;
    std::size_t inserted = 0;
    for (std::size_t begin = row.find('-'); begin < row.size();) {
        const std::size_t end = std::min(row.find_first_not_of('-', begin), row.size());
        std::size_t& length = longest[hsp.query.begin + begin - inserted];
        length = std::max(length, end - begin);
        inserted += end - begin;
        begin = row.find('-', end);
    }
}

std::string range_of(const Hsp& hsp) {
    const auto [first, last] = subject_ends(hsp);
    return fmt::format("{}-{}", first, last);
}

}  // namespace

std::string row_id(std::string_view id) {
    std::string name = id.starts_with('#') || id.starts_with('/') ? "_" : "";
    // Python splits lines at blanks beyond ASCII too.
    for (const char c : id) name += c > ' ' && c <= '~' ? c : '_';
    return name;
}

MsaLayout::MsaLayout(const QueryResult& result, const ReportContext& context, const Thinning& thinning,
                     InsertionStyle style, ThreadPool& pool)
    : query_(result.query.letters),
      style_(style),
      query_name_(row_id(query_label(result, context).word())),
      longest_name_(query_name_.size()),
      column_of_(query_.size() + 1) {
    std::vector<const Hsp*> rows;
    for (const Hit& hit : result.hits) {
        first_of_hit_.push_back(rows.size());
        for (const Hsp& hsp : hit.hsps) rows.push_back(&hsp);
    }
    const std::vector<std::size_t> kept = thin(query_, rows, thinning, pool);
    names_.resize(rows.size());
    name_rows(result, context, kept);

    if (style != InsertionStyle::unpadded)
        for (const std::size_t row : kept) note_insertions(*rows[row], column_of_);
    for (std::size_t i = 1; i < column_of_.size(); ++i) column_of_[i] += column_of_[i - 1] + 1;
}

// A repeated name becomes "id/2/from-to": clients take the ID before the first slash, and the range after the
// last.
void MsaLayout::name_rows(const QueryResult& result, const ReportContext& context,
                          const std::vector<std::size_t>& kept) {
    std::unordered_map<std::string, std::size_t> uses = {{query_name_, 1}};
    uses.reserve(kept.size() + 1);
    auto row = kept.begin();
    for (std::size_t rank = 0; row != kept.end(); ++rank) {
        const Hit& hit = result.hits[rank];
        const std::string id = row_id(subject_label(hit, context).word());
        for (; row != kept.end() && *row < first_of_hit_[rank] + hit.hsps.size(); ++row) {
            const std::string range = range_of(hit.hsps[*row - first_of_hit_[rank]]);
            const std::string plain = fmt::format("{}/{}", id, range);
            std::string& name = names_[*row] = plain;
            while (!uses.emplace(name, 1).second) name = fmt::format("{}/{}/{}", id, ++uses[plain], range);
            longest_name_ = std::max(longest_name_, name.size());
        }
    }
}

void MsaLayout::append_query(std::string& out) const {
    const std::size_t start = out.size();
    out.append(width(), '-');
    for (std::size_t i = 0; i < query_.size(); ++i)
        out[start + column_of_[i]] = shown(kProteinLetters[query_[i]]);
}

void MsaLayout::append_row(std::string& out, const Hsp& hsp) const {
    const bool is_padded = style_ != InsertionStyle::unpadded;
    const std::size_t start = out.size();
    out.append(width() + (is_padded ? 0 : hsp.length() - hsp.query.size()), '-');
    char* columns = &out[start];  // Moves on with each unpadded insertion.
    std::size_t position = hsp.query.begin;
    char* inserted = columns + (position == 0 ? 0 : column_of_[position - 1] + 1);
    for (std::size_t i = 0; i < hsp.length(); ++i) {
        const char letter = shown(hsp.subject_row[i]);
        if (hsp.query_row[i] != '-') {
            inserted = columns + column_of_[position++];
            *inserted++ = letter;
        } else {
            *inserted++ = style_ == InsertionStyle::upper_case ? letter : lower_case(letter);
            if (!is_padded) ++columns;
        }
    }
}

void MsaLayout::append_reference(std::string& out) const {
    const std::size_t start = out.size();
    out.append(width(), '.');
    for (std::size_t i = 0; i < query_.size(); ++i) out[start + column_of_[i]] = 'x';
}

}  // namespace strandline
