#include "blast/databases.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <unordered_set>

#include "api/blast_names.hpp"
#include "program/text.hpp"
#include "support/paths.hpp"

namespace strandline {

std::optional<Alphabet> stated_type(const Arguments& arguments) {
    const std::string type = arguments.text("dbtype").value_or("guess");
    if (type == "guess") return std::nullopt;
    return type == "prot" ? Alphabet::protein : Alphabet::dna;
}

std::vector<std::string> split_names(const std::string& names) {
    std::vector<std::string> found = split_quoted(names);
    if (found.empty()) throw Error(Fault::usage, "the name of a file or database is empty");
    return found;
}

std::string search_path_text() {
    return std::filesystem::current_path().string() + join(blast_search_path(), ":") + ':';
}

std::vector<Source> find_databases(const std::string& names, std::optional<Alphabet> alphabet) {
    std::vector<Source> sources;
    std::unordered_set<std::string> seen;
    for (const std::string& name : split_names(names)) {
        std::optional<Source> source = find_blast_name(name, alphabet);
        if (!source && is_file(name)) source = find_blast_owner(name, alphabet);
        if (!source && is_database_file(name)) source = Source{Source::Kind::strandline, name, alphabet};
        if (!source)
            throw Error(Fault::database,
                        fmt::format("No alias or index file found for {} database [{}] in search path [{}]",
                                    alphabet == Alphabet::protein ? "protein" : "nucleotide", name,
                                    search_path_text()));
        source->role = Source::Role::blast_subjects;
        if (seen.insert(source->path).second) sources.push_back(*source);
    }
    return sources;
}

std::optional<std::string> list_file_of(const Arguments& arguments, std::string_view flag) {
    std::optional<std::string> name = arguments.text(flag);
    if (!name || *name == "-") return name;
    for (const std::string& folder : blast_search_path())
        if (const std::filesystem::path path = std::filesystem::path(folder) / *name; is_file(path))
            return path;
    return name;
}

std::string read_list_file(const std::string& path) {
    const auto failure = [&] {
        return Error(Fault::input, path + ": cannot read: " + std::generic_category().message(errno));
    };
    const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin
                                                                       : std::fopen(path.c_str(), "rb"));
    if (!file) throw failure();
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get()))
        bytes.append(block.data(), size);
    if (std::ferror(file.get()) != 0) throw failure();
    return bytes;
}

IdList read_blast_id_list(const std::string& path, blast::ListKind kind) {
    return {.ids = blast::parse_id_list(read_list_file(path), kind, path, Fault::input),
            .name = path,
            .warns_of_unknown = false,
            .chooses_headers = true};
}

}  // namespace strandline
