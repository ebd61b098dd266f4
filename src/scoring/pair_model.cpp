#include "scoring/pair_model.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "scoring/embedded_tables.hpp"
#include "scoring/pair_fit.hpp"
#include "scoring/parameter_tables.hpp"

namespace strandline {
namespace {

constexpr int kN = kStandardResidues;

PairTable parse_triangle(std::string_view text) {
    while (text.starts_with('#')) text.remove_prefix(text.find('\n') + 1);
    PairTable table{};
    for (int a = 0; a < kN; ++a)
        for (int b = 0; b <= a; ++b) {
            text.remove_prefix(text.find_first_not_of(" \r\n"));
            const char* end = std::from_chars(text.data(), text.data() + text.size(), table[a][b]).ptr;
            text.remove_prefix(end - text.data());
            table[b][a] = table[a][b];
        }
    return table;
}

}  // namespace

StandardModel::StandardModel(std::string_view matrix_name) : name_(matrix_name) {
    const PairTable targets = parse_triangle(embedded_table(std::string(matrix_name) + ".frequencies"));
    for (int a = 0; a < kN; ++a)
        pairs_.query[a] = pairs_.subject[a] = std::accumulate(targets[a].begin(), targets[a].end(), 0.0);
    for (int a = 0; a < kN; ++a)
        for (int b = 0; b < kN; ++b) {
            pairs_.odds[a][b] = targets[a][b] / (pairs_.query[a] * pairs_.subject[b]);
            pairs_.log_odds[a][b] = std::log(pairs_.odds[a][b]);
            information_ += targets[a][b] * pairs_.log_odds[a][b];
        }
}

const StandardModel* StandardModel::find(std::string_view matrix_name) {
    static const std::vector<StandardModel> models = [] {
        std::vector<StandardModel> all;
        for (const MatrixParameters& matrix : matrix_parameters()) all.push_back(StandardModel(matrix.name));
        return all;
    }();
    const auto found = std::ranges::find(models, matrix_name, &StandardModel::name_);
    return found == models.end() ? nullptr : &*found;
}

std::optional<PairModel> StandardModel::fit(const Frequencies& query, const Frequencies& subject,
                                            double information) const {
    return fit_pair_model({pairs_.log_odds, information_, query, subject, information});
}

}  // namespace strandline
