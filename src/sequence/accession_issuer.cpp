#include "sequence/accession_issuer.hpp"

#include <algorithm>
#include <array>

#include "support/ascii.hpp"

namespace strandline {
namespace {

using ascii::is_alphanumeric, ascii::is_digit, ascii::is_letter, ascii::is_number;

// The database that issued an accession, by the accession's first letters, as BLAST+ 2.12 knows them:
// g GenBank, e EMBL, d DDBJ, their third-party sections in capitals, and '-' for none.
// tools/scripts/accession_table.py makes and checks the table, and adds the proteins' W and X to it.
constexpr std::string_view kProteinIssuers = "gdeGgDdGDggdggggggeggegg--";
constexpr std::string_view kOneLetterIssuers = "egdddeggggggg----ggggegeee";
constexpr std::string_view kFourLetterIssuers = "gdeGDegedgggggeggggdegggDD";
constexpr std::string_view kSixLetterIssuers = "gdeG-----g----------------";
constexpr std::array<std::string_view, 26> kTwoLetterIssuers = {"gdggggdggedeee-dgggdddgegg",
                                                                "ddgdgggggdGGgE-dgDdgggdedg",
                                                                "ggggggggddggggggeeeeeggggg",
                                                                "dddddddddddddg-ggggggggggg",
                                                                "gggggggggggggggggggggggggg",
                                                                "geggggggggggeeeeeedddddddd",
                                                                "ddgggggg-GGgeegggggggggggg",
                                                                "eeeeeeeeeggggggggggDDddddd",
                                                                "",
                                                                "eeeeeggggggggggggggggggggg",
                                                                "gggggggggggggggggggggggggg",
                                                                "ddddddddddeeeeeeeeeedddddd",
                                                                "dddddggggggggggeeeeggggggg",
                                                                "",
                                                                "eeeeedddddggggggggggeeeeee",
                                                                "ddddd"};

std::string_view issuer(std::string_view issuers, char letter) {
    const std::size_t index = letter - 'A';
    switch (index < issuers.size() ? issuers[index] : '-') {
        case 'g':
            return "gb";
        case 'e':
            return "emb";
        case 'd':
            return "dbj";
        case 'G':
            return "tpg";
        case 'E':
            return "tpe";
        case 'D':
            return "tpd";
        default:
            return "";
    }
}

// An accession as capitals followed by digits; both are 0 if it has another shape.
struct Shape {
    std::size_t letters = 0, digits = 0;
};

Shape shape_of(std::string_view accession) {
    const std::size_t letters = std::ranges::find_if_not(accession, is_letter) - accession.begin();
    return is_number(accession.substr(letters)) ? Shape{letters, accession.size() - letters} : Shape{};
}

std::string_view nucleotide_issuer(std::string_view accession) {
    const auto [letters, digits] = shape_of(accession);
    if (letters == 1 && digits == 5) return issuer(kOneLetterIssuers, accession[0]);
    if (letters == 2 && (digits == 6 || digits == 8))
        return issuer(kTwoLetterIssuers[accession[0] - 'A'], accession[1]);
    if (letters == 4 && digits >= 8 && digits <= 10) return issuer(kFourLetterIssuers, accession[0]);
    if (letters == 6 && digits >= 9 && digits <= 11) return issuer(kSixLetterIssuers, accession[0]);
    return "";
}

// UniProt's patterns: [OPQ]9xxx9, and [A-NR-Z]9 with one or two of Axx9.
bool is_uniprot(std::string_view accession) {
    if (accession.size() != 6 && accession.size() != 10) return false;
    if (!std::ranges::all_of(accession, is_alphanumeric)) return false;
    if (!is_letter(accession[0]) || !is_digit(accession[1]) || !is_digit(accession[5])) return false;
    if (accession[0] >= 'O' && accession[0] <= 'Q') return accession.size() == 6;
    return is_letter(accession[2]) && is_digit(accession.back()) &&
           (accession.size() == 6 || is_letter(accession[6]));
}

std::string_view protein_issuer(std::string_view accession) {
    if (is_uniprot(accession)) return "sp";
    const auto [letters, digits] = shape_of(accession);
    return letters == 3 && (digits == 5 || digits == 7) ? issuer(kProteinIssuers, accession[0]) : "";
}

bool is_refseq(std::string_view accession, Alphabet alphabet) {
    if (accession.size() < 4 || accession[2] != '_' || !is_letter(accession[0]) || !is_letter(accession[1]))
        return false;
    const std::string_view prefix = accession.substr(0, 3), rest = accession.substr(3);
    if (prefix == "NZ_" && !is_number(rest))
        return alphabet == Alphabet::dna && !nucleotide_issuer(rest).empty();
    const std::string_view of_other_alphabet =
        alphabet == Alphabet::dna ? "AP_NP_XP_YP_" : "AC_NC_NG_NM_NR_NS_NT_NW_XM_XR_";
    return is_number(rest) && rest.size() >= 6 && rest.size() <= 9 &&
           of_other_alphabet.find(prefix) == std::string_view::npos;
}

}  // namespace

std::string_view issuer_of(std::string_view accession, Alphabet alphabet) {
    if (is_refseq(accession, alphabet)) return "ref";
    return alphabet == Alphabet::dna ? nucleotide_issuer(accession) : protein_issuer(accession);
}

}  // namespace strandline
