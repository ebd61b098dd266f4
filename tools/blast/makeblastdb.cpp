// makeblastdb: writes a BLAST database, and reports on it in NCBI's words.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "api/blast_names.hpp"
#include "api/blast_writing.hpp"
#include "api/overwriting.hpp"
#include "api/sequence_input.hpp"
#include "blast/databases.hpp"
#include "blast/programs.hpp"
#include "support/letter_case.hpp"
#include "support/output_file.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

bool reads_databases(const Arguments& arguments) { return arguments.text("input_type") == "blastdb"; }

std::vector<Source> input_sources(const Arguments& arguments, Alphabet alphabet) {
    const std::string names = arguments.text("in").value_or("-");
    if (reads_databases(arguments)) return find_databases(names, alphabet);
    std::error_code ignored;
    const bool is_one_file = std::filesystem::exists(names, ignored);  // Even if its name has blanks.
    std::vector<Source> sources;
    for (const std::string& name : is_one_file ? std::vector{names} : split_names(names))
        sources.push_back({Source::Kind::sequence_file, name, alphabet, Source::Role::makeblastdb_input});
    return sources;
}

std::string output_name(const Arguments& arguments, const std::vector<Source>& sources) {
    const bool has_default =
        sources.size() == 1 && sources.front().path != "-" && !reads_databases(arguments);
    return has_default && !arguments.has("out") ? sources.front().path : arguments.required("out");
}

std::optional<std::string> taxon_map_of(const Arguments& arguments, const std::vector<Source>& sources) {
    arguments.forbid_together("taxid", "taxid_map");
    std::optional<std::string> path = arguments.text("taxid_map");
    if (path && !arguments.has("parse_seqids")) throw Error(Fault::usage, "-taxid_map needs -parse_seqids");
    if (path == "-" && std::ranges::count(sources, "-", &Source::path) > 0)
        throw Error(Fault::usage, "the sequences and -taxid_map cannot both come from stdin");
    return path;
}

// NCBI's units: KB or K is 1000 bytes, and KiB 1024.
std::optional<double> bytes_of_size(const std::string& size) {
    const std::size_t digits = std::min(size.find_first_not_of("+.0123456789"), size.size());
    const std::optional<double> number = parse_number<double>(size.substr(0, digits));
    const std::string unit = upper_case(trimmed(size.substr(digits)));
    if (!number || unit.empty() || unit == "B") return number;
    const std::size_t prefix = std::string_view("KMGT").find(unit.front());
    const std::string rest = unit.substr(1);
    if (prefix == std::string_view::npos || (!rest.empty() && rest != "B" && rest != "IB"))
        return std::nullopt;
    return std::round(*number * std::pow(rest == "IB" ? 1024 : 1000, prefix + 1));
}

std::uint64_t stated_file_bytes(const Arguments& arguments) {
    const std::optional<double> bytes = bytes_of_size(arguments.text("max_file_sz").value_or("0"));
    if (!bytes || *bytes > BlastDatabaseOptions::kMostFileBytes)
        arguments.reject("max_file_sz", "a size below 4 GiB, such as 500MB");
    return *bytes < 1 ? BlastDatabaseOptions::kUsualFileBytes : static_cast<std::uint64_t>(*bytes);
}

// The files of all volumes stay open until the database is whole.
void allow_many_open_files() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

std::string log_text(const Arguments& arguments, const BlastDatabaseOptions& options,
                     const BlastDatabaseTotals& totals, double seconds) {
    const std::string name = std::filesystem::absolute(options.name).lexically_normal();
    const std::string_view type = blast_type_name(options.alphabet);
    const std::tm start = fmt::localtime(std::time(nullptr) - static_cast<std::time_t>(seconds));
    std::string text = fmt::format(
        "\n\nBuilding a new DB, current time: {:%m/%d/%Y %H:%M:%S}\n"
        "New DB name:   {}\nNew DB title:  {}\nSequence type: {}\n",
        start, name, options.title, type);
    if (totals.replaced_older)
        text += fmt::format("Deleted existing {} BLAST database named {}\n", type, name);
    return text + fmt::format(
                      "Keep MBits: T\nMaximum file size: {}B\n"
                      "Adding sequences from {}; added {} sequences in {:g} seconds.\n\n\n",
                      options.file_bytes, reads_databases(arguments) ? "raw db source" : "FASTA",
                      totals.sequences, seconds);
}

}  // namespace

void makeblastdb_command(const Arguments& arguments, Session& session) {
    const Alphabet alphabet = arguments.required("dbtype") == "prot" ? Alphabet::protein : Alphabet::dna;
    const std::vector<Source> sources = input_sources(arguments, alphabet);
    BlastDatabaseOptions options{.name = output_name(arguments, sources),
                                 .alphabet = alphabet,
                                 .version = arguments.text("blastdb_version") == "4" ? 4U : 5U,
                                 .hash_index = arguments.has("hash_index"),
                                 .file_bytes = stated_file_bytes(arguments),
                                 .taxon = static_cast<TaxonId>(arguments.integer("taxid", 0).value_or(0)),
                                 .taxon_map = taxon_map_of(arguments, sources)};
    std::vector<Source> inputs = sources;
    if (options.taxon_map) inputs.push_back({.path = *options.taxon_map});
    const std::string log_file = arguments.text("logfile").value_or("-");
    refuse_overwriting(log_file, inputs);
    const auto spare_inputs_and_log = [&](const std::string& path) {
        refuse_overwriting(path, inputs);
        if (log_file != "-" && outputs_collide(path, log_file))
            throw Error(Fault::usage, log_file + ": is a file of the database, so it cannot be the log");
    };

    const SequenceInput input =
        never_empty(read_sources(sources, session.console.warnings(), KeptTaxa::numbered_by_ncbi));
    options.parse_ids = input.parse_ids || arguments.has("parse_seqids");
    options.title = arguments.text("title").value_or(input.title);
    std::error_code ignored;  // Writing will tell. The log may be in that folder too.
    std::filesystem::create_directories(std::filesystem::path(options.name).parent_path(), ignored);
    OutputFile log(log_file);
    allow_many_open_files();
    const BlastDatabaseTotals totals =
        make_blast_database(input, options, spare_inputs_and_log, session.console.warnings());
    log.write(log_text(arguments, options, totals, session.clock.seconds()));
    log.commit();
}

}  // namespace strandline
