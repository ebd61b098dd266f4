#include "report/sam_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "report/text.hpp"

namespace strandline {
namespace {

std::string without(std::string_view forbidden, std::string_view id) {
    std::string name(id);
    std::ranges::replace_if(
        name, [&](char c) { return c <= ' ' || c > '~' || forbidden.find(c) != std::string_view::npos; },
        '_');
    return name;
}

std::string reference_name(std::string_view id) {
    std::string name = without("\\,\"'`()[]{}<>", id);
    if (name.starts_with('*') || name.starts_with('=')) name.front() = '_';
    return name;
}

// The first holder of each legal ID keeps it, even if it comes after one that has to be renamed.
std::vector<std::string> unique_names(const std::vector<SamReference>& references) {
    std::vector<std::string> names(references.size());
    std::unordered_map<std::string, std::uint64_t> last_suffix;  // Of each name that is taken.
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string& id = references[i].id;
        if (reference_name(id) == id && last_suffix.emplace(id, 1).second) names[i] = id;
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty()) continue;
        const std::string base = reference_name(references[i].id);
        names[i] = base;
        while (!last_suffix.emplace(names[i], 1).second)
            names[i] = fmt::format("{}_{}", base, ++last_suffix[base]);
    }
    return names;
}

}  // namespace

std::string sam_header_text(const std::vector<SamReference>& references, std::string_view command_line) {
    const std::vector<std::string> names = unique_names(references);
    std::string text = "@HD\tVN:1.6\tSO:unsorted\n";
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto& [id, length] = references[i];
        text += fmt::format("@SQ\tSN:{}\tLN:{}{}\n", names[i], length, names[i] == id ? "" : "\tDS:" + id);
    }
    text += "@PG\tID:strandline\tPN:strandline\tVN:" STRANDLINE_VERSION;
    if (!command_line.empty()) text += "\tCL:" + printable(command_line);
    return text + '\n';
}

std::string sam_read_name(std::string_view id) {
    constexpr std::size_t kLongestName = 254;
    return id == "*" ? "_" : without("@", id.substr(0, kLongestName));
}

}  // namespace strandline
