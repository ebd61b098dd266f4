#include "report/alignment_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "report/measures.hpp"
#include "report/numbers.hpp"

namespace strandline {
namespace {

std::string score_line(const Hsp& hsp) {
    if (std::isnan(hsp.bits)) return fmt::format(" Score = {}\n", hsp.score);
    const char* method = hsp.correction == Correction::adjusted_matrix
                             ? ", Method: Compositional matrix adjust."
                         : hsp.correction == Correction::rescaled ? ", Method: Composition-based stats."
                                                                  : "";
    return fmt::format(" Score = {} bits ({}),  Expect = {}{}\n", bits_text(hsp.bits), hsp.score,
                       evalue_text(hsp.evalue, Precision::pairwise), method);
}

std::string count_line(const Hsp& hsp, SearchMode mode) {
    const auto share = [&](std::uint32_t count) {
        return fmt::format("{}/{} ({}%)", count, hsp.length(), whole_percent(count, hsp.length()));
    };
    const std::string positives = mode == SearchMode::blastn ? "" : ", Positives = " + share(hsp.positives);
    return fmt::format(" Identities = {}{}, Gaps = {}\n", share(hsp.identities), positives, share(hsp.gaps));
}

std::string frame_line(const Hsp& hsp, SearchMode mode) {
    switch (mode) {
        case SearchMode::blastn:
            return hsp.subject_frame < 0 ? " Strand=Plus/Minus\n" : " Strand=Plus/Plus\n";
        case SearchMode::blastx:
            return fmt::format(" Frame = {:+}\n", hsp.query_frame);
        case SearchMode::tblastn:
            return fmt::format(" Frame = {:+}\n", hsp.subject_frame);
        case SearchMode::tblastx:
            return fmt::format(" Frame = {:+}/{:+}\n", hsp.query_frame, hsp.subject_frame);
        case SearchMode::blastp:
            break;
    }
    return "";
}

// Prints the pieces of one row in turn, each between the positions of its first and last letter.
class RowPrinter {
public:
    RowPrinter(std::string_view name, Ends ends, int frame, bool is_translated, std::size_t number_width)
        : name_(name),
          next_(ends.first),
          direction_(frame < 0 ? -1 : 1),
          step_(is_translated ? 3 : 1),
          number_width_(number_width) {}

    void append(std::string& out, std::string_view piece) {
        const std::int64_t letters = std::ssize(piece) - std::ranges::count(piece, '-');
        // A piece that is all gap repeats the last position: parsers need the numbers.
        const std::int64_t first = letters > 0 ? next_ : next_ - direction_;
        next_ += letters * step_ * direction_;
        fmt::format_to(std::back_inserter(out), "{}  {:<{}}{}  {}\n", name_, first, number_width_, piece,
                       next_ - direction_);
    }

private:
    std::string_view name_;
    std::int64_t next_;
    int direction_, step_;
    std::size_t number_width_;
};

}  // namespace

void append_alignment(std::string& out, const Hsp& hsp, const SearchOptions& options, unsigned line_length) {
    const SearchMode mode = options.mode;
    out.append(score_line(hsp)).append(count_line(hsp, mode)).append(frame_line(hsp, mode)) += '\n';
    const std::size_t number_width = std::to_string(std::max(hsp.query.end, hsp.subject.end) - 1).size() + 2;
    RowPrinter query("Query", query_ends(hsp), hsp.query_frame, translates_query(mode), number_width);
    RowPrinter subject("Sbjct", subject_ends(hsp), hsp.subject_frame, translates_subjects(mode),
                       number_width);
    const std::string middle = midline(hsp, options);
    const std::size_t columns = std::max(1U, line_length);
    for (std::size_t column = 0; column < hsp.length(); column += columns) {
        query.append(out, std::string_view(hsp.query_row).substr(column, columns));
        out.append(std::string_view("Query  ").size() + number_width, ' ').append(middle, column, columns) +=
            '\n';
        subject.append(out, std::string_view(hsp.subject_row).substr(column, columns));
        out += '\n';
    }
    out += '\n';
}

Section alignment_section(unsigned line_length) {
    constexpr std::size_t kMargins = 64;  // Of three lines.
    return {.per_query = 256, .per_alignment = 256, .per_column = 3 + kMargins / std::max(1U, line_length)};
}

}  // namespace strandline
