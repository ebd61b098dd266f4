#include "report/json_writer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/numbers.hpp"

namespace strandline {

void JsonWriter::start_line() {
    if (layout_ == Layout::indented) out_.append("\n").append(2 * closers_.size(), ' ');
}

void JsonWriter::start_value(std::string_view key) {
    if (closers_.empty()) return;
    if (!is_first_) out_ += ',';
    is_first_ = false;
    start_line();
    if (!key.empty()) out_.append("\"").append(key).append(layout_ == Layout::indented ? "\": " : "\":");
}

void JsonWriter::begin(std::string_view key, char opener, char closer) {
    start_value(key);
    out_ += opener;
    closers_ += closer;
    is_first_ = true;
}

void JsonWriter::end(int count) {
    for (; count > 0; --count) {
        const char closer = closers_.back();
        closers_.pop_back();
        start_line();
        out_ += closer;
    }
    is_first_ = false;
}

void JsonWriter::text(std::string_view key, std::string_view value) {
    start_value(key);
    out_ += '"';
    std::size_t copied = 0;
    for (std::size_t i = 0; i < value.size(); ++i) {
        const char c = value[i];
        if (c != '"' && c != '\\' && c != '<') continue;
        out_.append(value.substr(copied, i - copied))
            .append(c == '<'   ? "\\u003c"
                    : c == '"' ? "\\\""
                               : "\\\\");
        copied = i + 1;
    }
    out_.append(value.substr(copied)) += '"';
}

void JsonWriter::integer(std::string_view key, std::int64_t value) {
    start_value(key);
    append_integer(out_, value);
}

void JsonWriter::real(std::string_view key, double value) {
    start_value(key);
    out_ += std::isfinite(value) ? fmt::format("{:g}", value) : "null";
}

}  // namespace strandline
