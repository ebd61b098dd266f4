#include "sequence/typed_id.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "sequence/accession_issuer.hpp"
#include "support/ascii.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

using Fields = std::span<const std::string_view>;

constexpr std::size_t kLongestLocalId = 50, kLongestAccession = 30, kPdbEntryLength = 4;

// By IdKind.
constexpr std::array<std::string_view, kIdKindCount> kIdTags = {
    "lcl", "bbs", "bbm", "gim", "gb",  "emb", "pir", "sp",  "pat", "ref",
    "gnl", "gi",  "dbj", "prf", "pdb", "tpg", "tpe", "tpd", "gpp", "nat"};

// An ID that has only its kind so far.
std::optional<TypedId> id_with_tag(std::string_view written) {
    if (written.size() != 2 && written.size() != 3) return {};
    const std::string lowered = lower_case(written);
    const std::string_view tag = lowered;
    if (tag == "sp") return TypedId{.kind = IdKind::sp, .review = TypedId::Review::reviewed};
    if (tag == "tr") return TypedId{.kind = IdKind::sp, .review = TypedId::Review::unreviewed};
    if (tag == "pgp") return TypedId{IdKind::pat};
    const auto* known = std::ranges::find(kIdTags, tag);
    if (known == kIdTags.end()) return {};
    return TypedId{static_cast<IdKind>(known - kIdTags.begin())};
}

bool is_id_tag(std::string_view field) { return id_with_tag(field).has_value(); }

// False if it is malformed. The accessions of PIR and PRF have no versions, but may have dots.
bool set_accession(TypedId& id, std::string_view versioned) {
    const bool has_versions = id.kind != IdKind::pir && id.kind != IdKind::prf;
    const std::size_t dot = has_versions ? versioned.rfind('.') : versioned.npos;
    id.main = versioned.substr(0, dot);
    if (dot != versioned.npos) {
        id.version = versioned.substr(dot + 1);
        if (dot == 0 || !ascii::is_number(id.version) || id.version.find_first_not_of('0') == id.version.npos)
            return false;
    }
    return id.main.size() <= kLongestAccession;
}

// "1ABC", "1ABC_A", "1ABC-A" or "1ABC|A".
bool is_bare_pdb(std::string_view word) {
    const std::string_view entry = word.substr(0, kPdbEntryLength), rest = word.substr(entry.size());
    if (entry.size() < kPdbEntryLength || !ascii::is_digit(entry[0]) || ascii::is_number(entry)) return false;
    if (!std::ranges::all_of(entry, ascii::is_alphanumeric)) return false;
    return rest.empty() || (rest.size() > 1 && rest.find_first_of("_-|") == 0 && rest.find('.') == rest.npos);
}

TypedId bare_id(std::string_view word, Alphabet alphabet) {
    if (is_bare_pdb(word))
        return {IdKind::pdb, std::string(word.substr(0, kPdbEntryLength)),
                std::string(word.substr(std::min(kPdbEntryLength + 1, word.size())))};
    const std::string_view accession = word.substr(0, word.rfind('.'));
    if (std::optional<TypedId> id = id_with_tag(issuer_of(upper_case(accession), alphabet))) {
        id->review = TypedId::Review::unstated;
        if (set_accession(*id, word)) return *std::move(id);
    }
    return {IdKind::lcl, std::string(word)};
}

std::string_view fault_of_local(std::string_view text) {
    if (text.empty()) return "is empty";
    if (text.size() > kLongestLocalId) return "is longer than 50 characters";
    const auto is_allowed = [](char c) { return c > ' ' && c <= '~'; };
    return std::ranges::all_of(text, is_allowed) ? "" : "is not printable ASCII";
}

// Only a word with a bar may have these marks.
std::string_view fault_of_bare_local(std::string_view word) {
    const auto is_mark = [](char c) { return c == '>' || c == '[' || c == ']' || c == '"'; };
    if (std::ranges::any_of(word, is_mark) && word.find('|') == word.npos) return "holds one of > [ ] \"";
    return fault_of_local(word);
}

std::vector<std::string_view> split_at_bars(std::string_view word) {
    std::vector<std::string_view> fields;
    fields.reserve(8);
    for (std::size_t bar = 0; (bar = word.find('|')) != word.npos; word.remove_prefix(bar + 1))
        fields.push_back(word.substr(0, bar));
    fields.push_back(word);
    return fields;
}

// "a|b" and "sp|" are names, not tags with fields. A last bar counts for nothing.
bool has_id_tags(std::string_view word) {
    if (word.ends_with('|')) word.remove_suffix(1);
    const auto bars = std::ranges::count(word, '|');
    return bars > 1 || (bars == 1 && is_id_tag(word.substr(0, word.find('|'))));
}

std::string_view take_field(Fields& fields) {
    if (fields.empty()) return {};
    const std::string_view field = fields.front();
    fields = fields.subspan(1);
    return field;
}

// A name or a chain may be left out before the next ID's tag, and may itself look like a tag.
std::string_view take_optional_field(Fields& fields) {
    const bool is_last = fields.size() < 2 || (fields.size() == 2 && fields[1].empty());
    return !is_last && is_id_tag(fields[0]) && !is_id_tag(fields[1]) ? "" : take_field(fields);
}

// False if they are malformed.
bool take_fields_of(TypedId& id, Fields& fields) {
    const std::string_view first = take_field(fields);
    const IdLayout layout = layout_of(id.kind);
    if (layout != IdLayout::accession) id.main = first;
    switch (layout) {
        case IdLayout::local:
            return !first.empty();
        case IdLayout::number:
            return ascii::is_number(first);
        case IdLayout::accession:
            id.name = take_optional_field(fields);
            return set_accession(id, first) && !(id.main.empty() && id.name.empty());
        case IdLayout::general:
            if (fields.empty()) return false;
            id.name = take_field(fields);
            // Only this database's names may have bars.
            while (!fields.empty() && lower_case(first) == "dbsnp")
                id.name.append("|").append(take_field(fields));
            return id.name.size() <= kLongestLocalId;
        case IdLayout::pdb:
            id.name = take_optional_field(fields);
            return !first.empty();
        case IdLayout::patent:
            id.name = take_field(fields);
            id.version = take_field(fields);
            return ascii::is_number(id.version);
    }
    return false;
}

IdWord one_id(TypedId id, std::string_view fault) {
    IdWord word{{}, fault};
    word.ids.push_back(std::move(id));
    return word;
}

IdWord tagged_ids(std::string_view word) {
    const auto refused = [&](std::string_view fault) {
        return one_id({IdKind::lcl, std::string(word)}, fault);
    };
    const std::vector<std::string_view> all_fields = split_at_bars(word);
    IdWord result;
    for (Fields fields = all_fields; !fields.empty();) {
        std::optional<TypedId> id = id_with_tag(take_field(fields));
        if (!id || !take_fields_of(*id, fields))
            return refused("has bars but is not in one of NCBI's forms, such as gnl|DATABASE|NAME");
        if (id->kind == IdKind::lcl && result.fault.empty()) result.fault = fault_of_local(id->main);
        result.ids.push_back(*std::move(id));
        while (!fields.empty() && fields.front().empty()) take_field(fields);
    }
    return result;
}

std::string with_version(const TypedId& id) {
    return id.version.empty() ? id.main : id.main + '.' + id.version;
}

// Empty if the ID needs its tag.
std::string untagged_text(const TypedId& id, Alphabet alphabet) {
    // A local ID that has bars cannot follow a tag.
    if (id.kind == IdKind::lcl && id.main.find('|') != id.main.npos) return id.main;
    std::string text;
    if (id.kind == IdKind::lcl && fault_of_bare_local(id.main).empty()) text = id.main;
    if (id.kind == IdKind::pdb) text = id.name.empty() ? id.main : id.main + '_' + id.name;
    if (layout_of(id.kind) == IdLayout::accession && id.name.empty() &&
        id.review != TypedId::Review::unreviewed && id.main == upper_case(id.main))
        text = with_version(id);
    if (text.empty()) return text;
    const TypedId read = bare_id(text, alphabet);
    if (read.kind != id.kind || read.main != id.main) text.clear();
    return text;
}

}  // namespace

IdLayout layout_of(IdKind kind) {
    switch (kind) {
        case IdKind::lcl:
            return IdLayout::local;
        case IdKind::gi:
        case IdKind::bbs:
        case IdKind::bbm:
        case IdKind::gim:
            return IdLayout::number;
        case IdKind::gnl:
            return IdLayout::general;
        case IdKind::pdb:
            return IdLayout::pdb;
        case IdKind::pat:
            return IdLayout::patent;
        default:
            return IdLayout::accession;
    }
}

std::string_view tag_of(IdKind kind) { return kIdTags.at(static_cast<std::size_t>(kind)); }

IdWord split_id_word(std::string_view word, Alphabet alphabet) {
    if (has_id_tags(word)) return tagged_ids(word);
    TypedId id = bare_id(word, alphabet);
    const std::string_view fault = id.kind == IdKind::lcl ? fault_of_bare_local(word) : "";
    return one_id(std::move(id), fault);
}

std::string tagged_text(const TypedId& id) {
    std::string text(id.review == TypedId::Review::unreviewed ? "tr" : tag_of(id.kind));
    text.append("|").append(id.main);
    const IdLayout layout = layout_of(id.kind);
    if (layout == IdLayout::local || layout == IdLayout::number) return text;
    if (layout == IdLayout::accession && !id.version.empty()) text.append(".").append(id.version);
    text.append("|").append(id.name);
    if (layout == IdLayout::pdb && id.name.empty()) text += ' ';
    if (layout == IdLayout::patent) text.append("|").append(id.version);
    return text;
}

std::string id_word_of(std::span<const TypedId> ids, Alphabet alphabet) {
    std::string word = ids.size() == 1 ? untagged_text(ids.front(), alphabet) : "";
    if (!word.empty()) return word;
    for (const TypedId& id : ids) {
        if (!word.empty()) word += '|';
        word += tagged_text(id);
        if (word.ends_with(' ')) word.pop_back();
    }
    return word;
}

}  // namespace strandline
