// The table for terminals: each query's hits, ranked, with a bar of where they lie on the query.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"
#include "report/pieces.hpp"
#include "report/text.hpp"

namespace strandline {
namespace {

constexpr std::size_t kNarrowest = 40, kWidest = 200;
constexpr std::size_t kWidthForShares = 72;  // Below it, identity and cover are left out.
constexpr std::size_t kRoomForOrganisms = 20, kWidestOrganism = 32;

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

// The same for all the rows of a query.
struct Layout {
    std::size_t rank_width, bar_width;
    bool has_organisms;
};

struct Cells {
    std::string rank, subject, organism, score, evalue, identity, cover;
};

class TableReporter final : public TextReporter {
public:
    TableReporter(ReportContext context, const ByteSink& out)
        : TextReporter({{.per_query = 2 * kWidest, .per_alignment = kWidest}}, out),
          context_(std::move(context)),
          screen_(within_limits(context_.screen)) {}

    void write(std::span<const QueryResult> results, ThreadPool& pool) override {
        layouts_.clear();
        for (const QueryResult& result : results) {
            const bool has_organisms =
                std::ranges::any_of(result.hits, [](const Hit& hit) { return !hit.taxa.empty(); });
            layouts_.push_back({std::max<std::size_t>(3, std::to_string(result.hits.size()).size()),
                                std::clamp<std::size_t>(screen_.width / (has_organisms ? 10 : 5), 8, 32),
                                has_organisms});
        }
        TextReporter::write(results, pool);
    }

    void finish() override {}

private:
    void append(std::string& out, const Piece& piece) const override {
        const QueryResult& result = piece.result;
        const Layout layout = layouts_[piece.earlier_queries - queries_written()];
        const bool has_bits = !result.hits.empty() && !std::isnan(result.hits.front().hsps.front().bits);
        if (piece.opens_section()) {
            out += title(result);
            const Cells heading{"#",       "Subject", "Organism", has_bits ? "Bits" : "Score",
                                "E-value", "Ident",   "Cover"};
            if (!result.hits.empty())
                out += styled(line(heading, layout) + shortened("On query", layout.bar_width), kFaint) + '\n';
        }
        const std::uint64_t length = result.query.letters.size();
        for (const HitPart& part : piece.parts())
            if (part.opens_hit())
                out += line(hit_cells(part, length, has_bits), layout) +
                       bar(part.hit, length, layout.bar_width) + '\n';
        if (!piece.closes_section()) return;
        if (result.too_short) out += note("Too short to reach the threshold.");
        if (result.hits.empty()) out += note("No hits.");
        if (result.cut) out += note("More subjects match; raise --top.");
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
            shortened(query_label(result, context_).display(), screen_.width - suffix.size());
        return styled(name, kBold) + suffix + '\n';
    }

    [[nodiscard]] Cells hit_cells(const HitPart& part, std::uint64_t length, bool has_bits) const {
        const Hit& hit = part.hit;
        const Hsp& best = hit.hsps.front();
        const std::string count = hit.hsps.size() > 1 ? fmt::format("[{}x] ", hit.hsps.size()) : "";
        return {std::to_string(part.rank + 1),
                count + subject_label(hit, context_).display(),
                organism_label(hit, context_),
                has_bits ? bits_text(best.bits) : std::to_string(best.score),
                evalue_text(best.evalue, Precision::pairwise),
                fmt::format("{}%", whole_percent(best.identities, best.length())),
                fmt::format("{}%", whole_percent(covered_query_letters(hit), length))};
    }

    // All but the bar. The subject and its organism share the room that the numbers leave.
    [[nodiscard]] std::string line(const Cells& cells, Layout layout) const {
        const std::string left = fmt::format("{:>{}}  ", cells.rank, layout.rank_width);
        std::string right = fmt::format(" {:>6} {:>8}", cells.score, cells.evalue);
        if (screen_.width >= kWidthForShares)
            right += fmt::format(" {:>6} {:>6}", cells.identity, cells.cover);
        right += "  ";
        const std::size_t used = std::min(screen_.width, left.size() + right.size() + layout.bar_width);
        std::size_t room = screen_.width - used;
        if (layout.has_organisms && room >= kRoomForOrganisms) {
            const std::size_t width = std::min(room / 2 - 1, kWidestOrganism);
            right = "  " + fitted(cells.organism, width) + right;
            room -= width + 2;
        }
        return left + fitted(cells.subject, room) + right;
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
    std::vector<Layout> layouts_;  // For each of the results being written.
};

}  // namespace

std::unique_ptr<Reporter> make_table_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                              const ByteSink& out) {
    return std::make_unique<TableReporter>(context, out);
}

}  // namespace strandline
