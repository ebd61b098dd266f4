// The life of the process: choosing a command, turning errors into messages, signals and the way out.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "program/command.hpp"
#include "program/console.hpp"

namespace strandline {

struct Session {
    explicit Session(std::vector<std::string> argv) : words(std::move(argv)) {}

    std::vector<std::string> words;  // The command line, with the program's name.
    Console console;
    Stopwatch clock;
    // What a finished command leaves for the system to free, which is quicker than its destructors.
    std::vector<std::shared_ptr<void>> leftovers;
};

// Runs the command that the program's name or its first argument chooses. Returns the exit status.
[[nodiscard]] int run_program(Session& session, const Commands& commands);

// Makes signals that end the process leave no temporary file, and a file size limit a failed write.
void handle_signals();

// Ends the process without running destructors. Returns `status` if a sanitizer must see a normal exit.
[[nodiscard]] int leave(int status);

// Writes a whole text to a file, or to stdout for "-".
void write_text(const std::string& text, const std::string& path = "-");

}  // namespace strandline
