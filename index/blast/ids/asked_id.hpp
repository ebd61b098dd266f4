// An ID as a user writes it: what it names, and under which keys NCBI's indexes may hold that.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/seq_id.hpp"

namespace strandline::blast {

struct IndexKey {
    std::string text;
    // The key lacks a version or a chain's case, so the headers of what it finds must bear the ID out.
    bool is_vague = false;
};

class AskedId {
public:
    AskedId(std::string_view word, Alphabet alphabet);

    // Case counts only in the chain of a PDB ID. An accession without a version names every version, a PDB
    // entry all its chains, and a bare number both a GI and a local ID.
    [[nodiscard]] bool names(std::string_view stored_word) const;

    [[nodiscard]] std::uint64_t gi() const { return gi_; }  // 0 if it cannot be one.
    // Each list is to be tried in turn, after the GI, until a key is found.
    [[nodiscard]] std::vector<IndexKey> version5_keys() const;
    [[nodiscard]] std::vector<IndexKey> version4_keys() const;

private:
    [[nodiscard]] bool names_one(const SeqId& stored) const;
    [[nodiscard]] bool has_chain() const;
    [[nodiscard]] bool is_gi_alone() const;

    std::string word_;
    Alphabet alphabet_;
    SeqId id_;
    std::uint64_t gi_;
};

}  // namespace strandline::blast
