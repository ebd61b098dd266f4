// NCBI's sequence identifiers, as BLAST reads a header's first word under -parse_seqids.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "sequence/alphabet.hpp"
#include "sequence/typed_id.hpp"

namespace strandline {

struct SeqId {
    std::string seqid;      // "ref|WP_000002.1|", and "loc1" for "lcl|loc1": the column sseqid.
    std::string accession;  // "WP_000002": sacc.
    std::string versioned;  // "WP_000002.1": saccver.
    std::string name = {};  // "AATM_RABIT" of "sp|P12345|AATM_RABIT"; blastdbcmd finds entries by it too.
    std::uint64_t gi = 0;   // 0 if there is none.
    bool is_local = false, is_pdb = false;
    // Why makeblastdb would refuse the word, to follow "ID 'word' "; empty if it would not.
    // The other members of a refused word are those of a local ID.
    std::string_view fault = {};
};

// `word` is id_of(title). A bare accession is known only in a sequence of its own `alphabet`.
// Of several IDs in the word, the result has the GI and the one that BLAST's reports show.
[[nodiscard]] SeqId parse_seq_id(std::string_view word, Alphabet alphabet);

// The keys of a database's ID index derive from the result, so it must not change for any ID.
[[nodiscard]] SeqId names_of_id(const TypedId& id);

// The seqid "gnl|db|x" of "gi|7|gnl|db|x". A GI number that stands alone stays.
[[nodiscard]] std::string_view without_gi(const SeqId& id);

// What BLAST prints before a title: accession.version, but a GI number and the IDs of PIR and PRF keep their
// tags.
[[nodiscard]] std::string short_id(const SeqId& id);

}  // namespace strandline
