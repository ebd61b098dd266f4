// Sequences to be searched or packed: from files, databases, streams or memory, all read alike.
#pragma once
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "api/source.hpp"
#include "support/error.hpp"

namespace strandline {

// Counts all the letters of an input in a pass of its own. Gives none if it is stopped, or fails.
using LetterCounter = std::function<std::optional<std::uint64_t>(const std::stop_token&)>;

// Good for one pass. Bad input throws Fault::input, on opening or from `next`.
struct SequenceInput {
    std::optional<Alphabet> alphabet;  // Empty only if there is no sequence.
    SequenceStream next;
    std::string title = {};
    bool parse_ids = false;
    // From 0 to 1, given the sequences read so far; null if the size is unknown, as that of a pipe is.
    std::function<double(std::uint64_t)> share_read = nullptr;
    LetterCounter count_letters = nullptr;  // Null if the input cannot be read twice.
    bool has_profiles = false;              // Every sequence has a family.
    // What is known of the taxa of the sequences read so far. Null if they can have none.
    std::function<std::shared_ptr<const Taxonomy>()> taxonomy = nullptr;
};

// Which taxa the sequences of a database come with. Those of lineages have numbers of their own.
enum class KeptTaxa { none, numbered_by_ncbi, all };

struct InputOptions {
    std::optional<Alphabet> alphabet = std::nullopt;  // Empty if it is to be detected.
    MessageSink warn = nullptr;                       // Hears what was dropped or looks wrong.
};

struct ProfileInputOptions {
    std::size_t master = 0;      // The row of each alignment that gives the query its letters, from 0.
    bool ignore_master = false;  // Leaves that row out of the relatives.
    MessageSink warn = nullptr;
};

struct NamedSequence {
    std::string title;  // An ID, and perhaps a description after a blank.
    std::string letters;
};

// A sequence file or a database of either kind. "-" is stdin. An alignment gives one sequence with its
// family, as with `-q`; with a stated alphabet, A3M gives its rows as plain sequences.
[[nodiscard]] SequenceInput read_file(const std::string& name, const InputOptions& options = {});
// The bytes of such a file, in any format and compression. The stream must outlive the result.
[[nodiscard]] SequenceInput read_stream(std::istream& stream, const InputOptions& options = {});
// Alignments of proteins or finished profiles, in any format. FASTA is taken to be aligned.
[[nodiscard]] SequenceInput read_profiles(const std::string& path, const ProfileInputOptions& options = {});
// The letters are read as those of a FASTA record would be.
[[nodiscard]] SequenceInput read_sequences(const std::vector<NamedSequence>& sequences,
                                           const InputOptions& options = {});

// Adds the sequence to a FASTA text. Throws Fault::input, with its `number`, unless it makes one record.
void append_record(std::string& fasta, const NamedSequence& sequence, std::uint64_t number);

// Only in the role of queries can it hold alignments.
[[nodiscard]] SequenceInput read_source(const Source& source, const MessageSink& warn,
                                        KeptTaxa kept = KeptTaxa::all);
// These two take a file's bytes from a stream, which must outlive the result. The path only names it.
[[nodiscard]] SequenceInput read_source(std::istream& stream, const Source& source, const MessageSink& warn);
[[nodiscard]] SequenceInput read_profiles(std::istream& stream, const std::string& path,
                                          const ProfileInputOptions& options = {});
// One after the other, each opened in its turn. Throws Fault::input if their types differ, or their
// taxa cannot be joined.
[[nodiscard]] SequenceInput read_sources(std::vector<Source> sources, const MessageSink& warn,
                                         KeptTaxa kept = KeptTaxa::all);

// The same input, but it throws Fault::input at its end if it held no sequence.
[[nodiscard]] SequenceInput never_empty(SequenceInput input);

}  // namespace strandline
