#include "scan/seeds/word_shape.hpp"

#include <algorithm>
#include <string>

#include "scan/seeds/packed_text.hpp"
#include "support/error.hpp"

namespace strandline::seeds {

WordShape word_shape_of(const SeedOptions& options) {
    if (options.word_size < kMinWordSize || options.word_size > kMaxWordSize)
        throw Error(Fault::usage, "the word size must be from " + std::to_string(kMinWordSize) + " to " +
                                      std::to_string(kMaxWordSize));
    const std::vector<std::string>& shapes = options.tuning.shapes;
    WordShape word{static_cast<unsigned>(shapes.empty() ? options.word_size : shapes.front().size())};
    for (const std::string& shape : shapes) {
        if (shapes.size() > WordShape::kMostMasks || shape.size() != word.length ||
            shape.size() > kWordLetters || std::ranges::count(shape, '1') != options.word_size)
            throw Error(Fault::usage, "a seed has one or two shapes of one length, at most " +
                                          std::to_string(kWordLetters) +
                                          ", with a 1 for each base of the word size");
        std::uint64_t& mask = word.masks.emplace_back();
        for (std::size_t i = 0; i < shape.size(); ++i) mask |= shape[i] == '1' ? 3ULL << 2 * i : 0;
    }
    return word;
}

}  // namespace strandline::seeds
