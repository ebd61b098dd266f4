#include "index/id_keys.hpp"

#include <algorithm>

#include "index/format.hpp"
#include "sequence/seq_id.hpp"
#include "sequence/sequence.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

constexpr std::string_view kChainTag = "pdb|";

std::string gi_key(std::uint64_t gi) { return "gi|" + std::to_string(gi); }

// A GI number and a PDB chain keep their tags, which set them apart from local IDs of the same spelling.
std::string main_key(const SeqId& id) {
    if (const std::size_t chain = id.versioned.find('_'); id.is_pdb && chain != std::string::npos)
        return std::string(kChainTag) + lower_case(id.versioned.substr(0, chain)) +
               id.versioned.substr(chain);
    return id.gi != 0 && id.seqid == gi_key(id.gi) ? id.seqid : lower_case(id.versioned);
}

void add_keys(const SeqId& id, std::vector<std::string>& keys) {
    keys.push_back(main_key(id));
    if (id.accession != id.versioned) keys.push_back(lower_case(id.accession));
    if (!id.name.empty()) keys.push_back(lower_case(id.name));
    if (id.gi != 0) keys.push_back(gi_key(id.gi));
    if (id.is_pdb) keys.push_back(lower_case(id.accession.substr(0, id.accession.find('_'))));
}

// A file from an earlier release may have a word of several IDs under any one of them.
void add_keys(std::string_view word, Alphabet alphabet, std::vector<std::string>& keys) {
    add_keys(parse_seq_id(word, alphabet), keys);
    if (word.find('|') == std::string_view::npos) return;
    if (const std::vector<TypedId> ids = split_id_word(word, alphabet).ids; ids.size() > 1)
        for (const TypedId& id : ids) add_keys(names_of_id(id), keys);
}

}  // namespace

std::vector<std::string> IdKeys::of_title(std::string_view title) const {
    if (!parse_ids) return {std::string(id_of(title))};
    std::vector<std::string> keys;
    add_keys(id_of(title), alphabet, keys);
    // Identical sequences share one title, in which Ctrl-A separates their headers.
    for (std::size_t end = 0; (end = title.find('\x01')) != std::string_view::npos;) {
        title.remove_prefix(end + 1);
        if (!id_of(title).empty()) add_keys(id_of(title), alphabet, keys);
    }
    std::sort(keys.begin() + 1, keys.end());
    keys.erase(std::unique(keys.begin() + 1, keys.end()), keys.end());
    keys.erase(std::remove(keys.begin() + 1, keys.end(), keys.front()), keys.end());
    return keys;
}

std::vector<std::string> IdKeys::of_query(std::string_view id) const {
    if (!parse_ids) return {std::string(id)};
    const SeqId parsed = parse_seq_id(id, alphabet);
    std::vector<std::string> keys = {main_key(parsed)};
    // An ID without any capital may have lost them, its chain's too.
    if (parsed.is_pdb && id == lower_case(id))
        keys.push_back(main_key(parse_seq_id(upper_case(id), alphabet)));
    if (const std::vector<TypedId> ids = split_id_word(id, alphabet).ids; ids.size() > 1)
        for (const TypedId& each : ids)
            if (each.kind != IdKind::gi) keys.push_back(main_key(names_of_id(each)));
    if (id.find_first_not_of("0123456789") == std::string_view::npos) keys.push_back("gi|" + std::string(id));
    // A local ID may look like an accession, which is spelt another way.
    if (std::string local = lower_case(id); local != keys.front()) keys.push_back(std::move(local));
    return keys;
}

std::uint64_t IdKeys::stored_hash(std::string_view key) const {
    return parse_ids && key.starts_with(kChainTag) ? format::hash(lower_case(key.substr(kChainTag.size())))
                                                   : format::hash(key);
}

IdMatch match_by_keys(const SubjectCatalog& catalog, const IdKeys& id_keys, std::string_view id,
                      const KeyIndex& candidates_under) {
    unsigned looseness = 0;
    for (const std::string& key : id_keys.of_query(id)) {
        std::vector<std::uint64_t> by_main_key, by_alias;
        for (const std::uint64_t subject : candidates_under(key)) {
            const std::vector<std::string> keys = id_keys.of_title(catalog.title(subject));
            if (std::ranges::count(keys, key) > 0)
                (keys.front() == key ? by_main_key : by_alias).push_back(subject);
        }
        if (!by_main_key.empty()) return {by_main_key, looseness};
        if (!by_alias.empty()) return {by_alias, looseness + 1};
        looseness += 2;
    }
    return {};
}

}  // namespace strandline
