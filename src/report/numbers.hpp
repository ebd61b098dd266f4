// Numbers as BLAST rounds them. A missing statistic (NaN) is "NA".
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

namespace strandline {

void append_integer(std::string& out, std::int64_t value);
void append_fixed(std::string& out, double value, int decimals);

// BLAST gives those that tie in the ranking as 0, in every format.
[[nodiscard]] double shown_evalue(double evalue);

// Small E-values have three digits in tables and one in the pairwise report.
enum class Precision { table, pairwise };
void append_evalue(std::string& out, double evalue, Precision precision);
void append_bits(std::string& out, double bits);

[[nodiscard]] std::string evalue_text(double evalue, Precision precision);
[[nodiscard]] std::string bits_text(double bits);

// "1,234,567"
[[nodiscard]] std::string with_commas(std::uint64_t value);
// "1 query", "1,200 queries". The plural is the singular and an s unless given.
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view one, std::string_view many = {});

// Rounded half up, but 100 only for the whole.
[[nodiscard]] unsigned whole_percent(std::uint64_t part, std::uint64_t whole);

}  // namespace strandline
