#include "profile/context.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>

#include "scoring/embedded_tables.hpp"

namespace strandline {
namespace {

// A column's features make its summary. They, the summaries within kNear columns and the mean of those within
// kFar make the hidden layer, and that the corrections of the log-odds and the logits of the two gaps.
constexpr std::size_t kFeatures = 46, kSummary = 10, kNear = 6, kFar = 20, kHidden = 64;
constexpr std::size_t kInputs = kFeatures + (2 * kNear + 2) * kSummary, kOutputs = kStandardResidues + 2;

template <std::size_t kIn, std::size_t kOut>
struct Layer {
    explicit Layer(std::istream& numbers) {
        for (std::array<float, kOut>& row : rows)
            for (float& weight : row) numbers >> weight;
    }

    // Each sum runs in the order of the inputs, whatever vectors the compiler uses.
    [[nodiscard]] std::array<float, kOut> operator()(const std::array<float, kIn>& inputs) const {
        std::array<float, kOut> sums = rows.back();
        for (std::size_t i = 0; i < kIn; ++i)
            if (inputs[i] != 0)
                for (std::size_t k = 0; k < kOut; ++k) sums[k] += inputs[i] * rows[i][k];
        return sums;
    }

    std::array<std::array<float, kOut>, kIn + 1> rows{};  // The last is the bias.
};

template <std::size_t kCount>
std::array<float, kCount> rectified(std::array<float, kCount> values) {
    for (float& value : values) value = std::max(value, 0.0F);
    return values;
}

struct Network {
    Layer<kFeatures, kSummary> summary;
    Layer<kInputs, kHidden> hidden;
    Layer<kHidden, kOutputs> output;
};

const Network& network() {
    static const Network kNetwork = [] {
        std::istringstream numbers{std::string(embedded_table("context.weights"))};
        numbers.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
        const Network read{Layer<kFeatures, kSummary>(numbers), Layer<kInputs, kHidden>(numbers),
                           Layer<kHidden, kOutputs>(numbers)};
        if (!numbers) throw std::logic_error("the network has too few weights");
        return read;
    }();
    return kNetwork;
}

// The matrix and the pseudocounts are those of the training, whatever the search has.
std::array<float, kFeatures> features_of(const ColumnCounts& column) {
    constexpr double kTrainedPseudocounts = 12;
    static const PairModel& pairs = StandardModel::find("BLOSUM62")->pairs();
    std::array<float, kFeatures> features{};
    auto* next = features.begin();
    for (const double odds : column.odds(kTrainedPseudocounts, pairs))
        *next++ = static_cast<float>(std::log(odds));
    for (const double share : column.residues) *next++ = static_cast<float>(std::sqrt(share));
    const Steps& steps = column.steps;
    for (const double value : {std::log(column.diversity), column.entropy, std::sqrt(steps.insert),
                               std::sqrt(steps.remove), std::sqrt(steps.from_deletion), 1.0})
        *next++ = static_cast<float>(value);
    return features;
}

}  // namespace

std::vector<ContextAdvice> advice_of_context(std::span<const ColumnCounts> columns) {
    const Network& layers = network();
    std::vector<std::array<float, kFeatures>> features(columns.size());
    std::vector<std::array<float, kSummary>> summaries(columns.size() + 2 * kFar);  // 0 beyond either end.
    for (std::size_t i = 0; i < columns.size(); ++i) {
        features[i] = features_of(columns[i]);
        summaries[kFar + i] = rectified(layers.summary(features[i]));
    }
    std::vector<ContextAdvice> advice(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        std::array<float, kInputs> inputs{};
        auto* next = std::ranges::copy(features[i], inputs.begin()).out;
        for (const auto& near : std::span(summaries).subspan(i + kFar - kNear, 2 * kNear + 1))
            next = std::ranges::copy(near, next).out;
        for (const auto& far : std::span(summaries).subspan(i, 2 * kFar + 1))
            for (std::size_t k = 0; k < kSummary; ++k) next[k] += far[k] / (2 * kFar + 1);
        const std::array<float, kOutputs> outputs = layers.output(rectified(layers.hidden(inputs)));
        std::copy_n(outputs.begin(), kStandardResidues, advice[i].log_odds.begin());
        advice[i].insert = 1 / (1 + std::exp(-outputs[kStandardResidues]));
        advice[i].remove = 1 / (1 + std::exp(-outputs[kStandardResidues + 1]));
    }
    return advice;
}

}  // namespace strandline
