#include "profile/context.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>

#include "profile/knob.hpp"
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
        std::stringstream numbers{std::string(embedded_table("context.weights"))};
        if (const char* path = std::getenv("K_net")) numbers << std::ifstream(path).rdbuf();
        numbers.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
        const Network read{Layer<kFeatures, kSummary>(numbers), Layer<kInputs, kHidden>(numbers),
                           Layer<kHidden, kOutputs>(numbers)};
        if (!numbers) throw std::logic_error("the network has too few weights");
        return read;
    }();
    return kNetwork;
}

std::array<float, kFeatures> features_of(const ColumnCounts& column, const Prediction& alone) {
    std::array<float, kFeatures> features{};
    auto* next = features.begin();
    for (const double odds : alone.odds) *next++ = static_cast<float>(std::log(odds));
    for (const double share : column.residues) *next++ = static_cast<float>(std::sqrt(share));
    const Steps& steps = column.steps;
    for (const double value : {std::log(column.diversity), column.entropy, std::sqrt(steps.insert),
                               std::sqrt(steps.remove), std::sqrt(steps.from_deletion), 1.0})
        *next++ = static_cast<float>(value);
    return features;
}

}  // namespace

void refine_by_context(std::span<const ColumnCounts> columns, std::span<Prediction> predictions) {
    const Network& layers = network();
    // With kFar summaries of 0 at either end.
    std::vector<std::array<float, kSummary>> summaries(columns.size() + 2 * kFar);
    for (std::size_t i = 0; i < columns.size(); ++i)
        summaries[kFar + i] = rectified(layers.summary(features_of(columns[i], predictions[i])));
    for (std::size_t i = 0; i < columns.size(); ++i) {
        std::array<float, kInputs> inputs{};
        auto* next = std::ranges::copy(features_of(columns[i], predictions[i]), inputs.begin()).out;
        for (const auto& near : std::span(summaries).subspan(i + kFar - kNear, 2 * kNear + 1))
            next = std::ranges::copy(near, next).out;
        for (const auto& far : std::span(summaries).subspan(i, 2 * kFar + 1))
            for (std::size_t k = 0; k < kSummary; ++k) next[k] += far[k] / (2 * kFar + 1);
        const std::array<float, kOutputs> outputs = layers.output(rectified(layers.hidden(inputs)));
        Prediction& prediction = predictions[i];
        for (int a = 0; a < kStandardResidues; ++a)
            prediction.odds[a] =
                std::pow(prediction.odds[a] * std::exp(KNOB(net_w, 1) * outputs[a]), KNOB(sharp, 1));
        const auto mix = [](double old, float logit) {
            return std::min(0.3,
                            std::lerp(old, KNOB(net_gap_f, 1) / (1 + std::exp(-logit)), KNOB(net_gap, 1)));
        };
        prediction.insert = mix(prediction.insert, outputs[kStandardResidues]);
        prediction.remove = mix(prediction.remove, outputs[kStandardResidues + 1]);
    }
}

}  // namespace strandline
