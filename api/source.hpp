// What a name stands for: a sequence file, a Strandline database or a BLAST database.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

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

// Each opens a source of its kind. `memory` is as in OpenOptions.
[[nodiscard]] std::unique_ptr<DatabaseFile> open_strandline(const Source& source, std::uint64_t memory = 0);
[[nodiscard]] BlastDatabase open_blast(const Source& source);

// Throws Fault::input unless the source, which holds `alphabet`, can follow others that hold `before`.
void require_same_type(const Source& source, Alphabet alphabet, Alphabet before);

}  // namespace strandline
