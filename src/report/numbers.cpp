#include "report/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "search/ranking.hpp"

namespace strandline {
namespace {

template <class... Arguments>
void append_number(std::string& out, Arguments... arguments) {
    std::array<char, 320> digits;  // The largest double has 309.
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr;
    out.append(digits.data(), end - digits.data());
}

}  // namespace

void append_integer(std::string& out, std::int64_t value) { append_number(out, value); }

void append_fixed(std::string& out, double value, int decimals) {
    append_number(out, value, std::chars_format::fixed, decimals);
}

double shown_evalue(double evalue) { return evalue < kLeastEvalue ? 0 : evalue; }

void append_evalue(std::string& out, double evalue, Precision precision) {
    if (std::isnan(evalue))
        out += "NA";
    else if (shown_evalue(evalue) == 0)
        out += "0.0";
    else if (evalue < 0.0009)
        append_number(out, evalue, std::chars_format::scientific, precision == Precision::table ? 2 : 0);
    else
        append_fixed(out, evalue, evalue < 0.1 ? 3 : evalue < 1 ? 2 : evalue < 10 ? 1 : 0);
}

void append_bits(std::string& out, double bits) {
    if (std::isnan(bits)) {
        out += "NA";
    } else if (bits > 99999) {
        append_number(out, bits, std::chars_format::scientific, 3);
    } else if (bits > 99.9) {
        append_integer(out, static_cast<std::int64_t>(bits));
    } else {
        const std::size_t start = out.size();
        append_fixed(out, bits, 1);
        if (out.size() - start < 4) out.insert(start, 1, ' ');
    }
}

std::string evalue_text(double evalue, Precision precision) {
    std::string text;
    append_evalue(text, evalue, precision);
    return text;
}

std::string bits_text(double bits) {
    std::string text;
    append_bits(text, bits);
    return text;
}

std::string with_commas(std::uint64_t value) {
    std::string text = std::to_string(value);
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view many) {
    if (number == 1) return fmt::format("1 {}", one);
    return many.empty() ? fmt::format("{} {}s", with_commas(number), one)
                        : fmt::format("{} {}", with_commas(number), many);
}

unsigned whole_percent(std::uint64_t part, std::uint64_t whole) {
    if (part >= whole) return 100;
    return std::min<std::uint64_t>(99, (200 * part + whole) / (2 * whole));
}

}  // namespace strandline
