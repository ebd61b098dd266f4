#include "api/id_list.hpp"

#include <fmt/format.h>

#include "api/header_choice.hpp"
#include "report/numbers.hpp"
#include "sequence/input/decompression.hpp"
#include "sequence/input/encoding.hpp"
#include "sequence/input/text_stream.hpp"
#include "sequence/sequence.hpp"

namespace strandline {
namespace {

std::string_view id_in(std::string_view line) {
    if (line.starts_with('"')) line = line.substr(1, line.find('"', 1) - 1);
    if (line.starts_with('>')) line.remove_prefix(1);
    return id_of(trimmed(line));
}

IdList read_ids(const std::function<input::ByteStream()>& open, const std::string& name) {
    IdList list{.ids = {}, .name = name};
    std::optional<input::TextStream> text;
    try {
        text.emplace(input::as_utf8(input::decompressed(open())));
        std::string line;
        for (text->skip_white_space(); text->next_byte() != input::TextStream::kEnd;
             text->skip_white_space()) {
            line.clear();
            text->read_text(input::Until::line_end, "line", line);
            if (const std::string_view id = id_in(line); !id.empty() && !line.starts_with('#'))
                list.ids.emplace_back(id);
        }
    } catch (const input::BadInput& cause) {
        throw Error(Fault::input, fmt::format("{}{}: {}", name, text ? fmt::format(":{}", text->line()) : "",
                                              cause.what()));
    }
    return list;
}

std::vector<std::uint64_t> subjects_named(const SubjectCatalog& catalog, const IdList& list,
                                          const MessageSink& warn) {
    std::vector<std::uint64_t> subjects;
    std::vector<std::string_view> unknown;
    for (const std::string& id : list.ids) {
        const std::vector<std::uint64_t> found = catalog.find(id);
        if (found.empty()) unknown.push_back(id);
        subjects.insert(subjects.end(), found.begin(), found.end());
    }
    if (!unknown.empty() && list.warns_of_unknown && warn)
        warn(fmt::format("{}: found no sequence for {} of {} (the first is {})", list.name,
                         with_commas(unknown.size()), counted(list.ids.size(), "ID"),
                         input::quote(unknown.front())));
    return subjects;
}

std::vector<std::uint64_t> subjects_excluded(const SubjectCatalog& catalog, const IdList& list,
                                             const MessageSink& warn) {
    std::vector<std::uint64_t> subjects = subjects_named(catalog, list, warn);
    if (!list.chooses_headers) return subjects;
    const HeaderChoice choice(catalog.alphabet(), std::nullopt, list);
    std::erase_if(subjects, [&](std::uint64_t subject) {
        if (!catalog.has_parsed_id(subject)) return false;
        SubjectHeaders headers = catalog.headers(subject);
        return choice.narrow(headers.title, headers.taxa, true);
    });
    return subjects;
}

}  // namespace

IdList read_id_list(const std::string& path) {
    std::uint64_t bytes_read = 0;
    return read_ids([&] { return input::ByteStream::of_file(path, &bytes_read); },
                    path == "-" ? "stdin" : path);
}

IdList read_id_list(std::istream& stream, const std::string& name) {
    return read_ids([&] { return input::ByteStream::of_stream(stream); }, name);
}

SubjectSet choose_subjects(const SubjectCatalog& catalog, const std::optional<IdList>& kept,
                           const std::optional<IdList>& excluded, const MessageSink& warn) {
    SubjectSet subjects(catalog);
    if (kept) subjects = subjects.only(subjects_named(catalog, *kept, warn));
    const std::optional<IdList>& last_to_drop = excluded && !(kept && subjects.empty()) ? excluded : kept;
    if (excluded) subjects = subjects.without(subjects_excluded(catalog, *excluded, warn));
    if (last_to_drop && subjects.empty() && warn) warn(last_to_drop->name + ": leaves no sequence to search");
    return subjects;
}

}  // namespace strandline
