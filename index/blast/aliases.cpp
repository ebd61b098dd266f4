#include "index/blast/aliases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "index/blast/alias_file.hpp"
#include "index/blast/file_names.hpp"
#include "support/paths.hpp"
#include "support/words.hpp"

namespace strandline::blast {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDeepestAlias = 16;
constexpr std::size_t kLongestTitle = 4096;  // Of one that is joined from others.
constexpr std::size_t kMostNames = 20'000;   // In all DBLISTs, which can multiply as they nest.

constexpr std::array<std::pair<const char*, ListKind>, 4> kListKeys = {{{"SEQIDLIST", ListKind::ids},
                                                                        {"GILIST", ListKind::gis},
                                                                        {"TILIST", ListKind::traces},
                                                                        {"TAXIDLIST", ListKind::taxa}}};

// What a volume or an alias says of itself. An alias takes from its members whatever it does not state.
struct Statement {
    std::string title;
    SubjectCount size, for_statistics = {};
    bool needs_counting =
        false;  // A list makes the size wrong. BLAST+ 2.12 does not count for a mask or a range.

    void add(const Statement& member) {
        if (title.size() < kLongestTitle && !member.title.empty())
            title.append(title.empty() ? "" : "; ").append(member.title);
        size += member.size;
        for_statistics += member.for_statistics;
        needs_counting = needs_counting || member.needs_counting;
    }
};

Statement statement_of(const AliasFile& alias, const Statement& members, bool has_list) {
    const std::optional<std::uint64_t> count = alias.number("NSEQ"), letters = alias.number("LENGTH");
    return {alias.text("TITLE").value_or(members.title),
            {count.value_or(members.size.count), letters.value_or(members.size.letters)},
            {alias.number("STATS_NSEQ").value_or(members.for_statistics.count),
             alias.number("STATS_TOTLEN").value_or(members.for_statistics.letters)},
            !(count && letters) && (has_list || members.needs_counting)};
}

// `filter` is what the files above this one have made.
AliasFilter narrowed(AliasFilter filter, const AliasFile& alias) {
    filter.first = std::max(filter.first, alias.number("FIRST_OID").value_or(1));
    filter.last = std::min(filter.last, alias.number("LAST_OID").value_or(filter.last));
    filter.membership_bit = alias.number("MEMB_BIT").value_or(filter.membership_bit);
    if (const auto name = alias.text("OIDLIST")) filter.mask_files.push_back(alias.beside(*name));
    for (const auto& [key, kind] : kListKeys)
        if (const auto name = alias.text(key)) filter.lists.push_back({kind, alias.beside(*name)});
    return filter;
}

void add_folder_of(const fs::path& path, std::vector<std::string>& folders) {
    if (std::ranges::count(folders, path.parent_path().string()) == 0) folders.push_back(path.parent_path());
}

class VolumeFinder {
public:
    VolumeFinder(Alphabet alphabet, const std::vector<std::string>& folders)
        : alphabet_(alphabet), folders_(folders) {}

    VolumeList list(const std::vector<std::string>& prefixes) && {
        const Statement all = visit_all(prefixes, {});
        VolumeList list{all.title,
                        {std::nullopt, all.for_statistics},
                        {},
                        {files_.begin(), files_.end()},
                        std::move(near_members_)};
        if (!all.needs_counting) list.size.reported = all.size;
        for (auto& [place, volume] : volumes_) list.volumes.push_back(std::move(volume));
        list.taxonomy_folders = folders_;
        for (const std::string& prefix : prefixes) add_folder_of(prefix, list.taxonomy_folders);
        for (const FilteredVolume& volume : list.volumes)
            add_folder_of(volume.head.prefix, list.taxonomy_folders);
        return list;
    }

private:
    [[nodiscard]] bool has(const std::string& prefix, std::string_view ending) const {
        return is_file(blast_file(prefix, alphabet_, ending));
    }

    // An alias file hides a volume of the same name from everything but itself.
    [[nodiscard]] bool is_alias(const std::string& prefix) const {
        return has(prefix, "al") &&
               (chain_.empty() || chain_.back() != resolved(blast_file(prefix, alphabet_, "al")));
    }

    // In BLAST's titles the aliases come before the volumes.
    Statement visit_all(const std::vector<std::string>& prefixes, const AliasFilter& filter) {
        Statement all{};
        std::set<const FilteredVolume*> counted;
        for (const std::string& prefix : prefixes)
            if (is_alias(prefix)) all.add(visit_alias(prefix, filter));
        for (const std::string& prefix : prefixes) {
            if (is_alias(prefix)) continue;
            const FilteredVolume& volume = add_volume(prefix, filter);
            if (chain_.size() <= 1) near_members_.push_back(prefix);
            if (counted.insert(&volume).second)
                all.add({volume.head.title, {volume.head.sequence_count, volume.head.letter_count}});
        }
        return all;
    }

    Statement visit_alias(const std::string& prefix, const AliasFilter& outer) {
        const std::string path = blast_file(prefix, alphabet_, "al");
        const AliasFile alias(path);
        std::vector<std::string> members = split_quoted(alias.text("DBLIST").value_or(""));
        if (members.empty()) alias.fail("it has no DBLIST");
        if (std::ranges::count(chain_, resolved(path)) > 0) alias.fail("its DBLIST leads back to itself");
        if (chain_.size() == kDeepestAlias || (name_count_ += members.size()) > kMostNames)
            alias.fail("the alias files nest too deeply or name too many volumes");
        for (std::string& member : members) member = find_member(alias, member);

        const AliasFilter filter = narrowed(outer, alias);
        if (chain_.size() == 1) near_members_.push_back(path);
        files_.insert(path);
        files_.insert(filter.mask_files.begin(), filter.mask_files.end());
        for (const ListFile& list : filter.lists) files_.insert(list.path);
        chain_.push_back(resolved(path));
        const Statement of_members = visit_all(members, filter);
        chain_.pop_back();
        return statement_of(alias, of_members, filter.lists != outer.lists);
    }

    // BLAST looks for a volume in the working folder before it looks beside the alias.
    [[nodiscard]] std::string find_member(const AliasFile& alias, const std::string& name) const {
        std::string beside = alias.beside(name), here = fs::path(name).filename();
        if (has(beside, "al")) return beside;
        if (here == name && has(here, "in") && !has(here, "al")) return here;
        if (has(beside, "in")) return beside;
        if (has(here, "in")) return here;
        for (const std::string& folder : folders_)
            if (std::string path = fs::path(folder) / name; database_exists(path, alphabet_)) return path;
        alias.fail(fmt::format("Could not find volume or alias file ({}) that its DBLIST names", name));
    }

    const FilteredVolume& add_volume(const std::string& prefix, const AliasFilter& filter) {
        FilteredVolume& volume =
            volumes_[{fs::path(prefix).filename(), resolved(blast_file(prefix, alphabet_, "in"))}];
        if (volume.filters.empty()) volume.head = read_volume_head(prefix, alphabet_);
        if (std::ranges::count(volume.filters, filter) == 0) volume.filters.push_back(filter);
        return volume;
    }

    Alphabet alphabet_;
    const std::vector<std::string>& folders_;
    std::vector<fs::path> chain_;
    std::size_t name_count_ = 0;
    std::set<std::string> files_;
    std::vector<std::string> near_members_;
    // BLAST orders volumes by name and then by folder, whatever their order in a DBLIST.
    std::map<std::pair<std::string, std::string>, FilteredVolume> volumes_;
};

}  // namespace

bool database_exists(const std::string& prefix, Alphabet alphabet) {
    return is_file(blast_file(prefix, alphabet, "al")) || is_file(blast_file(prefix, alphabet, "in"));
}

VolumeList list_volumes(const std::vector<std::string>& prefixes, Alphabet alphabet,
                        const std::vector<std::string>& folders) {
    return VolumeFinder(alphabet, folders).list(prefixes);
}

}  // namespace strandline::blast
