#include "api/classify.hpp"

#include <algorithm>
#include <stdexcept>

#include "report/labels.hpp"

namespace strandline {

Classifier::Classifier(const Search& search)
    : search_(search), taxonomy_(search.searcher().database().taxonomy()) {
    if (!search.options().within) throw std::logic_error("a Classifier needs a request with `within`");
    if (!search.searcher().database().has_taxa())
        throw Error(Fault::database,
                    "the database has no taxa; makedb adds them with --taxonomy or --lineages");
    if (!taxonomy_.traits().has_tree)
        throw Error(Fault::database,
                    "the database has taxa, but not their tree; makedb adds it with --taxonomy, and BLAST's "
                    "databases take it from taxonomy4blast.sqlite3");
}

std::vector<Classification> Classifier::classify(std::span<const QueryResult> results) {
    std::vector<Classification> verdicts(results.size());
    search_.searcher().pool().for_each_of_many(results.size(), [&](std::size_t i) {
        verdicts[i] = strandline::classify(results[i], search_.options(), taxonomy_);
    });
    for (const Classification& verdict : verdicts) tally_.add(verdict);
    return verdicts;
}

std::string Classifier::kraken_report() const {
    const MessageSink& warn = search_.observer().warn;
    const Taxon* root = taxonomy_.find(kRootTaxon);
    if (warn && taxonomy_.traits().has_own_numbers)
        warn(
            "the report's numbers are those of the database's lineages, not NCBI's; its readers must go by "
            "the names");
    if (warn && root != nullptr && root->rank.empty())
        warn("the report has no ranks, since BLAST's files have none; makedb --taxonomy adds them");
    return tally_.kraken_report();
}

void Classifier::write_rows(std::span<const QueryResult> results, const ByteSink& out) {
    constexpr std::size_t kRowsOfPiece = 256;
    const std::vector<Classification> verdicts = classify(results);
    const ReportContext context{};  // IDs are not parsed.
    std::vector<std::string> pieces((results.size() + kRowsOfPiece - 1) / kRowsOfPiece);
    search_.searcher().pool().for_each(pieces.size(), [&](std::size_t piece) {
        std::string rows;
        for (std::size_t i = piece * kRowsOfPiece; i < std::min(results.size(), (piece + 1) * kRowsOfPiece);
             ++i)
            append_class_row(rows, query_label(results[i], context).word(), verdicts[i]);
        pieces[piece] = std::move(rows);
    });
    for (const std::string& piece : pieces) out(piece);
}

}  // namespace strandline
