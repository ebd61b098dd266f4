// Formats 6, 7 and 10: one row for each alignment.
#include <fmt/core.h>

#include "report/columns.hpp"
#include "report/formats.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

// Other threads made the hits, and waiting for their memory would take as long as formatting them.
constexpr std::ptrdiff_t kPrefetchDistance = 2;

void prefetch(const Hit& hit) {
    constexpr std::size_t kCacheLine = 64;
    for (std::size_t i = 0; i < hit.title.size(); i += kCacheLine) __builtin_prefetch(&hit.title[i]);
    __builtin_prefetch(&hit.hsps.front());
    __builtin_prefetch(&hit.hsps.front().subject_row);
    __builtin_prefetch(&hit.hsps.front().gap_opens);
}

class TabularReporter final : public Reporter {
public:
    TabularReporter(const OutputFormat& format, ReportContext context, OutputFile& out)
        : context_(std::move(context)),
          out_(out),
          kind_(format.kind),
          delimiter_(format.delimiter.value_or(format.kind == FormatKind::csv ? "," : "\t")),
          no_hit_rows_(format.no_hit_rows) {
        const auto names = format.columns.empty() ? parse_output_format("6").columns : format.columns;
        for (const std::string& name : names) {
            const Column* column = find_column(name);
            if (column == nullptr) throw Error(Fault::usage, fmt::format("there is no column '{}'", name));
            fields_.push_back({column, {}});
        }
        if (format.header)
            out_.write((kind_ == FormatKind::commented ? "# " : "") + heading(&Column::name, delimiter_));
    }

    void write(const QueryResult& result) override {
        const Label query = query_label(result, context_);
        if (kind_ == FormatKind::commented) write_comments(result, query);
        Row row{context_, result, query};
        prepare(Scope::query, row);
        if (result.hits.empty() && no_hit_rows_) write_row(row);
        for (const Hit& hit : result.hits) {
            if (&result.hits.back() - &hit >= kPrefetchDistance) prefetch((&hit)[kPrefetchDistance]);
            const Label subject = subject_label(hit, context_);
            row.hit = &hit;
            row.subject = &subject;
            prepare(Scope::hit, row);
            for (const Hsp& hsp : hit.hsps) {
                row.hsp = &hsp;
                write_row(row);
            }
        }
        ++queries_;
    }

    void finish() override {
        if (kind_ == FormatKind::commented)
            out_.write(fmt::format("# BLAST processed {} queries\n", queries_));
    }

private:
    struct Field {
        const Column* column;
        std::string text;  // Of a column that is the same in all rows of a query or a hit.
    };

    [[nodiscard]] std::string heading(std::string_view Column::*part, std::string_view separator) const {
        std::string line;
        for (const Field& field : fields_)
            line.append(line.empty() ? "" : separator).append(field.column->*part);
        return line + '\n';
    }

    void write_comments(const QueryResult& result, const Label& query) {
        std::size_t rows = 0;
        for (const Hit& hit : result.hits) rows += hit.hsps.size();
        out_.write(fmt::format("# {}\n# Query: {}\n# Database: {}\n", blast_banner(context_.options.mode),
                               query.display(), database_label(context_.database_name, context_)));
        if (rows > 0 || no_hit_rows_) out_.write("# Fields: " + heading(&Column::label, ", "));
        out_.write(fmt::format("# {} hits found\n", rows));
    }

    void prepare(Scope scope, const Row& row) {
        for (Field& field : fields_) {
            if (field.column->scope != scope) continue;
            field.text.clear();
            append_value(field.text, *field.column, row);
        }
    }

    void write_row(const Row& row) {
        line_.clear();
        for (const Field& field : fields_) {
            if (row.hit == nullptr && field.column->scope != Scope::query)
                line_ += "NA";
            else if (field.column->scope == Scope::hsp)
                append_value(line_, *field.column, row);
            else
                line_ += field.text;
            for (const char c : delimiter_) line_ += c;
        }
        line_.resize(line_.size() - delimiter_.size());
        line_ += '\n';
        out_.write(line_);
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

    ReportContext context_;
    OutputFile& out_;
    FormatKind kind_;
    std::string delimiter_;
    bool no_hit_rows_;
    std::vector<Field> fields_;
    std::string line_;
    std::uint64_t queries_ = 0;
};

}  // namespace

std::unique_ptr<Reporter> make_tabular_reporter(const OutputFormat& format, const ReportContext& context,
                                                OutputFile& out) {
    return std::make_unique<TabularReporter>(format, context, out);
}

}  // namespace strandline
