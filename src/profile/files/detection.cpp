#include "profile/files/detection.hpp"

#include <algorithm>

#include "profile/files/a3m_sample.hpp"
#include "profile/files/alignment_parser.hpp"
#include "profile/files/checkpoint.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

bool is_list_of_numbers(std::string_view word) {
    return !word.empty() && input::is_digit(word[0]) && word.find_first_not_of("0123456789,") == word.npos;
}

// HH-suite's mark, or ColabFold's lengths and copies of the chains.
bool starts_a3m(std::string_view line) {
    if (line.starts_with("#A3M#")) return true;
    const std::size_t tab = line.find('\t');
    return line.starts_with('#') && tab != line.npos && is_list_of_numbers(line.substr(1, tab - 1)) &&
           is_list_of_numbers(line.substr(tab + 1));
}

bool is_named_a3m(const std::string& path) {
    const std::string name = lower_case(path);
    return std::ranges::any_of(std::array{"", ".gz", ".bgz", ".bz2", ".xz", ".zst"}, [&](const char* packed) {
        return name.ends_with(std::string(".a3m") + packed);
    });
}

// By the comments at the start, and the first line after them.
std::optional<ProfileFormat> declared_format(std::string_view start) {
    while (!start.empty()) {
        const std::size_t end = std::min(start.find_first_of("\r\n"), start.size() - 1) + 1;
        const std::string_view line = trimmed(start.substr(0, end));
        start.remove_prefix(end);
        if (input::starts_stockholm(line)) return ProfileFormat::stockholm;
        if (input::starts_clustal(line)) return ProfileFormat::clustal;
        if (starts_a3m(line)) return ProfileFormat::a3m;
        if (!line.empty() && !input::starts_comment(line[0])) break;
    }
    return std::nullopt;
}

std::optional<ProfileFormat> detect(input::TextFile& file, bool may_be_a3m) {
    const std::string_view start =
        file.text().peek(input::ByteStream::kBlock).substr(0, input::ByteStream::kBlock);
    if (starts_checkpoint(start)) return ProfileFormat::checkpoint;
    const std::optional<ProfileFormat> declared = declared_format(start);
    if (declared && declared != ProfileFormat::a3m) return declared;
    if (!may_be_a3m) return std::nullopt;
    if (declared || is_named_a3m(file.name()) || input::looks_like_a3m(file.text()))
        return ProfileFormat::a3m;
    return std::nullopt;
}

}  // namespace

std::optional<ProfileFormat> detect_profile_format(input::TextFile& file, bool may_be_a3m) {
    return input::located([&] { return file.name() + ": "; }, [&] { return detect(file, may_be_a3m); });
}

}  // namespace strandline
