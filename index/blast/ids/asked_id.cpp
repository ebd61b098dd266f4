#include "index/blast/ids/asked_id.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/letter_case.hpp"
#include "support/words.hpp"

namespace strandline::blast {
namespace {

// Of "1ABC_A".
std::string_view pdb_entry(std::string_view accession) { return accession.substr(0, accession.find('_')); }
std::string_view pdb_chain(std::string_view accession) {
    return accession.substr(pdb_entry(accession).size());
}

// "x" of "gnl|db|x", and empty for other kinds.
std::string_view general_tag(const SeqId& id) {
    const std::string_view seqid = without_gi(id);
    return seqid.starts_with("gnl|") ? seqid.substr(seqid.rfind('|') + 1) : std::string_view();
}

void add_key(std::vector<IndexKey>& keys, std::string text, bool is_vague = false) {
    const auto covers = [&](const IndexKey& key) { return key.text == text && (is_vague || !key.is_vague); };
    if (!text.empty() && std::ranges::none_of(keys, covers)) keys.push_back({std::move(text), is_vague});
}

}  // namespace

AskedId::AskedId(std::string_view word, Alphabet alphabet)
    : word_(word),
      alphabet_(alphabet),
      id_(parse_seq_id(word, alphabet)),
      gi_(parse_number<std::uint64_t>(word).value_or(id_.gi)) {}

bool AskedId::has_chain() const { return id_.is_pdb && !pdb_chain(id_.accession).empty(); }
bool AskedId::is_gi_alone() const { return id_.gi != 0 && without_gi(id_).starts_with("gi|"); }

bool AskedId::names(std::string_view stored_word) const {
    return std::ranges::any_of(split_id_word(stored_word, alphabet_).ids,
                               [&](const TypedId& stored) { return names_one(names_of_id(stored)); });
}

bool AskedId::names_one(const SeqId& stored) const {
    if (gi_ != 0 && gi_ == stored.gi) return true;
    if (is_gi_alone() || stored.gi != 0) return false;
    const std::string_view asked = id_.versioned;
    if (stored.is_pdb)
        return equal_but_for_case(pdb_entry(asked), pdb_entry(stored.accession)) &&
               (pdb_chain(asked).empty() || pdb_chain(asked) == pdb_chain(stored.accession));
    const auto is_asked = [&](std::string_view name) {
        return !name.empty() && (equal_but_for_case(name, asked) || equal_but_for_case(name, word_));
    };
    return is_asked(stored.versioned) || is_asked(stored.accession) || is_asked(stored.name) ||
           is_asked(general_tag(stored));
}

// Version 5 files an accession in capitals, with and without its version; an ID of PIR or PRF whole; a PDB
// chain as written; and any other ID both as written and in capitals. It has no entry names.
std::vector<IndexKey> AskedId::version5_keys() const {
    std::vector<IndexKey> keys;
    const std::string_view seqid = without_gi(id_);
    if (seqid.starts_with("pir|") || seqid.starts_with("prf|")) add_key(keys, std::string(seqid));
    add_key(keys, id_.versioned);
    if (has_chain()) {
        const std::string_view entry = pdb_entry(id_.accession), chain = pdb_chain(id_.accession);
        add_key(keys, upper_case(entry).append(chain));
        add_key(keys, lower_case(entry).append(chain));
    }
    // An ID without any capital may have lost them, its chain's too.
    const bool is_vague = has_chain() && word_ != lower_case(word_);
    const std::string capitals = upper_case(id_.versioned);
    add_key(keys, capitals, is_vague);
    if (has_chain()) add_key(keys, lower_case(pdb_entry(capitals)).append(pdb_chain(capitals)), is_vague);
    add_key(keys, upper_case(word_), is_vague);  // A local ID may look like one of another kind.
    if (is_gi_alone() || id_.is_pdb) return keys;
    for (const std::string_view tag : {"pir", "prf"}) {
        add_key(keys, fmt::format("{}||{}", tag, capitals));
        add_key(keys, fmt::format("{}|{}|{}", tag, capitals, upper_case(id_.name)));
    }
    return keys;
}

// Version 4 files, all in lower case, an accession with and without its version; an entry name; a PDB entry;
// a local ID or a general one's tag, unless it is a number; and any ID without an accession whole.
std::vector<IndexKey> AskedId::version4_keys() const {
    std::vector<IndexKey> keys;
    if (is_gi_alone()) return keys;
    const std::string name = lower_case(id_.versioned), seqid = lower_case(without_gi(id_));
    if (has_chain()) add_key(keys, seqid, true);
    if (seqid.starts_with("gnl|") || seqid.starts_with("pat|")) add_key(keys, seqid);
    if (seqid.starts_with("pgp|")) add_key(keys, "pat" + seqid.substr(3));
    add_key(keys, name);
    add_key(keys, lower_case(general_tag(id_)));
    add_key(keys, lower_case(word_), has_chain());
    if (has_chain() && word_ == lower_case(word_)) add_key(keys, seqid);
    add_key(keys, lower_case(id_.accession), true);  // A sparse index has no versions.

    // The short forms in which blastdbcmd prints IDs that are filed whole.
    if (parse_number<std::uint64_t>(name))
        for (const std::string_view tag : {"lcl", "bbs", "bbm", "gim"})
            add_key(keys, fmt::format("{}|{}", tag, name));
    if (const SeqId bare = parse_seq_id(name, alphabet_); bare.is_pdb) add_key(keys, bare.seqid, true);
    if (const std::size_t colon = name.find(':'); colon != std::string::npos)
        add_key(keys, fmt::format("gnl|{}|{}", name.substr(0, colon), name.substr(colon + 1)));
    if (const std::size_t line = name.rfind('_'); id_.is_local && line != std::string::npos && line > 2)
        add_key(keys, fmt::format("pat|{}|{}|{}", name.substr(0, 2), name.substr(2, line - 2),
                                  name.substr(line + 1)));
    return keys;
}

}  // namespace strandline::blast
