// A call of the package, in the words of the program's command line.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "job/run.hpp"
#include "python/native/task.hpp"

namespace strandline::python {

// Of makedb, search, classify or align.
[[nodiscard]] const Command& table_of(std::string_view command);

// A message or a help text with its options as Python spells them: "min_score" for "--min-score".
[[nodiscard]] std::string with_keywords(std::string_view text);

struct Call {
    // Throws Fault::usage as the program would.
    Call(std::string_view command, const std::vector<std::string>& words);

    // These two are not for makedb.
    [[nodiscard]] SearchJob job() const;
    [[nodiscard]] JobSteps steps() const;

    [[nodiscard]] bool aligns() const { return arguments.command().name == "align"; }

    Arguments arguments;
    std::string command_line;
};

inline bool no_sequences(Sequence& /*next*/) { return false; }

// The sequences that Python gives to a task, as the bytes of a file. `source` says how to read them.
[[nodiscard]] SequenceInput read_given(Mailbox& mailbox, const Source& source, bool is_aligned = false);

}  // namespace strandline::python
