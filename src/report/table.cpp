// The table for terminals: each query's hits, and where they lie.
#include <fmt/format.h>

#include <algorithm>

#include "report/advice.hpp"
#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/pieces.hpp"
#include "report/table_columns.hpp"
#include "report/text.hpp"

namespace strandline {
namespace {

constexpr std::size_t kNarrowest = 40, kWidest = 200;

Screen within_limits(Screen screen) {
    screen.width = std::clamp(screen.width, kNarrowest, kWidest);
    return screen;
}

// The parameters of the terminal's "select graphic rendition".
constexpr std::string_view kBold = "1", kFaint = "2";

// The classes of NCBI's overview picture. Without statistics there is only one.
std::string_view colour_of(double bits) {
    return bits >= 200 ? "31" : bits >= 80 ? "35" : bits >= 50 ? "32" : "34";
}

struct Cells {
    std::string rank, subject, organism;
    std::vector<std::string> numbers = {};
    std::string bar = {};
};

Cells headings(const TableColumns& columns) {
    Cells cells{"#", shortened("Subject", columns.subject_width), "Organism"};
    for (const NumberColumn& column : columns.numbers) cells.numbers.emplace_back(column.heading);
    cells.bar = "On query";
    return cells;
}

std::string table_line(const Cells& cells, const TableColumns& columns) {
    std::string numbers;
    std::size_t room = columns.subject_width;  // A number that is wider than its column takes from it.
    for (std::size_t i = 0; i < columns.numbers.size(); ++i) {
        const std::size_t width = std::max(columns.numbers[i].width, cells.numbers[i].size());
        room -= std::min(room, width - columns.numbers[i].width);
        numbers += fmt::format(" {:>{}}", cells.numbers[i], width);
    }
    std::string line = fmt::format("{:>{}}{}{}", cells.rank, columns.rank_width, kTableGap,
                                   fitted(abridged(cells.subject, room), room));
    if (columns.organism_width > 0)
        line.append(kTableGap).append(fitted(cells.organism, columns.organism_width));
    line += numbers;
    if (columns.bar_width > 0) line.append(kTableGap).append(cells.bar);
    return line;
}

class TableReporter final : public TextReporter {
public:
    TableReporter(const OutputFormat& format, ReportContext context, const ByteSink& out)
        : TextReporter({{.per_query = 2 * kWidest, .per_alignment = kWidest}}, out),
          context_(std::move(context)),
          screen_(within_limits(context_.screen)),
          layout_(format.table_layout) {}

    void write(std::span<const QueryResult> results, ThreadPool& pool) override {
        columns_.clear();
        for (const QueryResult& result : results) {
            const TableLayout layout = layout_ ? *layout_ : default_table_layout(result, context_.options);
            columns_.push_back(table_columns(result, layout, context_.options.mode, screen_.width));
        }
        TextReporter::write(results, pool);
    }

    void finish() override {}

private:
    void append(std::string& out, const Piece& piece) const override {
        const QueryResult& result = piece.result;
        const TableColumns& columns = columns_[piece.earlier_queries - queries_written()];
        if (piece.opens_section()) {
            out += title(result);
            if (!result.hits.empty()) out += styled(table_line(headings(columns), columns), kFaint) + '\n';
        }
        for (const TableRow& row : table_rows(piece, columns.layout))
            out += table_line(cells(row, result, columns), columns) + '\n';
        if (!piece.closes_section()) return;
        if (result.too_short) out += note("Too short to reach the threshold.");
        if (result.hits.empty()) out += note("No hits.");
        if (may_want_sites(result, context_.options)) out += note("For its sites, try --max-mismatches.");
        if (result.cut) out += note("More subjects match; raise --top.");
        if (may_want_loci(result, context_.options)) out += note("To see every gene, try --per-locus 1.");
        if (result.capped) out += note("Not all alignments are listed.");
        out += '\n';
    }

    [[nodiscard]] std::string styled(const std::string& text, std::string_view style) const {
        return screen_.has_colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
    }

    [[nodiscard]] std::string note(const std::string& text) const {
        return "  " + styled(text, kFaint) + '\n';
    }

    [[nodiscard]] std::string title(const QueryResult& result) const {
        const std::string length =
            length_text(result.query.letters.size(), query_alphabet(context_.options.mode));
        const std::string suffix = fmt::format(" ({})", length);
        const std::string name =
            abridged(query_label(result, context_).display(), screen_.width - suffix.size());
        return styled(name, kBold) + suffix + '\n';
    }

    [[nodiscard]] Cells cells(const TableRow& row, const QueryResult& result,
                              const TableColumns& columns) const {
        const std::string count = row.alignments > 1 ? fmt::format("[{}x] ", row.alignments) : "";
        Cells cells{row.number > 0 ? std::to_string(row.number) : "",
                    count + subject_label(*row.hit, context_).display(), organism_label(*row.hit, context_)};
        for (const NumberColumn& column : columns.numbers) cells.numbers.push_back(column.text(row));
        if (columns.bar_width > 0) cells.bar = bar(*row.hit, result.query.letters.size(), columns.bar_width);
        return cells;
    }

    // Even the shortest alignment fills a cell.
    [[nodiscard]] std::string bar(const Hit& hit, std::uint64_t length, std::size_t width) const {
        std::vector<bool> filled(width);
        const auto nearest_border = [&](std::uint32_t position) {
            return (position * width + length / 2) / length;
        };
        for (const Hsp& hsp : hit.hsps) {
            const std::size_t begin = std::min(nearest_border(hsp.query.begin), width - 1);
            std::fill(filled.begin() + begin,
                      filled.begin() + std::max(begin + 1, nearest_border(hsp.query.end)), true);
        }
        const std::string_view full = screen_.has_unicode ? "━" : "=",
                               empty = screen_.has_unicode ? "·" : ".";
        std::string text, run;
        for (std::size_t cell = 0; cell < width; ++cell) {
            run += filled[cell] ? full : empty;
            if (cell + 1 < width && filled[cell + 1] == filled[cell]) continue;
            text += styled(run, filled[cell] ? colour_of(hit.hsps.front().bits) : kFaint);
            run.clear();
        }
        return text;
    }

    ReportContext context_;
    Screen screen_;
    std::optional<TableLayout> layout_;
    std::vector<TableColumns> columns_;  // For each of the results being written.
};

}  // namespace

std::unique_ptr<Reporter> make_table_reporter(const OutputFormat& format, const ReportContext& context,
                                              const ByteSink& out) {
    return std::make_unique<TableReporter>(format, context, out);
}

}  // namespace strandline
