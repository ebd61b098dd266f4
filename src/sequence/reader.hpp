// Reads the sequences of a file, whatever its format, compression and encoding.
#pragma once
#include <memory>
#include <optional>
#include <string>

#include "sequence/sequence.hpp"
#include "support/error.hpp"

namespace strandline {

struct ReaderOptions {
    std::optional<Alphabet> alphabet = std::nullopt;  // As stated by the user; detected otherwise.
    MessageSink warn = nullptr;                       // Gets one summary of what was dropped, at the end.
};

// Damaged or ambiguous input throws Fault::input, with file, line, record and cause.
class SequenceReader {
public:
    SequenceReader(const std::string& path, ReaderOptions options);  // "-" is stdin.
    ~SequenceReader();

    // Empty if the file holds no sequence and none was stated.
    [[nodiscard]] std::optional<Alphabet> alphabet() const;

    // Overwrites `sequence` with the next one, which is never empty; false at the end.
    bool next(Sequence& sequence);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace strandline
