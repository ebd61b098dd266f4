#include "sequence/alphabet.hpp"

#include <algorithm>

namespace strandline {
namespace {

constexpr std::array<Letter, 256> make_codes(Alphabet alphabet) {
    std::array<Letter, 256> codes{};
    codes.fill(kNotALetter);
    Letter code = 0;
    for (const char c : letters_of(alphabet)) {
        codes[static_cast<unsigned char>(c)] = code;
        if (c != '*') codes[c - 'A' + 'a'] = code;
        ++code;
    }
    if (alphabet == Alphabet::dna) codes['U'] = codes['u'] = codes['T'];
    return codes;
}

}  // namespace

const std::array<Letter, 256>& letter_codes(Alphabet alphabet) {
    static constexpr auto protein = make_codes(Alphabet::protein), dna = make_codes(Alphabet::dna);
    return alphabet == Alphabet::protein ? protein : dna;
}

std::vector<Letter> encode(std::string_view text, Alphabet alphabet) {
    const auto& codes = letter_codes(alphabet);
    const Letter unknown = alphabet == Alphabet::protein ? kAnyResidue : kAnyBase;
    std::vector<Letter> letters(text.size());
    std::ranges::transform(text, letters.begin(),
                           [&](unsigned char c) { return codes[c] == kNotALetter ? unknown : codes[c]; });
    return letters;
}

std::string decode(Letters letters, Alphabet alphabet) {
    const std::string_view characters = letters_of(alphabet);
    std::string text(letters.size(), ' ');
    std::ranges::transform(letters, text.begin(), [&](Letter letter) { return characters[letter]; });
    return text;
}

void reverse_complement(std::span<Letter> bases) {
    std::ranges::reverse(bases);
    for (Letter& base : bases) base = complement(base);
}

}  // namespace strandline
