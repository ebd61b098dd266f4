// blastdbcmd, and its descriptions of databases: -info and -list.
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <set>

#include "api/blast_names.hpp"
#include "api/overwriting.hpp"
#include "blast/databases.hpp"
#include "blast/entries.hpp"
#include "blast/programs.hpp"
#include "blast/template.hpp"
#include "program/text.hpp"

namespace strandline {
namespace {

namespace fs = std::filesystem;

struct Description {
    Alphabet alphabet = Alphabet::protein;
    std::string title, date;
    std::uint64_t sequences = 0, letters = 0, longest = 0, bytes = 0;
};

// When a file was written, as BLAST prints it: "Dec 5, 2026  9:34 AM".
std::string date_of(const std::string& path) {
    struct stat status {};
    std::tm time{};
    if (stat(path.c_str(), &status) != 0 || localtime_r(&status.st_mtime, &time) == nullptr) return "N/A";
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%b %-d, %Y  %-I:%M %p", &time)};
}

// BLAST's own databases are counted by reading them, since an alias may select from its volumes.
Description describe(const Source& source) {
    if (source.kind == Source::Kind::strandline) {
        const auto database = open_strandline(source);
        const SubjectTotals totals = database->totals();
        return {database->alphabet(), database->info().title, date_of(source.path),  totals.count,
                totals.letters,       totals.longest,         database->file_bytes()};
    }
    const BlastDatabase database = open_blast(source);
    Description description{database.alphabet, database.title, database.date};
    for (Sequence sequence; database.next(sequence); ++description.sequences) {
        description.letters += sequence.letters.size();
        description.longest = std::max<std::uint64_t>(description.longest, sequence.letters.size());
        description.bytes +=
            sequence.title.size() + sequence.letters.size() / (database.alphabet == Alphabet::dna ? 4 : 1);
    }
    return description;
}

// Without the extension of the file that holds one of ours.
std::string blast_name_of(const Source& source) {
    fs::path path = fs::absolute(source.path).lexically_normal();
    if (path.extension() == ".psq" || path.extension() == ".nsq") path.replace_extension();
    return path.string();
}

std::string info_text(const std::vector<Source>& sources) {
    Description all;
    std::vector<std::string> titles, names;
    for (const Source& source : sources) {
        const Description one = describe(source);
        if (titles.empty()) all = {one.alphabet, "", one.date};
        all.sequences += one.sequences;
        all.letters += one.letters;
        all.longest = std::max(all.longest, one.longest);
        titles.push_back(one.title);
        names.push_back(blast_name_of(source));
    }
    return fmt::format(
        "Database: {0}\n\t{1} sequences; {2} total {3}\n\nDate: {4}\tLongest sequence: {5} {3}\n\n"
        "BLASTDB Version: 5\n\nVolumes:\n\t{6}\n",
        join(titles, "; "), with_commas(all.sequences), with_commas(all.letters),
        all.alphabet == Alphabet::protein ? "residues" : "bases", all.date, with_commas(all.longest),
        join(names, "\n\t"));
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
        if (field == 'v') return "5";
        if (!description)
            description = describe(find_databases('"' + database.first + '"', database.second).front());
        if (field == 't' || field == 'd') return field == 't' ? description->title : description->date;
        if (field == 'U') return std::to_string(description->bytes);
        return std::to_string(field == 'l' ? description->letters : description->sequences);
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
    if (arguments.has("show_blastdb_search_path"))
        return write_text(fs::current_path().string() + join(blast_search_path(), ":") + ":\n", output);
    if (arguments.has("list")) return write_text(list_text(arguments), output);

    arguments.forbid_together("entry", "entry_batch");
    if (arguments.has("info") == (arguments.has("entry") || arguments.has("entry_batch")))
        throw Error(Fault::usage, "give one of -info, -entry, -entry_batch and -list");
    const std::vector<Source> sources = find_databases(arguments.required("db"), stated_type(arguments));
    refuse_overwriting(output, sources);
    if (arguments.has("info")) return write_text(info_text(sources), output);

    if (arguments.has("entry_batch"))
        refuse_overwriting(output, {{.path = arguments.required("entry_batch")}});
    OutputFile out(output);
    const std::vector<std::string> missing = write_entries(arguments, sources, out, session.console);
    out.commit();  // As in BLAST, the entries that were found are printed even so.
    if (!missing.empty()) throw Error(Fault::input, "Entry not found: " + join(missing, ", "));
}

}  // namespace strandline
