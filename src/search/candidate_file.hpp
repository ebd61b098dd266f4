// Lists of candidates that wait in a temporary file, because memory has no room for them.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "scan/scanner.hpp"
#include "support/descriptor.hpp"

namespace strandline {

// One thread at a time may append, while any read. Failures throw Fault::output.
class CandidateFile {
public:
    // A list lies in pieces. Each begins with what the list was before it.
    struct List {
        std::uint64_t last_offset = 0, last_size = 0;
        std::uint64_t size = 0;
    };

    void append(List& list, std::span<const Candidate> candidates);
    // Adds a list's candidates to `out`.
    void read(List list, std::vector<Candidate>& out) const;

private:
    Descriptor file_;
    std::uint64_t bytes_ = 0;
};

}  // namespace strandline
