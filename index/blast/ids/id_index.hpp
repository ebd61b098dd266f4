// Finds the sequences of a BLAST database by ID, through the indexes that makeblastdb -parse_seqids writes.
#pragma once
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/alphabet.hpp"

namespace strandline::blast {

struct IndexedVolume {
    std::string prefix;           // Its path without an extension.
    std::string accession_file;   // The LMDB file's name, from the head of .pin/.nin; empty in version 4.
    std::uint64_t first_ordinal;  // Of its first sequence, counted through the whole database.
    std::uint32_t sequence_count;
};

// Opens nothing until the first look-up, and never more than a few dozen files. May be called from several
// threads. Damage throws Fault::database.
class IdIndex {
public:
    IdIndex(std::vector<IndexedVolume> volumes, Alphabet alphabet);
    ~IdIndex();

    // Ordinals in the whole database, in NCBI's order, of what NCBI's blastdbcmd finds under this ID. Where
    // that is nothing, other spellings are tried. Only volumes that are covered are searched. Version 5 does
    // not index entry names, such as AATM_RABIT.
    [[nodiscard]] std::vector<std::uint64_t> find(std::string_view id) const;
    // Which indexes that volume has. It needs none for a kind of ID that it lacks.
    struct Coverage {
        bool gis, names;  // Names are all other IDs.
        [[nodiscard]] bool any() const { return gis || names; }
    };
    [[nodiscard]] Coverage coverage(std::size_t volume) const;

private:
    class Files;
    [[nodiscard]] Files& files() const;

    std::vector<IndexedVolume> volumes_;
    Alphabet alphabet_;
    mutable std::mutex mutex_;
    mutable std::unique_ptr<Files> files_;
};

}  // namespace strandline::blast
