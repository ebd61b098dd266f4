// Reads the sequences of a file, whatever its format, compression and encoding.
#pragma once
#include <memory>
#include <optional>
#include <string>

#include "sequence/sequence.hpp"
#include "support/error.hpp"

namespace strandline {

namespace input {
class TextFile;
}

// A pipeline may abort on any warning, so under BLAST's names there is none where BLAST has none.
// There a protein keeps its final stop, too.
enum class Manner {
    native,
    blast_search,  // Silent about comments, missing headers and IDs, and what proteins resemble.
    // Silent about empty records too. A '-' is an unknown letter, and so keeps its position. A title keeps
    // its outer blanks, and may be empty.
    makeblastdb,
};

struct ReaderOptions {
    std::optional<Alphabet> alphabet = std::nullopt;  // As stated by the user; detected otherwise.
    MessageSink warn = nullptr;                       // Gets one summary of what was dropped, at the end.
    // As in BLAST: letters that contradict `alphabet`, and a file whose records are all empty, get a warning
    // in place of a refusal. Letters that DNA does not have are dropped.
    bool trust_alphabet = false;
    bool warn_of_repeated_ids = false;         // Remembers the first million IDs, in 16 MiB.
    std::string unnamed_prefix = "sequence_";  // With its number, the ID of a record that has none.
    std::uint64_t max_length = kMaxSequenceLength;
    Manner manner = Manner::native;
};

// Damaged or ambiguous input throws Fault::input, with file, line, record and cause; a record that does not
// fit in memory throws Fault::memory. A file without any record is no error, but gets a warning.
class SequenceReader {
public:
    SequenceReader(const std::string& path, ReaderOptions options);  // "-" is stdin.
    SequenceReader(std::unique_ptr<input::TextFile> file, ReaderOptions options);
    ~SequenceReader();

    // Empty if the file holds no sequence and none was stated.
    [[nodiscard]] std::optional<Alphabet> alphabet() const;

    // Overwrites `sequence` with the next one, which is never empty; false at the end.
    bool next(Sequence& sequence);

    // Of a file as it is stored, which is read a little ahead.
    [[nodiscard]] std::uint64_t bytes_read() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace strandline
