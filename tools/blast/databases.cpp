#include "blast/databases.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <unordered_set>

#include "api/blast_names.hpp"
#include "program/text.hpp"

namespace strandline {
namespace {

// A binary list holds a zero byte, the file's size and the number of IDs (8 bytes each), a title and a date
// (after lengths of 4 bytes and 1), the letters of a database (8 bytes) and, unless they are 0, its date and
// volumes (1 and 4 again). Each ID then follows a length of one byte, or 255 and a length of 4 bytes.
class BinaryList {
public:
    BinaryList(std::string_view bytes, const std::string& path) : rest_(bytes), path_(path) {}

    std::vector<std::string> ids() {
        const std::uint64_t size = rest_.size();
        take(1);
        if (number(8) != size) fail();
        const std::uint64_t count = number(8);
        take(number(4));
        take(number(1));
        if (number(8) != 0) {
            take(number(1));
            take(number(4));
        }
        std::vector<std::string> found;
        while (found.size() < count) {
            const std::uint64_t length = number(1);
            found.emplace_back(take(length == 255 ? number(4) : length));
        }
        return found;
    }

private:
    [[noreturn]] void fail() const {
        throw Error(Fault::input, path_ + ": the binary list of IDs is damaged");
    }

    std::string_view take(std::uint64_t bytes) {
        if (bytes > rest_.size()) fail();
        const std::string_view taken = rest_.substr(0, bytes);
        rest_.remove_prefix(bytes);
        return taken;
    }

    std::uint64_t number(std::size_t bytes) {
        std::uint64_t value = 0;
        std::memcpy(&value, take(bytes).data(), bytes);
        return value;
    }

    std::string_view rest_;
    const std::string& path_;
};

}  // namespace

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

std::vector<Source> find_databases(const std::string& names, std::optional<Alphabet> alphabet) {
    std::vector<Source> sources;
    std::unordered_set<std::string> seen;
    for (const std::string& name : split_names(names)) {
        std::optional<Source> source = find_blast_name(name, alphabet);
        if (!source && is_database_file(name)) source = Source{Source::Kind::strandline, name, alphabet};
        if (!source)
            throw Error(Fault::database,
                        fmt::format("{}: no {}database of that name, here or along BLASTDB", name,
                                    alphabet ? std::string(name_of(*alphabet)) + " " : ""));
        source->role = Source::Role::blast_subjects;
        if (seen.insert(source->path).second) sources.push_back(*source);
    }
    return sources;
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

IdList read_blast_id_list(const std::string& path) {
    IdList list{.ids = {}, .name = path, .warns_of_unknown = false};
    const std::string bytes = read_list_file(path);
    if (bytes.starts_with('\0')) {
        list.ids = BinaryList(bytes, path).ids();
        return list;
    }
    for (const std::string& line : split(bytes, "\r\n"))
        if (const auto words = split(line, " \t>"); !words.empty() && !line.starts_with('#'))
            list.ids.push_back(words.front());
    return list;
}

}  // namespace strandline
