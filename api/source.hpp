// What a name stands for: a sequence file, a Strandline database or a BLAST database.
#pragma once
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/blast/aliases.hpp"
#include "index/blast_database.hpp"
#include "index/database_file.hpp"

namespace strandline {

struct Source {
    enum class Kind { sequence_file, strandline, blast };
    Kind kind = Kind::sequence_file;
    std::string path;  // "-" is stdin. Of a BLAST database: without an extension.
    std::optional<Alphabet> alphabet = std::nullopt;  // Empty if it is to be detected.
    // BLAST's programs trust a stated type, name records without a header as BLAST does, and are silent where
    // it is.
    enum class Role {
        subjects,
        queries,
        blast_subjects,
        blast_queries,
        makeblastdb_input
    } role = Role::subjects;

    // For messages and titles.
    [[nodiscard]] std::string name() const { return path == "-" ? "stdin" : path; }
};

[[nodiscard]] std::string names_of(const std::vector<Source>& sources);

// The file of that name, or else the database that BLAST would find under it.
[[nodiscard]] Source locate(const std::string& name, std::optional<Alphabet> alphabet = std::nullopt);
// The same, but throws Fault::database if there is neither.
[[nodiscard]] Source locate_database(const std::string& name,
                                     std::optional<Alphabet> alphabet = std::nullopt);
// A database that is named twice counts once.
[[nodiscard]] std::vector<Source> locate_databases(const std::vector<std::string>& names,
                                                   std::optional<Alphabet> alphabet = std::nullopt);

// Each opens sources of its kind, in place. `memory` is as in OpenOptions. Several of BLAST's make one
// database, as they do for BLAST: each volume counts once, and volumes come in the order of their names.
[[nodiscard]] std::unique_ptr<DatabaseFile> open_strandline(const Source& source, std::uint64_t memory = 0);
[[nodiscard]] std::unique_ptr<BlastDatabase> open_blast(std::span<const Source> sources,
                                                        std::uint64_t memory = 0);
// Either of those.
[[nodiscard]] std::unique_ptr<Database> open_in_place(const Source& source, std::uint64_t memory = 0);

// Whether one of BLAST's programs named them, and all are BLAST's.
[[nodiscard]] bool are_one_blast_database(std::span<const Source> sources);
// Of BLAST databases, whose type is known.
[[nodiscard]] blast::VolumeList volumes_of(std::span<const Source> sources);

// Throws Fault::input unless the source, which holds `alphabet`, can follow others that hold `before`.
void require_same_type(const Source& source, Alphabet alphabet, Alphabet before);

}  // namespace strandline
