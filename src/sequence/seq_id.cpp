#include "sequence/seq_id.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <vector>

namespace strandline {
namespace {

constexpr std::size_t kLongestLocalId = 50, kLongestAccession = 30;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr bool is_letter(char c) { return to_upper(c) >= 'A' && to_upper(c) <= 'Z'; }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
bool is_number(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::string upper(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), to_upper);
    return result;
}

template <class... Parts>
std::string concatenate(const Parts&... parts) {
    std::string text;
    ((text += parts), ...);
    return text;
}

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

SeqId local_id(std::string_view word, std::string_view fault = {}) {
    const auto is_allowed = [](char c) { return c > ' ' && c <= '~'; };
    if (fault.empty() && word.empty()) fault = "is empty";
    if (fault.empty() && word.size() > kLongestLocalId) fault = "is longer than 50 characters";
    if (fault.empty() && !std::ranges::all_of(word, is_allowed)) fault = "is not printable ASCII";
    if (fault.empty() && word.find_first_of(">[]\"") != std::string_view::npos)
        fault = "holds one of > [ ] \"";
    const std::string text(word);
    return {.seqid = text, .accession = text, .versioned = text, .is_local = true, .fault = fault};
}

SeqId unversioned_id(std::string seqid, const std::string& accession) {
    return {.seqid = std::move(seqid), .accession = accession, .versioned = accession};
}

// "gb|AAA12345.1|NAME", of which either the accession or the name may be missing.
std::optional<SeqId> text_id(std::string_view tag, std::string_view versioned, std::string_view name) {
    const std::size_t dot = versioned.rfind('.');
    if (dot != std::string_view::npos) {
        const std::string_view version = versioned.substr(dot + 1);
        if (!is_number(version) || version.find_first_not_of('0') == std::string_view::npos) return {};
    }
    if ((versioned.empty() && name.empty()) || versioned.substr(0, dot).size() > kLongestAccession) return {};
    return SeqId{.seqid = concatenate(tag, '|', versioned, '|', name),
                 .accession = versioned.empty() ? std::string(name) : upper(versioned.substr(0, dot)),
                 .versioned = versioned.empty() ? std::string(name) : upper(versioned),
                 .name = std::string(name)};
}

SeqId pdb_id(std::string_view entry, std::string_view chain) {
    SeqId id = chain.empty()
                   ? unversioned_id(concatenate("pdb|", entry, "| "), std::string(entry))
                   : unversioned_id(concatenate("pdb|", entry, '|', chain), concatenate(entry, '_', chain));
    id.is_pdb = true;
    return id;
}

// "1ABC", "1ABC_A", "1ABC-A" or "1ABC|A".
bool is_pdb(std::string_view word) {
    if (word.size() < 4 || !is_digit(word[0]) || is_number(word.substr(0, 4))) return false;
    if (!std::ranges::all_of(word.substr(0, 4), is_alphanumeric)) return false;
    return word.size() == 4 || (word.size() > 5 && (word[4] == '_' || word[4] == '-' || word[4] == '|'));
}

SeqId bare_id(std::string_view word, Alphabet alphabet) {
    if (is_pdb(word)) return pdb_id(word.substr(0, 4), word.substr(std::min<std::size_t>(5, word.size())));
    const std::string accession = upper(word.substr(0, word.find('.')));
    std::string_view tag = "ref";
    if (!is_refseq(accession, alphabet))
        tag = alphabet == Alphabet::dna ? nucleotide_issuer(accession) : protein_issuer(accession);
    if (tag.empty()) return local_id(word);
    return text_id(tag, word, "").value_or(local_id(word));
}

enum class Layout { local, gi, number, text, general, pdb, patent };

struct IdType {
    std::string_view tag;
    Layout layout;
    std::size_t fields;  // At most, after the tag.
};

constexpr auto kIdTypes = std::to_array<IdType>({
    {"lcl", Layout::local, 1},   {"gi", Layout::gi, 1},      {"bbs", Layout::number, 1},
    {"bbm", Layout::number, 1},  {"gim", Layout::number, 1}, {"gb", Layout::text, 2},
    {"emb", Layout::text, 2},    {"dbj", Layout::text, 2},   {"ref", Layout::text, 2},
    {"sp", Layout::text, 2},     {"tr", Layout::text, 2},    {"pir", Layout::text, 2},
    {"prf", Layout::text, 2},    {"tpg", Layout::text, 2},   {"tpe", Layout::text, 2},
    {"tpd", Layout::text, 2},    {"gpp", Layout::text, 2},   {"nat", Layout::text, 2},
    {"gnl", Layout::general, 2}, {"pdb", Layout::pdb, 2},    {"pat", Layout::patent, 3},
    {"pgp", Layout::patent, 3},
});

const IdType* find_type(std::string_view tag) {
    const auto* type = std::ranges::find_if(kIdTypes, [&](const IdType& known) {
        return std::ranges::equal(known.tag, tag, {}, to_upper, to_upper);
    });
    return type == kIdTypes.end() ? nullptr : type;
}

std::optional<SeqId> tagged_id(const IdType& type, std::span<const std::string_view> fields) {
    const auto field = [&](std::size_t i) { return i < fields.size() ? fields[i] : std::string_view(); };
    if (type.layout == Layout::text) return text_id(type.tag, field(0), field(1));
    if (field(0).empty()) return {};
    switch (type.layout) {
        case Layout::local:
            return local_id(field(0));
        case Layout::pdb:
            return pdb_id(field(0), field(1));
        case Layout::general:
            if (field(1).empty() || field(1).size() > kLongestLocalId) return {};
            return unversioned_id(concatenate("gnl|", field(0), '|', field(1)),
                                  concatenate(field(0), ':', field(1)));
        case Layout::patent:
            if (!is_number(field(2))) return {};
            return unversioned_id(concatenate(type.tag, '|', field(0), '|', field(1), '|', field(2)),
                                  concatenate(field(0), field(1), '_', field(2)));
        default:
            break;
    }
    if (!is_number(field(0))) return {};
    SeqId id = unversioned_id(concatenate(type.tag, '|', field(0)), std::string(field(0)));
    if (type.layout == Layout::gi) std::from_chars(field(0).data(), field(0).data() + field(0).size(), id.gi);
    return id;
}

std::vector<std::string_view> split_at_bars(std::string_view word) {
    std::vector<std::string_view> fields;
    for (std::size_t bar = 0; (bar = word.find('|')) != std::string_view::npos; word.remove_prefix(bar + 1))
        fields.push_back(word.substr(0, bar));
    if (!word.empty()) fields.push_back(word);
    return fields;
}

// A word may name a sequence several times: "gi|129295|ref|NP_000001.2|". The first public name counts.
std::optional<SeqId> best_tagged_id(std::span<const std::string_view> fields) {
    std::optional<SeqId> gi, best;
    while (!fields.empty()) {
        const IdType* type = find_type(fields[0]);
        if (type == nullptr) return {};
        fields = fields.subspan(1);
        std::size_t count = std::min(type->fields, fields.size());
        // The name of a text ID may be left out before the next tag.
        if (type->layout == Layout::text && fields.size() > 2 && find_type(fields[1]) != nullptr) count = 1;
        std::optional<SeqId> id = tagged_id(*type, fields.first(count));
        fields = fields.subspan(count);
        if (!id) return {};
        if (type->layout == Layout::gi)
            gi = std::move(id);
        else if (!best || best->is_local)
            best = std::move(id);
    }
    if (!gi) return best;
    if (!best) return gi;
    best->is_local = false;
    best->seqid = concatenate(gi->seqid, '|', best->seqid);
    best->gi = gi->gi;
    return best;
}

}  // namespace

SeqId parse_seq_id(std::string_view word, Alphabet alphabet) {
    if (word.find('|') == std::string_view::npos) return bare_id(word, alphabet);
    const std::vector<std::string_view> fields = split_at_bars(word);
    if (fields.size() == 1 || (fields.size() == 2 && find_type(fields[0]) == nullptr))
        return bare_id(word, alphabet);
    if (std::optional<SeqId> id = best_tagged_id(fields)) return *std::move(id);
    return local_id(word, "has bars but is not in one of NCBI's forms, such as gnl|DATABASE|NAME");
}

}  // namespace strandline
