// blastdbcmd, and its descriptions of databases: -info and -list.
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <set>

#include "api/blast_names.hpp"
#include "api/databases.hpp"
#include "api/overwriting.hpp"
#include "blast/databases.hpp"
#include "blast/entries.hpp"
#include "blast/programs.hpp"
#include "blast/taxon_fields.hpp"
#include "blast/template.hpp"
#include "program/text.hpp"
#include "scan/subject_set.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

namespace fs = std::filesystem;

struct Description {
    Alphabet alphabet = Alphabet::protein;
    std::string title, date;
    SubjectCount size;
    std::uint64_t longest = 0, bytes = 0;
    std::uint32_t version = 5;
    std::vector<std::string> volumes = {};
};

// When a file was written, as BLAST prints it: "Dec 5, 2026  9:34 AM".
std::string date_of(const std::string& path) {
    struct stat status {};
    std::tm time{};
    if (stat(path.c_str(), &status) != 0 || localtime_r(&status.st_mtime, &time) == nullptr) return "N/A";
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%b %-d, %Y  %-I:%M %p", &time)};
}

// Without the extension of a Strandline file that stands in for a volume.
std::string volume_name(const std::string& name) {
    const fs::path given = fs::absolute(name);
    fs::path path = resolved(given.parent_path()) / given.filename();
    if (path.extension() == ".psq" || path.extension() == ".nsq") path.replace_extension();
    return path.string();
}

Description describe_any(const Database& database, std::string date, std::uint64_t bytes) {
    const std::optional<SubjectCount> stated = database.stated_size().reported;
    return {database.alphabet(),       database.info().title,
            std::move(date),           stated ? *stated : SubjectSet(database).reported_size(),
            database.totals().longest, bytes};
}

// 0 if it is not as makeblastdb writes it.
std::time_t time_of(const blast::FilteredVolume& volume) {
    std::tm time{};
    return strptime(volume.head.date.c_str(), "%b %d, %Y %I:%M %p", &time) != nullptr ? timegm(&time) : 0;
}

Description describe_blast(std::span<const Source> sources) {
    const blast::VolumeList list = volumes_of(sources);
    const BlastDatabase database(list, {});
    const blast::VolumeHead& newest = std::ranges::max_element(list.volumes, {}, time_of)->head;
    Description description = describe_any(database, newest.date, database.file_bytes());
    description.version = list.volumes.front().head.version;
    std::set<std::pair<std::string, std::string>> by_name;
    for (const std::string& member : list.near_members)
        by_name.emplace(fs::path(member).filename(), volume_name(member));
    for (const auto& [name, path] : by_name) description.volumes.push_back(path);
    return description;
}

Description describe_strandline(const Source& source) {
    const auto database = open_strandline(source);
    Description description = describe_any(*database, date_of(source.path), database->file_bytes());
    description.volumes = {volume_name(source.path)};
    return description;
}

Description describe(const std::vector<Source>& sources) {
    if (are_one_blast_database(sources)) return describe_blast(sources);
    std::optional<Description> all;
    for (const Source& source : sources) {
        const Description one =
            source.kind == Source::Kind::blast ? describe_blast({&source, 1}) : describe_strandline(source);
        if (!all) {
            all = one;
            continue;
        }
        all->title += "; " + one.title;
        all->size += one.size;
        all->longest = std::max(all->longest, one.longest);
        all->volumes.insert(all->volumes.end(), one.volumes.begin(), one.volumes.end());
    }
    return all.value_or(Description{});
}

std::string info_text(const Description& all) {
    return fmt::format(
        "Database: {0}\n\t{1} sequences; {2} total {3}\n\nDate: {4}\tLongest sequence: {5} {3}\n\n"
        "BLASTDB Version: {6}\n\nVolumes:\n\t{7}\n",
        all.title, with_commas(all.size.count), with_commas(all.size.letters),
        all.alphabet == Alphabet::protein ? "residues" : "bases", all.date, with_commas(all.longest),
        all.version, join(all.volumes, "\n\t"));
}

using NamedDatabase = std::pair<std::string, Alphabet>;

void collect_databases(const fs::path& folder, bool is_recursive, std::set<NamedDatabase>& found) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (is_recursive && entry.is_directory() && !entry.is_symlink())
            collect_databases(entry, true, found);
        const std::string name = fs::path(entry).replace_extension().string();
        for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna})
            if (entry.path() == blast_file(name, alphabet, "in") ||
                entry.path() == blast_file(name, alphabet, "al"))
                found.emplace(name, alphabet);
    }
    if (error) throw Error(Fault::input, folder.string() + ": cannot list: " + error.message());
}

// "nr.00" beside "nr".
bool is_volume(const NamedDatabase& database, const std::set<NamedDatabase>& all) {
    const auto& [name, alphabet] = database;
    const std::size_t dot = name.find_last_not_of("0123456789");
    return dot != std::string::npos && name[dot] == '.' && dot + 2 < name.size() &&
           all.contains({name.substr(0, dot), alphabet});
}

std::string list_line(const NamedDatabase& database, const std::string& format) {
    std::optional<Description> description;
    return fill_template(format, "fptdlnUv", [&](char field) -> std::string {
        if (field == 'f') return database.first;
        if (field == 'p') return std::string(blast_type_name(database.second));
        if (!description) description = describe(find_databases('"' + database.first + '"', database.second));
        if (field == 't' || field == 'd') return field == 't' ? description->title : description->date;
        if (field == 'U') return std::to_string(description->bytes);
        if (field == 'v') return std::to_string(description->version);
        return std::to_string(field == 'l' ? description->size.letters : description->size.count);
    });
}

std::string list_text(const Arguments& arguments) {
    std::set<NamedDatabase> found;
    collect_databases(arguments.required("list"), arguments.has("recursive"), found);
    const std::optional<Alphabet> type = stated_type(arguments);
    std::string text;
    for (const NamedDatabase& database : found)
        if (type.value_or(database.second) == database.second && !is_volume(database, found))
            text += list_line(database, arguments.text("list_outfmt").value_or("%f %p")) + '\n';
    return text;
}

}  // namespace

void blastdbcmd_command(const Arguments& arguments, Session& session) {
    const std::string output = arguments.text("out").value_or("-");
    if (arguments.has("show_blastdb_search_path")) return write_text(search_path_text() + '\n', output);
    if (arguments.has("list")) return write_text(list_text(arguments), output);

    constexpr std::array kJobs = {"info", "tax_info", "entry", "entry_batch", "taxids", "taxidlist"};
    arguments.forbid_together("entry", "entry_batch");
    if (std::ranges::count_if(kJobs, [&](const char* flag) { return arguments.has(flag); }) != 1)
        throw Error(Fault::usage,
                    "give one of -info, -tax_info, -entry, -entry_batch, -taxids, -taxidlist and -list");
    const std::vector<Source> sources = find_databases(arguments.required("db"), stated_type(arguments));
    refuse_overwriting(output, sources);
    if (arguments.has("info")) return write_text(info_text(describe(sources)), output);

    for (const auto& list : {arguments.text("entry_batch"), list_file_of(arguments, "taxidlist")})
        if (list) refuse_overwriting(output, {{.path = *list}});
    OutputFile out(output);
    const auto database = open_sources(sources, {.threads = 1}, {.warn = session.console.warnings()});
    if (!arguments.has("tax_info")) return write_entries(arguments, *database, out, session.console);
    write_taxon_list(*database, arguments.text("outfmt").value_or("%f"), out.sink());
    out.commit();
}

}  // namespace strandline
