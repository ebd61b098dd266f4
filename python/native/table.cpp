#include "python/native/table.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "api/excerpt.hpp"
#include "report/columns.hpp"
#include "report/measures.hpp"
#include "report/text.hpp"
#include "support/words.hpp"

namespace strandline::python {
namespace {

using Type = TableColumn::Type;

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

struct RealColumn {
    std::string_view name;
    double (*value)(const Row&);
};

constexpr auto kRealColumns = std::to_array<RealColumn>({
    {"evalue", [](const Row& row) { return row.hsp->evalue; }},
    {"bitscore", [](const Row& row) { return row.hsp->bits; }},
    {"pident", [](const Row& row) { return percent_of_columns(row.hsp->identities, *row.hsp); }},
    {"ppos", [](const Row& row) { return percent_of_columns(row.hsp->positives, *row.hsp); }},
    {"scovhsp", [](const Row& row) { return 100.0 * row.hsp->subject.size() / row.hit->length; }},
});

// These are read from the text that the program prints.
constexpr auto kIntegerColumns = std::to_array<std::string_view>(
    {"qgi", "qlen", "sgi", "slen", "qstart", "qend", "sstart", "send", "score", "length", "nident",
     "mismatch", "positive", "gapopen", "gaps", "qframe", "sframe", "qcovs", "qcovhsp"});
constexpr auto kIntegerColumnsWithGaps = std::to_array<std::string_view>({"qcovus", "staxid"});

// Fills one column.
class ColumnWriter {
public:
    ColumnWriter(const std::string& name, bool no_hit_rows, const Database& database)
        : source_(*find_column(name)), database_(database), column_{name} {
        if (const auto* real = std::ranges::find(kRealColumns, name, &RealColumn::name);
            real != kRealColumns.end()) {
            real_ = real->value;
            column_.type = Type::real;
        } else if (std::ranges::count(kIntegerColumns, name) > 0) {
            column_.type =
                no_hit_rows && source_.scope != Scope::query ? Type::integer_or_missing : Type::integer;
        } else if (std::ranges::count(kIntegerColumnsWithGaps, name) > 0) {
            column_.type = Type::integer_or_missing;
        }
    }

    void add(const Row& row) {
        const bool has_value = row.hit != nullptr || source_.scope == Scope::query;
        if (real_ != nullptr) return column_.numbers.push_back(has_value ? real_(row) : kMissing);
        if (has_value) update_text(row);
        const bool is_known = has_value && (text_ != kNotApplicable || source_.scope == Scope::query);
        if (column_.type == Type::text)
            column_.texts.push_back(is_known ? std::optional(text_) : std::nullopt);
        else
            column_.numbers.push_back(is_known ? static_cast<double>(std::stoll(text_)) : kMissing);
    }

    [[nodiscard]] TableColumn take() { return std::move(column_); }

private:
    // A hit's columns may take a pass over all its alignments, so they are made only in its first row.
    void update_text(const Row& row) {
        if (source_.scope != Scope::hsp && row.hit != nullptr && row.hsp != row.hit->hsps.data()) return;
        text_.clear();
        if (source_.append != nullptr)
            source_.append(text_, row);
        else
            text_ = decode(whole_letters(*row.hit), database_.alphabet());
    }

    [[nodiscard]] std::vector<Letter> whole_letters(const Hit& hit) const {
        return untitled_excerpt(database_, hit.subject, {0, hit.length}).letters;
    }

    const Column& source_;
    const Database& database_;
    double (*real_)(const Row&) = nullptr;
    std::string text_;
    TableColumn column_;
};

}  // namespace

Table table_of_hits(std::span<const QueryResult> results, const Search& search, const OutputFormat& format,
                    const ReportStyle& style) {
    const Database& database = search.searcher().database();
    const ReportContext context{style, search.options(), &search.subjects(), database.info().title,
                                &database};
    std::vector<ColumnWriter> writers;
    writers.reserve(format.columns.size());
    for (const std::string& name : format.columns) writers.emplace_back(name, format.no_hit_rows, database);
    const auto add = [&](const Row& row) {
        for (ColumnWriter& writer : writers) writer.add(row);
    };
    const bool shows_all_taxa = std::ranges::count(format.columns, "staxids") > 0;
    for (const QueryResult& result : results) {
        const Label query = query_label(result, context);
        if (result.hits.empty() && format.no_hit_rows) add({context, result, query});
        for (const Hit& hit : result.hits) {
            const Label subject = subject_label(hit, context);
            for (const Hsp& hsp : hit.hsps)
                add({context, result, query, &hit, &subject, &hsp, shows_all_taxa});
        }
    }
    Table table;
    for (ColumnWriter& writer : writers) table.columns.push_back(writer.take());
    return table;
}

Table table_of_classes(std::span<const QueryResult> results, const Search& search) {
    const std::vector<std::string> names = split(kClassHeader, "\t\n");
    TableColumn query{names[0]}, taxid{names[1], Type::integer}, rank{names[2]}, name{names[3]},
        lineage{names[4]}, identity{names[5], Type::real}, subjects{names[6], Type::integer};
    const std::vector<Classification> verdicts = Classifier(search).classify(results);
    const Taxon unclassified{.id = kNoTaxon,
                             .rank = "no rank",
                             .name = "unclassified",
                             .common_name = {},
                             .blast_name = {},
                             .superkingdom = {}};
    const ReportContext context{};
    for (std::size_t i = 0; i < results.size(); ++i) {
        const Classification& verdict = verdicts[i];
        const Taxon& taxon = verdict.taxon != nullptr ? *verdict.taxon : unclassified;
        query.texts.emplace_back(query_label(results[i], context).word());
        taxid.numbers.push_back(taxon.id);
        rank.texts.push_back(taxon.rank.empty() ? std::nullopt : std::optional(printable(taxon.rank)));
        name.texts.emplace_back(printable(name_or_number(taxon)));
        lineage.texts.emplace_back(verdict.taxon != nullptr ? printable(lineage_of(taxon)) : "");
        identity.numbers.push_back(verdict.subjects > 0 ? verdict.best_identity : kMissing);
        subjects.numbers.push_back(static_cast<double>(verdict.subjects));
    }
    return {{query, taxid, rank, name, lineage, identity, subjects}};
}

}  // namespace strandline::python
