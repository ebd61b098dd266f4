// Writes checkpoints in NCBI's order and layout, since some readers only scan for its words.
#include <fmt/format.h>

#include "profile/files/asn_text.hpp"
#include "profile/files/checkpoint.hpp"
#include "profile/files/pssm_figures.hpp"
#include "sequence/ncbi_residues.hpp"

namespace strandline {
namespace {

using blast::kStoredResidues;

constexpr int kGapScore = -32768;

// One value a line, for each index below `count`.
std::string list_of(std::size_t count, const std::function<std::string(std::size_t)>& value_of) {
    std::string text = "{";
    for (std::size_t index = 0; index < count; ++index)
        text.append(index == 0 ? "" : ",").append("\n        ").append(value_of(index));
    return text + "\n      }";
}

// The gap is kNotALetter.
std::string table_of(std::size_t columns, const std::function<std::string(std::size_t, Letter)>& value_of) {
    const std::size_t rows = kStoredResidues.size();
    return list_of(columns * rows, [&](std::size_t index) {
        return value_of(index / rows, letter_codes(Alphabet::protein)[kStoredResidues[index % rows]]);
    });
}

std::string frequency_table(const std::vector<Frequencies>& frequencies) {
    return table_of(frequencies.size(), [&](std::size_t position, Letter letter) {
        return asn_real(letter < kStandardResidues ? frequencies[position][letter] : 0);
    });
}

std::string score_table(const std::vector<ScoreRow>& scores) {
    return table_of(scores.size(), [&](std::size_t position, Letter letter) {
        return std::to_string(letter == kNotALetter ? kGapScore : scores[position][letter]);
    });
}

std::string real_list(const std::vector<double>& values) {
    return list_of(values.size(), [&](std::size_t index) { return asn_real(values[index]); });
}

std::string residue_digits(Letters letters) {
    constexpr std::size_t kFirstLine = 25, kLine = 39;  // Both end in column 78.
    std::string digits;
    for (std::size_t i = 0; i < letters.size(); ++i) {
        if (i % kLine == kFirstLine) digits += '\n';
        digits += fmt::format("{:02X}", kStoredResidues.find(kProteinLetters[letters[i]]));
    }
    return digits;
}

constexpr std::string_view kLayout = R"(PssmWithParameters ::= {{
  pssm {{
    isProtein TRUE,
    numRows {rows},
    numColumns {columns},
    byRow FALSE,
    query seq {{
      id {{
        local str "Query_1"
      }},
      descr {{
        title {title}
      }},
      inst {{
        repr raw,
        mol aa,
        length {columns},
        seq-data ncbistdaa '{residues}'H
      }}
    }},
    intermediateData {{
      weightedResFreqsPerPos {observed},
      freqRatios {frequencies},
      informationContent {information},
      gaplessColumnWeights {weights}
    }},
    finalData {{
      scores {scores},
      lambda {lambda},
      kappa {k},
      h {entropy},
      lambdaUngapped {ungapped_lambda},
      kappaUngapped {ungapped_k},
      hUngapped {ungapped_entropy}
    }}
  }},
  params {{
    pseudocount 0,
    rpsdbparams {{
      matrixName {matrix},
      gapOpen {open},
      gapExtend {extend}
    }}
  }}
}}
)";

}  // namespace

std::string checkpoint_text(const Sequence& query, const ProfileModel& model, const Scoring& scoring) {
    using fmt::arg;
    const PssmFigures figures = pssm_figures(query, model, scoring);
    const KarlinParameters &gapped = figures.gapped, &ungapped = figures.profile_ungapped;
    return fmt::format(
        fmt::runtime(kLayout), arg("rows", kStoredResidues.size()), arg("columns", query.letters.size()),
        arg("title", asn_string(query.title)), arg("residues", residue_digits(query.letters)),
        arg("observed", frequency_table(model.observed)),
        arg("frequencies", frequency_table(model.frequencies)),
        arg("information", real_list(figures.information)),
        arg("weights", real_list(figures.observed_weight)), arg("scores", score_table(model.scores)),
        arg("lambda", asn_real(gapped.lambda)), arg("k", asn_real(gapped.k)),
        arg("entropy", asn_real(gapped.entropy)), arg("ungapped_lambda", asn_real(ungapped.lambda)),
        arg("ungapped_k", asn_real(ungapped.k)), arg("ungapped_entropy", asn_real(ungapped.entropy)),
        arg("matrix", asn_string(scoring.matrix_name)), arg("open", scoring.gaps.open),
        arg("extend", scoring.gaps.extend));
}

}  // namespace strandline
