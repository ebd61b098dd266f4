#include "sequence/translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "support/error.hpp"

namespace strandline {
namespace {

// Codons in the order AAA, AAC, AAG, AAT, ACA ... TTT.
constexpr std::string_view kStandardCode = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";

struct Variant {
    int number;
    std::string_view changes;  // From the standard code, each as "codon=residue" and a blank.
};

// Start codons play no part in a search, so that table 11 equals table 1. Where a codon is a stop or a
// residue by context (27, 28, 31), it is the residue.
constexpr auto kVariants = std::to_array<Variant>({
    {1, ""},
    {2, "TGA=W ATA=M AGA=* AGG=*"},
    {3, "TGA=W ATA=M CTA=T CTC=T CTG=T CTT=T"},
    {4, "TGA=W"},
    {5, "TGA=W ATA=M AGA=S AGG=S"},
    {6, "TAA=Q TAG=Q"},
    {9, "TGA=W AAA=N AGA=S AGG=S"},
    {10, "TGA=C"},
    {11, ""},
    {12, "CTG=S"},
    {13, "TGA=W ATA=M AGA=G AGG=G"},
    {14, "TAA=Y TGA=W AAA=N AGA=S AGG=S"},
    {15, "TAG=Q"},
    {16, "TAG=L"},
    {21, "TGA=W ATA=M AAA=N AGA=S AGG=S"},
    {22, "TCA=* TAG=L"},
    {23, "TTA=*"},
    {24, "TGA=W AGA=S AGG=K"},
    {25, "TGA=G"},
    {26, "CTG=A"},
    {27, "TAA=Q TAG=Q TGA=W"},
    {28, "TAA=Q TAG=Q TGA=W"},
    {29, "TAA=Y TAG=Y"},
    {30, "TAA=E TAG=E"},
    {31, "TAA=E TAG=E TGA=W"},
    {32, "TAG=W"},
    {33, "TAA=Y TGA=W AGA=S AGG=K"},
});

std::vector<Letter> plain_codons(int number) {
    const auto* variant = std::ranges::find(kVariants, number, &Variant::number);
    if (variant == kVariants.end())
        throw Error(Fault::usage,
                    fmt::format("there is no genetic code {}; NCBI's are 1-6, 9-16 and 21-33", number));
    std::string residues(kStandardCode);
    for (std::size_t at = 0; at < variant->changes.size(); at += 6) {
        const auto codon = encode(variant->changes.substr(at, 3), Alphabet::dna);
        residues[codon[0] * 16 + codon[1] * 4 + codon[2]] = variant->changes[at + 4];
    }
    return encode(residues, Alphabet::protein);
}

constexpr std::uint32_t residue_bit(char residue) { return 1U << kProteinLetters.find(residue); }

// The letter for a set of residues, one bit each.
Letter letter_for(std::uint32_t residues) {
    if (std::has_single_bit(residues)) return std::countr_zero(residues);
    if (residues == (residue_bit('D') | residue_bit('N'))) return kProteinLetters.find('B');
    if (residues == (residue_bit('E') | residue_bit('Q'))) return kProteinLetters.find('Z');
    if (residues == (residue_bit('I') | residue_bit('L'))) return kProteinLetters.find('J');
    return kAnyResidue;
}

std::uint32_t readings(Letters codons, Letter a, Letter b, Letter c) {
    std::uint32_t residues = 0;
    for (unsigned x = base_set(a); x != 0; x &= x - 1)
        for (unsigned y = base_set(b); y != 0; y &= y - 1)
            for (unsigned z = base_set(c); z != 0; z &= z - 1)
                residues |=
                    1U << codons[std::countr_zero(x) * 16 + std::countr_zero(y) * 4 + std::countr_zero(z)];
    return residues;
}

}  // namespace

GeneticCode::GeneticCode(int number) {
    const std::vector<Letter> codons = plain_codons(number);
    for (unsigned i = 0; i < table_.size(); ++i)
        table_[i] = letter_for(readings(codons, i >> 8, i >> 4 & 15, i & 15));
}

void GeneticCode::translate(Letters bases, int frame, Letter* out) const {
    Letter* const end = out + frame_length(bases.size(), frame);
    if (out == end) return;
    const Letter* const table = table_.data();
    if (frame > 0) {
        for (const Letter* codon = bases.data() + frame - 1; out != end; codon += 3)
            *out++ = table[codon[0] * 256 + codon[1] * 16 + codon[2]];
    } else {
        for (const Letter* codon = bases.data() + bases.size() + frame + 1; out != end; codon -= 3)
            *out++ = table[complement(codon[-1]) * 256 + complement(codon[-2]) * 16 + complement(codon[-3])];
    }
}

std::vector<Letter> GeneticCode::translate(Letters bases, int frame) const {
    std::vector<Letter> residues(frame_length(bases.size(), frame));
    translate(bases, frame, residues.data());
    return residues;
}

}  // namespace strandline
