#include "scan/sites/rules.hpp"

#include <string_view>

namespace strandline::sites {
namespace {

using Table = std::array<LetterSet, kMaxLetters>;

constexpr Table matching_bases() {
    Table table{};
    for (std::size_t query = 0; query < kDnaLetters.size(); ++query)
        for (std::size_t subject = 0; subject < kDnaLetters.size(); ++subject)
            if ((base_set(subject) & ~base_set(query)) == 0) table[query] |= LetterSet{1} << subject;
    return table;
}

constexpr Table matching_residues() {
    Table table{};
    for (std::size_t letter = 0; letter < kProteinLetters.size(); ++letter) {
        table[letter] |= LetterSet{1} << letter;
        if (letter != kStop) table[kAnyResidue] |= LetterSet{1} << letter;
    }
    for (const std::string_view code_and_residues : {"BDN", "ZEQ", "JIL"})
        for (const char residue : code_and_residues)
            table[kProteinLetters.find(code_and_residues.front())] |= LetterSet{1}
                                                                      << kProteinLetters.find(residue);
    return table;
}

}  // namespace

const Table& matching_letters(Alphabet alphabet) {
    static constexpr Table kBases = matching_bases(), kResidues = matching_residues();
    return alphabet == Alphabet::dna ? kBases : kResidues;
}

}  // namespace strandline::sites
