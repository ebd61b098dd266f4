// Reads checkpoints.
#include "profile/files/checkpoint.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "profile/files/asn_text.hpp"
#include "profile/files/checkpoint_query.hpp"
#include "profile/files/pssm_figures.hpp"
#include "scoring/pair_model.hpp"
#include "sequence/ncbi_residues.hpp"
#include "support/byte_order_mark.hpp"

namespace strandline {
namespace {

using blast::kStoredResidues;
using input::BadInput;

constexpr std::string_view kTypeName = "PssmWithParameters";
constexpr std::int64_t kMostColumns = 1 << 20;
// Files from before U, O and J had codes have fewer rows.
constexpr std::int64_t kFewestRows = kStoredResidues.find('Y') + 1, kMostRows = kStoredResidues.size();
constexpr std::int64_t kLargestScore = 1 << 15;  // Its negative is BLAST's minus infinity.
constexpr double kLeastFrequency = 1e-9;         // So that every score is finite.

// What a checkpoint says, as far as the profile depends on it. A column is a position of the query.
struct StoredPssm {
    std::size_t rows = 0, columns = 0;
    bool is_by_row = false;
    Sequence query;
    std::vector<double> frequencies;  // The file calls them ratios, but a column's add up to 1.
    std::vector<double> scores;
    double scaling_factor = 1, lambda = 0, ungapped_lambda = 0;
    std::string matrix_name;

    // The entries of the standard residues; all 0 if the table is missing.
    [[nodiscard]] Frequencies column(const std::vector<double>& table, std::size_t position) const {
        Frequencies values{};
        for (std::size_t letter = 0; letter < values.size() && !table.empty(); ++letter) {
            const std::size_t row = kStoredResidues.find(kProteinLetters[letter]);
            values[letter] = table[is_by_row ? row * columns + position : position * rows + row];
        }
        return values;
    }
};

std::int64_t integer_within(AsnTextReader& asn, std::string_view name, std::int64_t least,
                            std::int64_t most) {
    const std::int64_t value = asn.integer();
    if (value < least || value > most)
        throw BadInput(fmt::format("{} is {}, and not from {} to {}", name, value, least, most));
    return value;
}

std::vector<double> read_table(AsnTextReader& asn, std::string_view name, std::size_t size,
                               const std::function<double()>& read_value) {
    std::vector<double> table;
    asn.elements([&] {
        if (table.size() == size)
            throw BadInput(
                fmt::format("{} has more values than the {} of numRows and numColumns", name, size));
        table.push_back(read_value());
    });
    if (!table.empty() && table.size() != size)
        throw BadInput(
            fmt::format("{} has {} values, but numRows and numColumns make {}", name, table.size(), size));
    return table;
}

void read_intermediate_data(AsnTextReader& asn, StoredPssm& pssm) {
    asn.members([&](const std::string& name) {
        if (name != "freqRatios") return false;
        pssm.frequencies = read_table(asn, name, pssm.rows * pssm.columns, [&] {
            constexpr double kLargest = 1e100;  // Sums stay finite.
            const double value = asn.real();
            if (value < 0 || value > kLargest) throw BadInput(fmt::format("freqRatios holds {}", value));
            return value;
        });
        return true;
    });
}

void read_final_data(AsnTextReader& asn, StoredPssm& pssm) {
    asn.members([&](const std::string& name) {
        if (name == "scores")
            pssm.scores = read_table(asn, name, pssm.rows * pssm.columns, [&] {
                return std::clamp(asn.integer(), -kLargestScore, kLargestScore);
            });
        else if (name == "scalingFactor")
            pssm.scaling_factor = integer_within(asn, name, 1, kLargestScore);
        else if (name == "lambda")
            pssm.lambda = asn.real();
        else if (name == "lambdaUngapped")
            pssm.ungapped_lambda = asn.real();
        else
            return false;
        return true;
    });
}

void read_pssm(AsnTextReader& asn, StoredPssm& pssm) {
    asn.members([&](const std::string& name) {
        if (name == "isProtein") {
            if (!asn.boolean()) throw BadInput("the checkpoint is not that of a protein");
        } else if (name == "numRows" || name == "numColumns") {
            const bool is_rows = name == "numRows";
            std::size_t& size = is_rows ? pssm.rows : pssm.columns;
            if (size != 0) throw BadInput(name + " is given twice");
            size = integer_within(asn, name, is_rows ? kFewestRows : 1, is_rows ? kMostRows : kMostColumns);
        } else if (name == "byRow") {
            pssm.is_by_row = asn.boolean();
        } else if (name == "query") {
            pssm.query = read_checkpoint_query(asn);
        } else if (name == "intermediateData") {
            read_intermediate_data(asn, pssm);
        } else if (name == "finalData") {
            read_final_data(asn, pssm);
        } else {
            return false;
        }
        return true;
    });
}

void read_parameters(AsnTextReader& asn, StoredPssm& pssm) {
    asn.members([&](const std::string& group) {
        if (group != "rpsdbparams") return false;
        asn.members([&](const std::string& name) {
            if (name != "matrixName") return false;
            pssm.matrix_name = asn.string();
            return true;
        });
        return true;
    });
}

// Nats for each unit of the stored scores. The gapped lambda is too small, and so comes last.
double score_unit(const StoredPssm& pssm) {
    if (pssm.ungapped_lambda > 0) return pssm.ungapped_lambda / pssm.scaling_factor;
    std::vector<ScoreRow> rows(pssm.columns);
    for (std::size_t position = 0; position < pssm.columns; ++position)
        std::ranges::transform(pssm.column(pssm.scores, position), rows[position].begin(),
                               [](double score) { return static_cast<int>(score); });
    const double solved = ungapped_lambda(background_distribution(rows));
    if (solved > 0 && std::isfinite(solved)) return solved;
    if (pssm.lambda > 0) return pssm.lambda / pssm.scaling_factor;
    throw BadInput("the checkpoint's scores have no lambda");
}

Frequencies weights_of_scores(Frequencies scores, double unit) {
    const double highest = std::ranges::max(scores);
    for (std::size_t letter = 0; letter < scores.size(); ++letter)
        scores[letter] = kBackground[letter] * std::exp(unit * (scores[letter] - highest));
    return scores;
}

Frequencies weights_of_letter(Letter letter, const std::string& matrix_name) {
    const StandardModel* model = StandardModel::find(matrix_name);
    if (model == nullptr) model = StandardModel::find("BLOSUM62");
    Frequencies weights = kBackground;
    if (letter < kStandardResidues)
        for (std::size_t other = 0; other < weights.size(); ++other)
            weights[other] *= model->pairs().odds[letter][other];
    return weights;
}

double sum_of(const Frequencies& weights) { return std::accumulate(weights.begin(), weights.end(), 0.0); }

Frequencies normalised(Frequencies weights) {
    for (int pass = 0; pass < 2; ++pass) {  // The second makes up for the floor.
        const double sum = sum_of(weights);
        for (double& weight : weights) weight = std::max(weight / sum, kLeastFrequency);
    }
    return weights;
}

// BLAST leaves the frequencies of a column at 0 if no relative reaches it.
std::vector<Frequencies> frequencies_of(const StoredPssm& pssm) {
    std::optional<double> unit;
    std::vector<Frequencies> frequencies;
    for (std::size_t position = 0; position < pssm.columns; ++position) {
        Frequencies weights = pssm.column(pssm.frequencies, position);
        if (sum_of(weights) == 0 && pssm.scores.empty()) {
            weights = weights_of_letter(pssm.query.letters[position], pssm.matrix_name);
        } else if (sum_of(weights) == 0) {
            if (!unit) unit = score_unit(pssm);
            weights = weights_of_scores(pssm.column(pssm.scores, position), *unit);
        }
        frequencies.push_back(normalised(weights));
    }
    return frequencies;
}

}  // namespace

bool starts_checkpoint(std::string_view first_bytes) {
    if (first_bytes.starts_with(kByteOrderMark)) first_bytes.remove_prefix(kByteOrderMark.size());
    return trimmed(first_bytes).starts_with(kTypeName);
}

Sequence read_checkpoint(input::TextStream& text) {
    AsnTextReader asn(text);
    asn.expect(kTypeName);
    asn.expect("::=");
    StoredPssm pssm;
    asn.members([&](const std::string& name) {
        if (name != "pssm" && name != "params") return false;
        (name == "pssm" ? read_pssm : read_parameters)(asn, pssm);
        return true;
    });
    if (pssm.query.letters.empty()) throw BadInput("the checkpoint has no query sequence");
    if (pssm.query.letters.size() != pssm.columns)
        throw BadInput(fmt::format("the checkpoint has {} columns, but its query has {} letters",
                                   pssm.columns, pssm.query.letters.size()));
    if (pssm.frequencies.empty() && pssm.scores.empty())
        throw BadInput("the checkpoint has neither freqRatios nor scores");
    pssm.query.family.frequencies = frequencies_of(pssm);
    asn.next();
    return std::move(pssm.query);
}

}  // namespace strandline
