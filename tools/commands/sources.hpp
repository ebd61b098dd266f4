// Where sequences come from: sequence files, Strandline databases and BLAST databases, read alike.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "builder.hpp"
#include "database.hpp"
#include "program/console.hpp"

namespace strandline {

// "protein" or "dna", as an option's value.
[[nodiscard]] std::optional<Alphabet> alphabet_named(const std::optional<std::string>& name);

struct Source {
    enum class Kind { sequence_file, strandline, blast };
    Kind kind = Kind::sequence_file;
    std::string path;                                 // Of a BLAST database: without an extension.
    std::optional<Alphabet> alphabet = std::nullopt;  // Empty if it is to be detected.
    // Of a sequence file. The queries of BLAST's programs are named as BLAST names them, and their stated
    // type is trusted; those of `search` are checked for repeated IDs.
    enum class Role { subjects, queries, blast_queries } role = Role::subjects;
};

// The file of that name, or else the database that BLAST would find under it.
[[nodiscard]] Source locate(const std::string& name, std::optional<Alphabet> alphabet);
// The same, but throws Fault::database if there is neither.
[[nodiscard]] Source locate_database(const std::string& name, std::optional<Alphabet> alphabet);

struct SequenceInput {
    std::optional<Alphabet> alphabet;  // Empty only if there is no sequence.
    SequenceStream next;
    std::string title = {};
    bool parse_ids = false;
};

[[nodiscard]] SequenceInput read_source(const Source& source, Console& console);
// One after the other, each opened in its turn. Throws Fault::input if their types differ.
[[nodiscard]] SequenceInput read_sources(std::vector<Source> sources, Console& console);

// What building a database from `input` needs; `memory` is the whole process's limit, or 0. Makes `input`
// show progress, and throw Fault::input if it turns out to be empty.
[[nodiscard]] BuildOptions prepare_build(SequenceInput& input, std::uint64_t memory, Console& console);

// A Strandline database as it is; anything else is packed into a temporary one.
[[nodiscard]] std::unique_ptr<Database> open_source(const Source& source, std::uint64_t memory,
                                                    ThreadPool& pool, Console& console);
[[nodiscard]] std::unique_ptr<Database> pack(SequenceInput input, std::uint64_t memory, ThreadPool& pool,
                                             Console& console);

// Throws Fault::usage if writing `output` would replace or change one of the inputs. "-" is stdout or stdin.
void refuse_overwriting(const std::string& output, const std::vector<Source>& inputs);

}  // namespace strandline
