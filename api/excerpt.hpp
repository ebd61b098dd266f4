// Parts of sequences, and their text.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "index/database.hpp"
#include "support/byte_sink.hpp"

namespace strandline {

struct Positions {
    std::uint64_t from = 0, to = 0;  // Counted from 1, both included.
};

// Reads "FROM-TO", both at least 1. "FROM-" gives the highest TO there is.
[[nodiscard]] std::optional<Positions> parse_positions(std::string_view text);

// Some letters of a sequence, under its title and with their lower case.
[[nodiscard]] Sequence excerpt(const Sequence& sequence, Interval part);
[[nodiscard]] Sequence excerpt(const Database& database, std::uint64_t subject, Interval part);
[[nodiscard]] Sequence untitled_excerpt(const Database& database, std::uint64_t subject, Interval part);
[[nodiscard]] Sequence whole_subject(const Database& database, std::uint64_t subject);

// With its lower case.
[[nodiscard]] std::string text_of(const Sequence& sequence, Alphabet alphabet, bool reverse_complemented);

void write_fasta(std::string_view title, std::string_view letters, std::size_t line_length,
                 const ByteSink& out);

}  // namespace strandline
