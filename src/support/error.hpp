// The errors that a user can cause or mend. Code throws them; only main prints and exits.
#pragma once
#include <functional>
#include <stdexcept>
#include <string>

namespace strandline {

// The values are the program's exit statuses.
enum class Fault { usage = 1, input = 2, database = 3, output = 4, memory = 5, gpu = 6 };

// The message is one line: "file:line: cause" where there is a file and a line.
class Error : public std::runtime_error {
public:
    Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
    [[nodiscard]] Fault fault() const { return fault_; }

private:
    Fault fault_;
};

// Receives one line, without a prefix or a line end. May be empty.
using MessageSink = std::function<void(const std::string&)>;

}  // namespace strandline
