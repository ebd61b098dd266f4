// A multiple alignment for each query: A3M, aligned FASTA and Stockholm.
#include <fmt/format.h>

#include <algorithm>

#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/msa_layout.hpp"
#include "report/pieces.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

constexpr std::size_t kBytesOfMarkup = 32;  // On a line, roughly.

// Lays out one query at a time. Its rows are then formatted in pieces.
class MsaReporter : public TextReporter {
public:
    void write(std::span<const QueryResult> results, ThreadPool& pool) final {
        for (const QueryResult& result : results) {
            if (!result.is_last_round) continue;
            layout_ = std::make_unique<MsaLayout>(result, context_, thinning_, style_, pool);
            set_sections(sections());
            TextReporter::write({&result, 1}, pool);
        }
        layout_.reset();
    }

    void finish() final {}

protected:
    MsaReporter(const OutputFormat& format, ReportContext context, InsertionStyle style, const ByteSink& out)
        : TextReporter({}, out), context_(std::move(context)), thinning_(format.thinning), style_(style) {}

    [[nodiscard]] const ReportContext& context() const { return context_; }
    [[nodiscard]] const MsaLayout& layout() const { return *layout_; }
    [[nodiscard]] Section section_of_rows() const {
        return {.per_query = layout_->width(), .per_alignment = layout_->width() + kBytesOfMarkup};
    }

    // Calls visit(name, hit, hsp) for the alignments that have a row.
    template <class Visit>
    void for_each_row(const Piece& piece, const Visit& visit) const {
        for (const HitPart& part : piece.parts())
            for (std::size_t i = part.begin; i < part.end; ++i)
                if (const std::string& name = layout_->name(part.rank, i); !name.empty())
                    visit(name, part.hit, part.hit.hsps[i]);
    }

private:
    [[nodiscard]] virtual std::vector<Section> sections() const = 0;

    ReportContext context_;
    Thinning thinning_;
    InsertionStyle style_;
    std::unique_ptr<MsaLayout> layout_;
};

class FastaReporter final : public MsaReporter {
public:
    FastaReporter(const OutputFormat& format, const ReportContext& context, const ByteSink& out)
        : MsaReporter(format, context,
                      format.kind == FormatKind::a3m ? InsertionStyle::unpadded : InsertionStyle::upper_case,
                      out) {}

private:
    static void append_header(std::string& out, std::string_view name, const Label& label) {
        out.append(1, '>').append(name);
        if (!label.description().empty()) out.append(1, ' ').append(label.description());
        out += '\n';
    }

    [[nodiscard]] std::vector<Section> sections() const override { return {section_of_rows()}; }

    void append(std::string& out, const Piece& piece) const override {
        if (piece.opens_section()) {
            if (piece.earlier_queries > 0) out += fmt::format("#{}\n", layout().query_name());
            append_header(out, layout().query_name(), query_label(piece.result, context()));
            layout().append_query(out);
            out += '\n';
        }
        for_each_row(piece, [&](const std::string& name, const Hit& hit, const Hsp& hsp) {
            append_header(out, name, subject_label(hit, context()));
            layout().append_row(out, hsp);
            out += '\n';
        });
    }
};

// In one block, so that each name is written once and a row needs to be made only once.
class StockholmReporter final : public MsaReporter {
public:
    StockholmReporter(const OutputFormat& format, const ReportContext& context, const ByteSink& out)
        : MsaReporter(format, context, InsertionStyle::lower_case, out) {}

private:
    static constexpr std::string_view kReference = "#=GC RF";

    [[nodiscard]] std::vector<Section> sections() const override {
        return {{.per_alignment = kBytesOfMarkup}, section_of_rows()};
    }

    void append(std::string& out, const Piece& piece) const override {
        if (piece.section == 0)
            append_descriptions(out, piece);
        else
            append_rows(out, piece);
    }

    // With the blanks that line up what follows. One freak name does not widen every line.
    void append_name(std::string& out, std::string_view name) const {
        constexpr std::size_t kWidestMargin = 64;
        const std::size_t margin = std::clamp(layout().longest_name(), kReference.size(), kWidestMargin);
        out.append(name).append(margin - std::min(margin, name.size()) + 1, ' ');
    }

    void append_descriptions(std::string& out, const Piece& piece) const {
        if (piece.opens_section()) {
            out += fmt::format("# STOCKHOLM 1.0\n#=GF ID {}\n", layout().query_name());
            const Label query = query_label(piece.result, context());
            // Biopython fails on a description that it takes for blank.
            if (std::ranges::any_of(query.description(), ascii::is_alphanumeric))
                out += fmt::format("#=GF DE {}\n", query.description());
            out += '\n';
        }
        for_each_row(piece, [&](const std::string& name, const Hit& hit, const Hsp&) {
            const Label label = subject_label(hit, context());
            append_name(out.append("#=GS "), name);
            out.append("DE [subseq from] ");
            out.append(label.description().empty() ? label.word() : label.description()).append(1, '\n');
        });
    }

    void append_rows(std::string& out, const Piece& piece) const {
        if (piece.opens_section()) {
            append_name(out += '\n', layout().query_name());
            layout().append_query(out);
            out += '\n';
        }
        for_each_row(piece, [&](const std::string& name, const Hit&, const Hsp& hsp) {
            append_name(out, name);
            layout().append_row(out, hsp);
            out += '\n';
        });
        if (!piece.closes_section()) return;
        append_name(out, kReference);
        layout().append_reference(out);
        out += "\n//\n";
    }
};

}  // namespace

std::unique_ptr<Reporter> make_msa_reporter(const OutputFormat& format, const ReportContext& context,
                                            const ByteSink& out) {
    if (query_alphabet(context.options.mode) != Alphabet::protein)
        throw Error(Fault::usage, "the formats a3m, sto and afa are for protein queries, but these are DNA");
    if (format.kind == FormatKind::stockholm)
        return std::make_unique<StockholmReporter>(format, context, out);
    return std::make_unique<FastaReporter>(format, context, out);
}

}  // namespace strandline
