// A3M and aligned FASTA, which differ only in what takes a column.
#include <fmt/format.h>

#include <array>

#include "profile/files/alignment_parser.hpp"
#include "sequence/sequence.hpp"

namespace strandline::input {
namespace {

bool ends_alignment(int c) { return c == TextStream::kEnd || c == '#' || c == '\0'; }

class FastaRowParser {
public:
    FastaRowParser(AlignmentLines& lines, WrittenAlignment& alignment, Layout layout)
        : lines_(lines), alignment_(alignment), rows_(alignment.rows) {
        alignment_.layout = layout;
    }

    bool parse() {
        skip_separators();
        if (lines_.peek() == TextStream::kEnd) return false;
        while (!ends_alignment(lines_.peek())) read_record();
        if (rows_.size() == 0) throw BadInput("the alignment has no rows");
        return true;
    }

private:
    // Of two zero bytes, the second is refused as damage when its line is taken.
    void skip_separators() {
        if (lines_.peek() == '\0') lines_.text().skip(1);
        while (starts_comment(lines_.peek()) || lines_.text().starts_with({"\0", 1})) lines_.take();
    }

    void read_record() {
        const std::string_view header = lines_.take();
        if (!header.starts_with('>')) throw BadInput("a row must begin with a '>' header");
        const std::string_view title = trimmed(header.substr(1), kBlanks);
        const std::uint64_t first_line = lines_.number();
        const bool is_row = !names_annotation(title);
        lines_.row_name = id_of(title);
        if (is_row && rows_.size() == alignment_.master) alignment_.title = title;
        if (is_row) rows_.add_row();
        for (int c = lines_.peek(); c != '>' && !ends_alignment(c); c = lines_.peek()) {
            std::string_view line = lines_.take();
            if (!is_row || c == ';') continue;
            while (!line.empty()) rows_.append(rows_.size() - 1, take_word(line));
        }
        if (is_row) check_width(first_line);
        lines_.row_name.clear();
    }

    void check_width(std::uint64_t first_line) {
        const std::size_t row = rows_.size() - 1;
        const auto fits = [&](Layout layout) { return rows_.width(row, layout) == rows_.width(0, layout); };
        fits_a3m_ = fits_a3m_ && fits(Layout::a3m);
        Layout& layout = alignment_.layout;
        if (fits(layout)) return;
        if (fits_a3m_ && rows_.width(0, Layout::a3m) > 0) {
            layout = Layout::a3m;
            return;
        }
        lines_.blame(first_line);
        throw BadInput(fmt::format("it has {} {}, but the first row has {}", rows_.width(row, layout),
                                   layout == Layout::a3m ? "capitals and '-'" : "columns",
                                   rows_.width(0, layout)));
    }

    AlignmentLines& lines_;
    WrittenAlignment& alignment_;
    AlignedRows& rows_;
    bool fits_a3m_ = true;
};

}  // namespace

bool names_annotation(std::string_view title) {
    constexpr std::array kNames = {"ss_pred", "ss_conf", "ss_dssp", "sa_pred", "sa_conf",
                                   "sa_dssp", "aa_pred", "aa_conf", "aa_dssp"};
    return std::ranges::find(kNames, id_of(title)) != kNames.end();
}

bool parse_a3m(AlignmentLines& lines, WrittenAlignment& alignment) {
    return FastaRowParser(lines, alignment, Layout::a3m).parse();
}

bool parse_aligned_fasta(AlignmentLines& lines, WrittenAlignment& alignment) {
    return FastaRowParser(lines, alignment, Layout::padded).parse();
}

}  // namespace strandline::input
