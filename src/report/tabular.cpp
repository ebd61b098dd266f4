// Formats 6, 7 and 10: one row for each alignment.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "report/columns.hpp"
#include "report/formats.hpp"
#include "report/pieces.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

// Other threads made the hits, and waiting for their memory would take as long as formatting them.
constexpr std::size_t kPrefetchDistance = 2;

void prefetch(const Hit& hit) {
    constexpr std::size_t kCacheLine = 64;
    for (std::size_t i = 0; i < hit.title.size(); i += kCacheLine) __builtin_prefetch(&hit.title[i]);
    __builtin_prefetch(&hit.hsps.front());
    __builtin_prefetch(&hit.hsps.front().subject_row);
    __builtin_prefetch(&hit.hsps.front().gap_opens);
}

bool is_large(const Hit& hit) { return hit.hsps.size() > 200; }

std::vector<const Column*> find_columns(const OutputFormat& format) {
    std::vector<const Column*> columns;
    for (const std::string& name :
         format.columns.empty() ? parse_output_format("6").columns : format.columns) {
        columns.push_back(find_column(name));
        if (columns.back() == nullptr)
            throw Error(Fault::usage, fmt::format("there is no column '{}'", name));
    }
    return columns;
}

Section row_section(const OutputFormat& format) {
    Section section{.per_query = 256, .per_alignment = 64 + 4 * format.columns.size()};
    for (const std::string& name : format.columns)
        if (name == "qseq" || name == "sseq" || name == "btop" || name == "cigar") ++section.per_column;
    return section;
}

// Rows, without the letters of whole subjects. Those go from the database to the output a block at a time.
struct RowText {
    struct Omission {
        std::size_t position;  // In the text.
        std::uint64_t subject;
    };
    std::string text;
    std::vector<Omission> omissions = {};
};

void write_subject_letters(const ChunkSource& source, std::uint64_t subject, const ByteSink& out) {
    constexpr std::uint64_t kBlockLetters = 1 << 18;
    const Range all = source.catalog().letters_of(subject);
    std::vector<Letter> block;
    for (std::uint64_t begin = all.begin; begin < all.end; begin += kBlockLetters) {
        block.resize(std::min(kBlockLetters, all.end - begin));
        source.read({begin, begin + block.size()}, block.data());
        out(decode(block, source.catalog().alphabet()));
    }
}

bool can_occur_in_sequences(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return ascii::is_letter(c) || c == '*'; });
}

class TabularReporter final : public PiecewiseReporter<RowText> {
public:
    TabularReporter(const OutputFormat& format, ReportContext context, ByteSink out)
        : PiecewiseReporter({row_section(format)}),
          out_(std::move(out)),
          context_(std::move(context)),
          kind_(format.kind),
          delimiter_(format.delimiter.value_or(format.kind == FormatKind::csv ? "," : "\t")),
          no_hit_rows_(format.no_hit_rows),
          columns_(find_columns(format)),
          shows_all_taxa_(std::ranges::count(format.columns, "staxids") > 0) {
        if (format.header)
            out_((kind_ == FormatKind::commented ? "# " : "") + heading(&Column::name, delimiter_));
    }

    // Covers take a pass over a hit's alignments, which each piece of a large hit must not repeat.
    void write(std::span<const QueryResult> results, ThreadPool& pool) override {
        large_hits_.clear();
        for (const QueryResult& result : results) {
            for (const Hit& hit : result.hits) {
                if (!is_large(hit)) continue;
                const Label query = query_label(result, context_), subject = subject_label(hit, context_);
                const Row row{context_, result, query, &hit, &subject, nullptr, shows_all_taxa_};
                prepare(large_hits_[&hit] = query_fields(row), Scope::hit, row);
            }
        }
        PiecewiseReporter::write(results, pool);
    }

    void finish() override {
        if (kind_ == FormatKind::commented)
            out_(fmt::format("# BLAST processed {} queries\n", queries_written()));
    }

private:
    struct Field {
        const Column* column;
        std::string text;  // Of a column that is the same in all rows of a query or a hit.
    };
    using Fields = std::vector<Field>;

    void append(RowText& out, const Piece& piece) const override {
        const QueryResult& result = piece.result;
        const Label query = query_label(result, context_);
        if (kind_ == FormatKind::commented && piece.opens_section()) append_comments(out.text, result, query);
        if (result.hits.empty() && !no_hit_rows_) return;
        Row row{.context = context_, .result = result, .query = query, .shows_all_taxa = shows_all_taxa_};
        Fields fields = query_fields(row);
        if (result.hits.empty()) append_row(out, fields, row);
        for (const HitPart& part : piece.parts()) {
            if (part.rank + kPrefetchDistance < result.hits.size())
                prefetch(result.hits[part.rank + kPrefetchDistance]);
            const Label subject = subject_label(part.hit, context_);
            row.hit = &part.hit;
            row.subject = &subject;
            if (is_large(part.hit))
                fields = large_hits_.at(&part.hit);
            else
                prepare(fields, Scope::hit, row);
            for (const Hsp& hsp : part.hsps()) {
                row.hsp = &hsp;
                append_row(out, fields, row);
            }
        }
        if (piece.closes_section()) out.text += convergence_lines(result, context_);
    }

    void emit(const RowText& rows) override {
        const std::string_view text = rows.text;
        std::size_t written = 0;
        for (const auto [position, subject] : rows.omissions) {
            out_(text.substr(written, position - written));
            write_subject_letters(*context_.letters, subject, out_);
            written = position;
        }
        out_(text.substr(written));
    }

    [[nodiscard]] std::string heading(std::string_view Column::*part, std::string_view separator) const {
        std::string line;
        for (const Column* column : columns_)
            line.append(line.empty() ? "" : separator).append(column->*part);
        return line + '\n';
    }

    void append_comments(std::string& out, const QueryResult& result, const Label& query) const {
        const std::uint64_t rows = result.alignment_count();
        out += fmt::format("# {}\n", blast_banner(context_));
        if (shows_rounds(context_)) out += fmt::format("# Iteration: {}\n", result.round);
        out += fmt::format("# Query: {}\n# Database: {}\n", query.display(),
                           database_label(context_.database_name, context_));
        if (rows > 0 || no_hit_rows_) out += "# Fields: " + heading(&Column::label, ", ");
        out += fmt::format("# {} hits found\n", rows);
    }

    [[nodiscard]] Fields query_fields(const Row& row) const {
        Fields fields;
        fields.reserve(columns_.size());
        for (const Column* column : columns_) fields.push_back({column, {}});
        prepare(fields, Scope::query, row);
        return fields;
    }

    void prepare(Fields& fields, Scope scope, const Row& row) const {
        for (Field& field : fields) {
            if (field.column->scope != scope) continue;
            field.text.clear();
            append_value(field.text, *field.column, row);
        }
    }

    void append_row(RowText& rows, const Fields& fields, const Row& row) const {
        std::string& out = rows.text;
        for (const Field& field : fields) {
            if (row.hit == nullptr && field.column->scope != Scope::query)
                out += "NA";
            else if (field.column->scope == Scope::hsp)
                append_value(out, *field.column, row);
            else if (field.column->scope == Scope::subject_letters)
                leave_room_for_letters(rows, *row.hit);
            else
                out += field.text;
            for (const char c : delimiter_) out += c;
        }
        out.resize(out.size() - delimiter_.size());
        out += '\n';
    }

    void leave_room_for_letters(RowText& rows, const Hit& hit) const {
        const std::string_view quote = can_occur_in_sequences(delimiter_) ? "\"" : "";
        rows.text += quote;
        rows.omissions.push_back({rows.text.size(), hit.subject});
        rows.text += quote;
    }

    // Values hold no tabs. One that holds another delimiter or a quote is quoted as in RFC 4180.
    void append_value(std::string& out, const Column& column, const Row& row) const {
        const std::size_t start = out.size();
        column.append(out, row);
        if (delimiter_.size() == 1 && delimiter_[0] == '\t') return;
        const bool has_quotes = out.find('"', start) != std::string::npos;
        if (!has_quotes && out.find(delimiter_, start) == std::string::npos) return;
        const std::string value = out.substr(start);
        out.resize(start);
        out += '"';
        for (const char c : value) out.append(c == '"' ? 2 : 1, c);
        out += '"';
    }

    ByteSink out_;
    ReportContext context_;
    FormatKind kind_;
    std::string delimiter_;
    bool no_hit_rows_;
    std::vector<const Column*> columns_;
    bool shows_all_taxa_;
    std::unordered_map<const Hit*, Fields> large_hits_;  // Of the results being written.
};

}  // namespace

std::unique_ptr<Reporter> make_tabular_reporter(const OutputFormat& format, const ReportContext& context,
                                                const ByteSink& out) {
    return std::make_unique<TabularReporter>(format, context, out);
}

}  // namespace strandline
