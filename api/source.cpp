#include "api/source.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <set>

#include "api/blast_names.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

// Stdin, or anything but a folder. What cannot be looked at counts, so that opening it tells why.
bool is_readable_name(const std::string& name) {
    struct stat status {};
    if (name == "-") return true;
    return stat(name.c_str(), &status) == 0 ? !S_ISDIR(status.st_mode) : errno != ENOENT;
}

}  // namespace

std::string names_of(const std::vector<Source>& sources) {
    std::vector<std::string> names;
    names.reserve(sources.size());
    for (const Source& source : sources) names.push_back(source.name());
    return join(names, " ");
}

Source locate(const std::string& name, std::optional<Alphabet> alphabet) {
    if (name.empty()) throw Error(Fault::usage, "the name of a file or database is empty");
    if (name == "-") return {Source::Kind::sequence_file, name, alphabet};
    if (is_database_file(name)) return {Source::Kind::strandline, name, alphabet};
    const auto found =
        is_readable_name(name) ? find_blast_owner(name, alphabet) : find_blast_name(name, alphabet);
    return found.value_or(Source{Source::Kind::sequence_file, name, alphabet});
}

Source locate_database(const std::string& name, std::optional<Alphabet> alphabet) {
    Source source = locate(name, alphabet);
    if (source.kind == Source::Kind::sequence_file && !is_readable_name(name)) {
        std::error_code ignored;
        const bool is_folder = std::filesystem::is_directory(name, ignored);
        throw Error(Fault::database,
                    name + (is_folder ? ": is a folder, not a database"
                                      : ": no such file, and no BLAST database of that name"));
    }
    return source;
}

std::vector<Source> locate_databases(const std::vector<std::string>& names,
                                     std::optional<Alphabet> alphabet) {
    std::vector<Source> sources;
    std::set<std::filesystem::path> seen;
    for (const std::string& name : names) {
        Source source = locate_database(name, alphabet);
        // A pipe such as /dev/fd/63 resolves to nothing.
        const std::filesystem::path path = resolved(source.path);
        if (seen.insert(path.empty() ? source.path : path.string()).second)
            sources.push_back(std::move(source));
    }
    return sources;
}

std::unique_ptr<DatabaseFile> open_strandline(const Source& source, std::uint64_t memory) {
    auto database = open_database_file(source.path, {.memory = memory});
    if (source.alphabet && *source.alphabet != database->alphabet())
        throw Error(Fault::database, fmt::format("{}: is a {} database, not a {} one", source.path,
                                                 name_of(database->alphabet()), name_of(*source.alphabet)));
    return database;
}

std::unique_ptr<BlastDatabase> open_blast(std::span<const Source> sources, std::uint64_t memory) {
    return std::make_unique<BlastDatabase>(volumes_of(sources), OpenOptions{.memory = memory});
}

std::unique_ptr<Database> open_in_place(const Source& source, std::uint64_t memory) {
    if (source.kind == Source::Kind::blast) return open_blast({&source, 1}, memory);
    return open_strandline(source, memory);
}

bool are_one_blast_database(std::span<const Source> sources) {
    return std::ranges::all_of(sources, [](const Source& source) {
        return source.kind == Source::Kind::blast && source.role == Source::Role::blast_subjects;
    });
}

blast::VolumeList volumes_of(std::span<const Source> sources) {
    const Alphabet alphabet = sources.front().alphabet.value_or(Alphabet::protein);
    std::vector<std::string> prefixes;
    for (const Source& source : sources) {
        require_same_type(source, source.alphabet.value_or(alphabet), alphabet);
        prefixes.push_back(source.path);
    }
    return blast::list_volumes(prefixes, alphabet, blast_search_path());
}

void require_same_type(const Source& source, Alphabet alphabet, Alphabet before) {
    if (alphabet != before)
        throw Error(Fault::input, fmt::format("{}: holds {}, but the input before it holds {}", source.name(),
                                              name_of(alphabet), name_of(before)));
}

}  // namespace strandline
