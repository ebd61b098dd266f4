// Where sequences come from: sequence files, Strandline databases and BLAST databases, read alike.
#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/blast_database.hpp"
#include "index/builder.hpp"
#include "index/database.hpp"
#include "program/console.hpp"

namespace strandline {

// "protein" or "dna", as an option's value.
[[nodiscard]] std::optional<Alphabet> alphabet_named(const std::optional<std::string>& name);

struct Source {
    enum class Kind { sequence_file, strandline, blast };
    Kind kind = Kind::sequence_file;
    std::string path;                                 // Of a BLAST database: without an extension.
    std::optional<Alphabet> alphabet = std::nullopt;  // Empty if it is to be detected.
    // Of a sequence file. BLAST's programs trust a stated type, and name records without a header as BLAST
    // does.
    enum class Role {
        subjects,
        queries,
        blast_subjects,
        blast_queries,
        makeblastdb_input
    } role = Role::subjects;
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
    // From 0 to 1, given the sequences read so far; null if the size is unknown, as that of a pipe is.
    std::function<double(std::uint64_t)> share_read = nullptr;
};

[[nodiscard]] SequenceInput read_source(const Source& source, Console& console);
// One after the other, each opened in its turn. Throws Fault::input if their types differ.
[[nodiscard]] SequenceInput read_sources(std::vector<Source> sources, Console& console);

// These subjects, in this order.
[[nodiscard]] SequenceInput read_subjects(const std::shared_ptr<const Database>& database,
                                          std::vector<std::uint64_t> subjects);
[[nodiscard]] BlastDatabase open_blast(const Source& source);

// The same input, but it throws Fault::input at its end if it held no sequence.
[[nodiscard]] SequenceInput never_empty(SequenceInput input);

// Here and below, `memory` is the limit of the whole process, or 0.
[[nodiscard]] BuildOptions build_options(const SequenceInput& input, std::uint64_t memory, Console& console);

// A temporary database, to be searched. `warn` hears of repeated IDs.
[[nodiscard]] std::unique_ptr<Database> pack(const SequenceInput& input, std::uint64_t memory,
                                             ThreadPool& pool, Console& console, const MessageSink& warn);
// A Strandline database as it is; anything else is packed.
[[nodiscard]] std::unique_ptr<Database> open_source(const Source& source, std::uint64_t memory,
                                                    ThreadPool& pool, Console& console);

// Throws Fault::usage if writing `output` would replace or change one of the inputs. "-" is stdout or stdin.
void refuse_overwriting(const std::string& output, const std::vector<Source>& inputs);

}  // namespace strandline
