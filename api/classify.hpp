// Says what taxon each query of a search is from.
#pragma once
#include <span>
#include <vector>

#include "api/search.hpp"
#include "report/classes.hpp"
#include "support/byte_sink.hpp"

namespace strandline {

// The search must outlive it, and its request must have `within`.
class Classifier {
public:
    // Throws Fault::database unless the database has taxa and their tree.
    explicit Classifier(const Search& search);

    // One for each result. Each also counts in the tally.
    [[nodiscard]] std::vector<Classification> classify(std::span<const QueryResult> results);
    // The same as rows of text.
    void write_rows(std::span<const QueryResult> results, const ByteSink& out);

    [[nodiscard]] const ClassTally& tally() const { return tally_; }
    // The tally in Kraken's layout. The search's observer hears of what its readers will miss in it.
    [[nodiscard]] std::string kraken_report() const;

private:
    const Search& search_;
    const Taxonomy& taxonomy_;
    ClassTally tally_;
};

}  // namespace strandline
