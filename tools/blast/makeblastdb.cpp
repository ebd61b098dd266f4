// makeblastdb: a Strandline database under BLAST's file names (see api/blast_names.hpp).
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "api/blast_names.hpp"
#include "api/databases.hpp"
#include "api/overwriting.hpp"
#include "blast/databases.hpp"
#include "blast/programs.hpp"
#include "sequence/seq_id.hpp"
#include "support/output_file.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

// Where BLAST reads its format's number this has text, so BLAST refuses the database.
constexpr std::string_view kPlaceholder =
    "This is a placeholder. Strandline's makeblastdb keeps the whole database in the .psq or .nsq file of "
    "the\n"
    "same name, which NCBI's programs cannot read.\n";

// The endings, after .p or .n, of every file but the sequences' that NCBI's makeblastdb may write.
constexpr std::array<std::string_view, 21> kOtherEndings = {"al", "in", "hr", "db", "ot", "tf", "to",
                                                            "og", "os", "sd", "si", "nd", "ni", "hd",
                                                            "hi", "pd", "pi", "aa", "ab", "ac", "js"};

std::vector<std::string_view> placeholder_endings(const Arguments& arguments) {
    std::vector<std::string_view> endings = {"in", "hr"};
    if (arguments.text("blastdb_version") == "4") return endings;
    endings.insert(endings.end(), {"db", "ot", "tf", "to"});
    if (arguments.has("parse_seqids")) endings.insert(endings.end(), {"og", "os"});
    return endings;
}

// What may be left of an older database of NCBI's under the name, which would shadow ours or mix with it.
std::vector<std::string> older_files(const std::string& name, Alphabet alphabet) {
    std::vector<std::string> files;
    const auto add_others = [&](const std::string& prefix) {
        for (const std::string_view ending : kOtherEndings)
            files.push_back(blast_file(prefix, alphabet, ending));
    };
    add_others(name);
    if (!is_file(blast_file(name, alphabet, "al"))) return files;
    for (int number = 0;; ++number) {
        const std::string volume = fmt::format("{}.{:02}", name, number);
        if (!is_file(blast_file(volume, alphabet, "sq"))) return files;
        files.push_back(blast_file(volume, alphabet, "sq"));
        add_others(volume);
    }
}

void remove_file(const std::string& path) {
    std::error_code error;
    std::filesystem::remove(path, error);
    if (error)
        throw Error(Fault::output, path + ": cannot remove the old database's file: " + error.message());
}

std::vector<Source> input_sources(const Arguments& arguments, const std::string& names, Alphabet alphabet) {
    if (arguments.text("input_type") == "blastdb") return find_databases(names, alphabet);
    std::error_code ignored;
    const bool is_one_file = std::filesystem::exists(names, ignored);  // Even if its name has blanks.
    std::vector<Source> sources;
    for (const std::string& name : is_one_file ? std::vector{names} : split_names(names))
        sources.push_back({Source::Kind::sequence_file, name, alphabet, Source::Role::makeblastdb_input});
    return sources;
}

// BLAST's databases have no lower case, and with parsed IDs none that is malformed.
SequenceStream as_blast_stores(SequenceStream next, Alphabet alphabet, bool parse_ids) {
    return [next = std::move(next), alphabet, parse_ids](Sequence& sequence) {
        if (!next(sequence)) return false;
        sequence.lowercase.clear();
        if (!parse_ids) return true;
        const std::string_view word = id_of(sequence.title);
        if (const std::string_view fault = parse_seq_id(word, alphabet).fault; !fault.empty())
            throw Error(Fault::input,
                        fmt::format("ID '{}' {}, which -parse_seqids does not allow", word, fault));
        return true;
    };
}

void create_folder_of(const std::string& name) {
    std::error_code ignored;  // Writing the database will tell.
    std::filesystem::create_directories(std::filesystem::path(name).parent_path(), ignored);
}

}  // namespace

void makeblastdb_command(const Arguments& arguments, Session& session) {
    const Alphabet alphabet = arguments.required("dbtype") == "prot" ? Alphabet::protein : Alphabet::dna;
    if (arguments.count("taxid").value_or(0) != 0)
        arguments.reject("taxid", "0 in Strandline, which has no taxonomy");
    const std::string names = arguments.text("in").value_or("-");
    const std::vector<Source> sources = input_sources(arguments, names, alphabet);
    const bool has_default_name =
        sources.size() == 1 && names != "-" && arguments.text("input_type") != "blastdb";
    const std::string name =
        has_default_name && !arguments.has("out") ? sources.front().path : arguments.required("out");
    const std::string file = blast_file(name, alphabet, "sq"),
                      log_file = arguments.text("logfile").value_or("-");
    refuse_overwriting(log_file, sources);
    const std::vector<std::string> older = older_files(name, alphabet);
    const auto check = [&](const std::string& path) {
        refuse_overwriting(path, sources);
        if (resolved(path) == resolved(log_file))
            throw Error(Fault::usage, log_file + ": is a file of the database, so it cannot be the log");
    };
    check(file);
    std::ranges::for_each(older, check);

    SequenceInput input = never_empty(read_sources(sources, session.console.warnings()));
    input.parse_ids = input.parse_ids || arguments.has("parse_seqids");
    input.title = arguments.text("title").value_or(input.title);
    input.next = as_blast_stores(std::move(input.next), alphabet, input.parse_ids);
    Observer observer;
    if (input.parse_ids)
        observer.warn = [](const std::string& repeats) {
            throw Error(Fault::input, repeats + ", which -parse_seqids does not allow");
        };
    create_folder_of(name);
    OutputFile log(log_file);
    const BuildTotals totals = make_database(input, file, {}, observer);

    std::ranges::for_each(older, remove_file);
    for (const std::string_view ending : placeholder_endings(arguments))
        write_text(std::string(kPlaceholder), blast_file(name, alphabet, ending));
    log.write(fmt::format("\n\nBuilding a new DB, in the format of Strandline " STRANDLINE_VERSION "\n"
                          "New DB name:   {}\nNew DB title:  {}\nSequence type: {}\n"
                          "Adding sequences from FASTA; added {} sequences in {:g} seconds.\n\n\n",
                          std::filesystem::absolute(name).string(), input.title, blast_type_name(alphabet),
                          totals.sequences, session.clock.seconds()));
    log.commit();
}

}  // namespace strandline
