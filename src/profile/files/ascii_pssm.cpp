#include "profile/files/ascii_pssm.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "profile/files/pssm_figures.hpp"

namespace strandline {
namespace {

// Parsers look for these words. Despite them, NCBI rounds the percentages to the nearest.
constexpr std::string_view kHeading =
    "\nLast position-specific scoring matrix computed, weighted observed percentages rounded down, "
    "information per position, and relative weight of gapless real matches to pseudocounts\n";

}  // namespace

std::string ascii_pssm(const Sequence& query, const ProfileModel& model, const Scoring& scoring) {
    const PssmFigures figures = pssm_figures(query, model, scoring);
    std::string text = std::string(kHeading) + std::string(9, ' ');
    const auto out = std::back_inserter(text);
    for (int column = 0; column < 2 * kStandardResidues; ++column)
        fmt::format_to(out, "{:>4}", kProteinLetters[column % kStandardResidues]);
    for (std::size_t position = 0; position < query.letters.size(); ++position) {
        fmt::format_to(out, "\n{:5} {}  ", position + 1, kProteinLetters[query.letters[position]]);
        for (int letter = 0; letter < kStandardResidues; ++letter)
            fmt::format_to(out, "{:4}", model.scores[position][letter]);
        text += ' ';
        for (const double share : model.observed[position])
            fmt::format_to(out, "{:4}", std::lround(100 * share));
        const double weight = figures.observed_weight[position];
        fmt::format_to(out, "  {:.2f} {:{}.2f}", figures.information[position], weight, weight > 0 ? 4 : 8);
    }
    text += "\n\n                      K         Lambda\n";
    for (const auto& [name, parameters] :
         {std::pair("Standard Ungapped", figures.query_ungapped),
          std::pair("Standard Gapped", figures.gapped), std::pair("PSI Ungapped", figures.profile_ungapped),
          std::pair("PSI Gapped", figures.gapped)})
        fmt::format_to(out, "{:<21}{:.4f}     {:.4f}\n", name, parameters.k, parameters.lambda);
    return text;
}

}  // namespace strandline
