#include "blast/tuning.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace strandline {
namespace {

constexpr int kTwoHitWindow = 40;  // The default of the searches that want two seeds.

// Those of discontiguous megablast.
struct WordTemplate {
    std::string_view type, shape;
};

constexpr auto kTemplates = std::to_array<WordTemplate>({
    {"coding", "1101101101101101"},
    {"coding", "1111101101101101"},
    {"coding", "101101100101101101"},
    {"coding", "101101101101101101"},
    {"coding", "100101100101100101101"},
    {"coding", "100101101101100101101"},
    {"optimal", "1110010110110111"},
    {"optimal", "1110110110110111"},
    {"optimal", "111010010110010111"},
    {"optimal", "111010110010110111"},
    {"optimal", "111010010100010010111"},
    {"optimal", "111010010110010010111"},
});

// None if there is no template for the word size, which BLAST refuses.
std::vector<std::string> shapes_of(const Arguments& arguments, int word_size) {
    const std::string types = arguments.text("template_type").value_or("coding");
    const int length = arguments.integer("template_length").value_or(18);
    std::vector<std::string> shapes;
    for (const auto& [type, shape] : kTemplates)
        if (types.find(type) != std::string::npos && std::ssize(shape) == length &&
            std::ranges::count(shape, '1') == word_size)
            shapes.emplace_back(shape);
    return shapes;
}

}  // namespace

XDrops x_drops_of(const Arguments& arguments, XDrops defaults) {
    const auto bits = [&](std::string_view flag, double by_default) {
        return std::max(arguments.number(flag, -std::numeric_limits<double>::infinity()).value_or(by_default),
                        0.0);
    };
    const double ungapped = bits("xdrop_ungap", 0);
    return {ungapped > 0 ? ungapped : defaults.ungapped, bits("xdrop_gap", defaults.trial),
            arguments.has("use_sw_tback") ? kMostDropBits : bits("xdrop_gap_final", defaults.final)};
}

SeedTuning seed_tuning_of(const Arguments& arguments, std::string_view task, int word_size) {
    const bool is_spaced = task == "dc-megablast";
    SeedTuning tuning{.separation = task.ends_with("megablast") ? kMegablastSeparation : kBlastnSeparation};
    if (is_spaced || arguments.has("template_type")) tuning.shapes = shapes_of(arguments, word_size);
    // BLAST extends two seeds on nearby diagonals with gaps, whatever they score.
    tuning.tries_every_seed = arguments.integer("off_diagonal_range", 0).value_or(0) > 0 &&
                              arguments.integer("window_size", 0).value_or(is_spaced ? kTwoHitWindow : 0) > 0;
    // Whoever sets the drops wants what BLAST finds with them, and no more.
    tuning.trial_must_pass = arguments.has("xdrop_gap") || arguments.has("xdrop_gap_final");
    return tuning;
}

bool asks_for_sensitive_words(const Arguments& arguments) {
    constexpr int kShortestFastWord = 5;
    constexpr double kFastThreshold = 21;
    const int window = arguments.integer("window_size", 0).value_or(kTwoHitWindow);
    return arguments.integer("word_size").value_or(kShortestFastWord) < kShortestFastWord ||
           arguments.number("threshold", 0).value_or(kFastThreshold) < kFastThreshold || window == 0 ||
           window > kTwoHitWindow;
}

}  // namespace strandline
