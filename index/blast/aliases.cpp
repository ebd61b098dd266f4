#include "index/blast/aliases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <sstream>

#include "index/blast/file_names.hpp"
#include "index/blast/volume.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/words.hpp"

namespace strandline::blast {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostAliasBytes = 1 << 20, kDeepestAlias = 16;
constexpr std::size_t kLongestTitle = 4096;  // Of one that is joined from others.
constexpr std::size_t kMostNames = 20'000;   // In all DBLISTs, which can multiply as they nest.
// These describe the database, or offer masks that a search must ask for. They select nothing.
constexpr std::array<std::string_view, 6> kDescriptiveKeys = {"NSEQ",           "LENGTH",         "MAXOID",
                                                              "MIN_SEQ_LENGTH", "MAX_SEQ_LENGTH", "MASKLIST"};

class AliasFile {
public:
    // `selection` is what the files above it have made.
    AliasFile(const std::string& path, Selection outer) : selection(std::move(outer)), path_(path) {
        const RandomAccessFile file(path);
        if (file.size() > kMostAliasBytes) fail("it is too large for an alias file");
        std::string text(file.size(), ' ');
        file.read(0, text.size(), text.data());
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            const std::string_view words = trimmed(line),
                                   key = words.substr(0, words.find_first_of(kWhiteSpace));
            if (words.find('\r') != words.npos) fail("a carriage return stands inside a line");
            if (!key.empty() && !key.starts_with('#')) apply(key, trimmed(words.substr(key.size())));
        }
        if (names.empty()) fail("it has no DBLIST");
    }

    [[nodiscard]] std::string beside(std::string_view name) const {
        return fs::path(path_).parent_path() / name;
    }
    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(Fault::database, path_ + ": " + cause);
    }

    std::optional<std::string> title;
    std::vector<std::string> names;
    Selection selection;

private:
    void apply(std::string_view key, std::string_view value) {
        if (key == "TITLE")
            title = value;
        else if (key == "DBLIST")
            names = split_quoted(value);
        else if (key == "OIDLIST")
            add_mask(value);
        else if (key == "FIRST_OID")
            selection.first = std::max(selection.first, number(key, value));
        else if (key == "LAST_OID")
            selection.last = std::min(selection.last, number(key, value));
        else if (key == "MEMB_BIT")
            selection.membership_bit = number(key, value);
        else if (std::ranges::count(kDescriptiveKeys, key) == 0)
            fail(
                fmt::format("{:.40} is not supported in an alias file; write the sequences out with NCBI's "
                            "blastdbcmd -entry all, and use that file",
                            key));
    }

    void add_mask(std::string_view name) {
        if (selection.mask_files.size() == kDeepestAlias) fail("it has too many OIDLISTs");
        selection.mask_files.push_back(beside(name));
    }

    [[nodiscard]] std::uint64_t number(std::string_view key, std::string_view text) const {
        const auto value = parse_number<std::uint64_t>(text);
        if (!value) fail(fmt::format("{} is not a number", key));
        return *value;
    }

    std::string path_;
};

class VolumeFinder {
public:
    explicit VolumeFinder(Alphabet alphabet) : alphabet_(alphabet) {}

    // Returns the title. An alias file hides a volume of the same name from everything but itself.
    std::string visit(const std::string& prefix, const Selection& selection) {
        const std::string path = blast_file(prefix, alphabet_, "al");
        if (!is_file(path)) return add_volume(prefix, selection);
        const fs::path identity = resolved(path);
        if (!chain_.empty() && chain_.back() == identity) return add_volume(prefix, selection);

        const AliasFile alias(path, selection);
        if (std::ranges::count(chain_, identity) > 0) alias.fail("its DBLIST leads back to itself");
        if (chain_.size() == kDeepestAlias || (name_count_ += alias.names.size()) > kMostNames)
            alias.fail("the alias files nest too deeply or name too many volumes");
        chain_.push_back(identity);
        std::string titles;
        for (const std::string& name : alias.names) {
            if (!database_exists(alias.beside(name), alphabet_))
                alias.fail(fmt::format("its DBLIST names '{}', which is missing", name));
            const std::string title = visit(alias.beside(name), alias.selection);
            if (titles.size() < kLongestTitle) titles.append(titles.empty() ? "" : "; ").append(title);
        }
        chain_.pop_back();
        return alias.title.value_or(titles);
    }

    VolumeList list(const std::string& prefix) && {
        VolumeList list{visit(prefix, {}), {}};
        for (auto& [place, volume] : volumes_) list.volumes.push_back(std::move(volume));
        return list;
    }

private:
    std::string add_volume(const std::string& prefix, const Selection& selection) {
        SelectedVolume& volume =
            volumes_[{fs::path(prefix).filename(), resolved(blast_file(prefix, alphabet_, "in"))}];
        volume.prefix = prefix;
        volume.selections.push_back(selection);
        return Volume(prefix, alphabet_).title();
    }

    Alphabet alphabet_;
    std::vector<fs::path> chain_;
    std::size_t name_count_ = 0;
    // BLAST orders volumes by name and then by folder, whatever their order in a DBLIST.
    std::map<std::pair<std::string, std::string>, SelectedVolume> volumes_;
};

}  // namespace

bool database_exists(const std::string& prefix, Alphabet alphabet) {
    return is_file(blast_file(prefix, alphabet, "al")) || is_file(blast_file(prefix, alphabet, "in"));
}

VolumeList list_volumes(const std::string& prefix, Alphabet alphabet) {
    return VolumeFinder(alphabet).list(prefix);
}

}  // namespace strandline::blast
