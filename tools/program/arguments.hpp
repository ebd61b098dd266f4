// A command line, parsed against a command's options. Whatever is wrong with it throws Fault::usage.
#pragma once
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "program/command.hpp"
#include "support/error.hpp"

namespace strandline {

// Options are named without dashes. A value is empty if its option was not given.
class Arguments {
public:
    // `words` follow the command's name. The command must outlive the object.
    Arguments(const Command& command, const std::vector<std::string>& words);

    [[nodiscard]] const Command& command() const { return *command_; }
    [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

    [[nodiscard]] bool has(std::string_view option) const { return values_.contains(option); }
    [[nodiscard]] bool asks_for_help() const { return has(command_->help_option()); }
    [[nodiscard]] std::optional<std::string> text(std::string_view option) const;
    [[nodiscard]] std::string required(std::string_view option) const;
    [[nodiscard]] std::vector<std::string> all(std::string_view option) const;  // If it may repeat.
    [[nodiscard]] std::vector<std::string> all_required(std::string_view option) const;
    [[nodiscard]] std::optional<std::uint64_t> size(std::string_view option) const;  // In bytes.
    [[nodiscard]] std::optional<double> number(std::string_view option, double least,
                                               double most = std::numeric_limits<double>::infinity()) const;
    [[nodiscard]] std::optional<std::uint64_t> count(std::string_view option, int least = 0) const;
    [[nodiscard]] std::optional<int> integer(std::string_view option,
                                             int least = std::numeric_limits<int>::min(),
                                             int most = std::numeric_limits<int>::max()) const;

    // Throws if both were given.
    void forbid_together(std::string_view one, std::string_view other) const;
    // Throws "OPTION must be `expected`, not 'VALUE'".
    [[noreturn]] void reject(std::string_view option, const std::string& expected) const;

private:
    void check_choices() const;
    void check_operands() const;

    const Command* command_;
    std::map<std::string, std::vector<std::string>, std::less<>> values_;
    std::vector<std::string> operands_;
};

// With a guess at what was meant.
[[nodiscard]] Error unknown_option(const Command& command, const std::string& word);

}  // namespace strandline
