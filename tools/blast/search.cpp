// blastp, blastn, blastx, tblastn and tblastx: BLAST's flags and defaults as the settings of a search.
#include "commands/search.hpp"

#include <algorithm>
#include <array>

#include "blast/databases.hpp"
#include "blast/locations.hpp"
#include "blast/programs.hpp"
#include "program/text.hpp"
#include "report/labels.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

struct DnaTask {
    std::string_view name;
    int match, mismatch, gap_open, gap_extend, word_size;
};

constexpr std::array<DnaTask, 5> kDnaTasks = {{{"megablast", 1, -2, 0, 0, 28},
                                               {"dc-megablast", 2, -3, 5, 2, 11},
                                               {"blastn", 2, -3, 5, 2, 11},
                                               {"rmblastn", 2, -3, 5, 2, 11},
                                               {"blastn-short", 1, -3, 5, 2, 7}}};

// Reads "yes", "no" or three numbers, which replace the members of the default options.
template <class Options, class Number>
std::optional<Options> masking(const Arguments& arguments, std::string_view flag, bool by_default) {
    const std::vector<std::string> words = split(arguments.text(flag).value_or(by_default ? "yes" : "no"));
    if (words == std::vector<std::string>{"no"}) return std::nullopt;
    if (words == std::vector<std::string>{"yes"}) return Options{};
    if (words.size() == 3) {
        const auto first = parse_number<int>(words[0]);
        const auto second = parse_number<Number>(words[1]), third = parse_number<Number>(words[2]);
        if (first && second && third && *first > 0 && *second > 0 && *third > 0)
            return Options{*first, *second, *third};
    }
    arguments.reject(flag, "yes, no or three positive numbers");
}

void set_dna_task(const Arguments& arguments, SearchSettings& settings) {
    const DnaTask& task =
        *std::ranges::find(kDnaTasks, arguments.text("task").value_or("megablast"), &DnaTask::name);
    settings.scoring = {.match = arguments.integer("reward").value_or(task.match),
                        .mismatch = arguments.integer("penalty").value_or(task.mismatch),
                        .gap_open = arguments.integer("gapopen").value_or(task.gap_open),
                        .gap_extend = arguments.integer("gapextend").value_or(task.gap_extend),
                        .ungapped = arguments.has("ungapped")};
    settings.options.masks.dust = masking<DustOptions, int>(arguments, "dust", true);
    const int word_size = arguments.integer("word_size", kMinWordSize, kMaxWordSize).value_or(task.word_size);
    settings.options.filters.judges_parts = arguments.has("exact");
    if (!arguments.has("exact")) settings.hardware.seeds = {.word_size = word_size};
}

CompositionMode composition(const Arguments& arguments) {
    const std::string mode = arguments.text("comp_based_stats").value_or("2");
    const auto is_one_of = [&](std::string_view letters) {
        return !mode.empty() && letters.find(mode.front()) != std::string_view::npos;
    };
    if (is_one_of("0Ff")) return CompositionMode::none;
    if (arguments.has("ungapped")) throw Error(Fault::usage, "-ungapped needs -comp_based_stats 0");
    if (is_one_of("1")) return CompositionMode::demote;
    if (is_one_of("2DdTt")) return CompositionMode::adjust_matrix;
    arguments.reject("comp_based_stats", "0, 1 or 2 in Strandline");
}

void set_protein_task(SearchMode mode, const Arguments& arguments, SearchSettings& settings) {
    const bool is_short = arguments.text("task") == "blastp-short";
    settings.scoring = {.matrix = arguments.text("matrix").value_or(is_short ? "PAM30" : "BLOSUM62"),
                        .gap_open = arguments.integer("gapopen"),
                        .gap_extend = arguments.integer("gapextend"),
                        .ungapped = arguments.has("ungapped") || mode == SearchMode::tblastx};
    if (mode != SearchMode::tblastx) settings.options.composition = composition(arguments);
    settings.options.masks.seg = masking<SegOptions, double>(arguments, "seg", mode != SearchMode::blastp);
}

void set_thresholds(const Arguments& arguments, SearchOptions& options) {
    options.evalue = arguments.number("evalue", 0).value_or(10);
    options.min_score = arguments.integer("min_raw_gapped_score", 0).value_or(0);
    options.max_hsps = arguments.count("max_hsps", 1).value_or(0);
    options.culling_limit = arguments.integer("culling_limit", 0).value_or(0);
    options.filters.identity = arguments.number("perc_identity", 0, 100).value_or(0);
    // BLAST adds half a per cent to the coverage before it compares.
    options.filters.query_cover = std::max(0.0, arguments.number("qcov_hsp_perc", 0, 100).value_or(0) - 0.5);
    // For BLAST, 0 is the same as no flag.
    if (const auto letters = arguments.count("dbsize").value_or(0); letters > 0)
        options.database_letters = letters;
    if (const auto space = arguments.number("searchsp", 0).value_or(0); space > 0)
        options.search_space = space;
}

void set_output(const Arguments& arguments, SearchSettings& settings) {
    arguments.forbid_together("max_target_seqs", "num_descriptions");
    arguments.forbid_together("max_target_seqs", "num_alignments");
    settings.output = arguments.text("out").value_or("-");
    OutputFormat& format = settings.format;
    format = parse_output_format(arguments.text("outfmt").value_or("0"), true);
    const std::optional<std::uint64_t> targets = arguments.count("max_target_seqs", 1);
    if ((format.kind == FormatKind::sam || format.kind == FormatKind::bam) &&
        format.subjects_are_references && arguments.has("subject_loc"))
        throw Error(Fault::usage, "-subject_loc cannot be used when the subjects are SAM's references");
    if (format.kind != FormatKind::pairwise) {
        settings.options.top = targets.value_or(arguments.count("num_alignments", 1).value_or(500));
        return;
    }
    const std::uint64_t descriptions = arguments.count("num_descriptions").value_or(targets.value_or(500));
    const std::uint64_t alignments = arguments.count("num_alignments").value_or(targets.value_or(250));
    format.descriptions = descriptions;
    format.alignments = alignments;
    format.line_length = arguments.integer("line_length", 1).value_or(60);
    settings.options.top = std::max({descriptions, alignments, std::uint64_t{1}});
    if (arguments.has("html")) format = parse_output_format("html");
}

void set_inputs(SearchMode mode, const Arguments& arguments, SearchSettings& settings) {
    for (const char* const database_flag : {"db", "seqidlist", "negative_seqidlist"})
        for (const char* const subject_flag : {"subject", "subject_loc"})
            arguments.forbid_together(database_flag, subject_flag);
    arguments.forbid_together("seqidlist", "negative_seqidlist");
    settings.is_subject_file = arguments.has("subject");
    settings.queries = arguments.text("query").value_or("-");
    settings.database = arguments.required(settings.is_subject_file ? "subject" : "db");
    settings.query_type = query_alphabet(mode);
    settings.database_type = subject_alphabet(mode);
    settings.translate_both = mode == SearchMode::tblastx;
    settings.parse_query_ids = arguments.has("parse_deflines");
    settings.options.strands = strands_of(arguments);
    settings.options.query_code = arguments.integer("query_gencode").value_or(1);
    settings.options.subject_code = arguments.integer("db_gencode").value_or(1);
    settings.options.masks.lowercase = arguments.has("lcase_masking");
}

SearchSettings blast_settings(SearchMode mode, const Arguments& arguments) {
    SearchSettings settings;
    set_inputs(mode, arguments, settings);
    if (mode == SearchMode::blastn)
        set_dna_task(arguments, settings);
    else
        set_protein_task(mode, arguments, settings);
    if (!find_statistics(
            make_scoring(mode == SearchMode::blastn ? Alphabet::dna : Alphabet::protein, settings.scoring)))
        throw Error(Fault::usage,
                    "BLAST has no statistics for these scores and gap costs; 'strandline search' "
                    "takes them and ranks by raw score");
    set_thresholds(arguments, settings.options);
    set_output(arguments, settings);
    settings.hardware.device = Device::by_size;
    settings.hardware.threads =
        std::min<unsigned>(arguments.integer("num_threads", 1).value_or(1), usable_cores());
    return settings;
}

std::unique_ptr<Database> open_db(const Arguments& arguments, const SearchSettings& settings,
                                  ThreadPool& pool, Console& console) {
    const std::vector<Source> sources = find_databases(settings.database, settings.database_type);
    refuse_overwriting(settings.output, sources);
    std::unique_ptr<Database> whole = open_databases(sources, pool, console);
    const bool is_negative = arguments.has("negative_seqidlist");
    const std::optional<std::string> list = arguments.text(is_negative ? "negative_seqidlist" : "seqidlist");
    if (!list) return whole;
    refuse_overwriting(settings.output, {{.path = *list}});
    auto part = pack(select_subjects(std::move(whole), *list, is_negative), 0, pool, console, nullptr);
    if (part->subject_count() == 0) console.warn(*list + ": leaves no sequence to search");
    return part;
}

SequenceInput read_file(const std::string& path, std::optional<Alphabet> type, Source::Role role,
                        Console& console) {
    return read_source({Source::Kind::sequence_file, path, type, role}, console);
}

}  // namespace

void blast_search_command(SearchMode mode, const Arguments& arguments, Session& session) {
    const SearchSettings settings = blast_settings(mode, arguments);
    Locations locations(location_of(arguments, "query_loc"), location_of(arguments, "subject_loc"));
    SearchSteps steps;
    steps.open_queries = [&](const SearchSettings&, Console& console) {
        return locations.cut_queries(
            read_file(settings.queries, settings.query_type, Source::Role::blast_queries, console),
            console.warnings());
    };
    steps.open_subjects = [&](const SearchSettings&, ThreadPool& pool, Console& console) {
        if (!settings.is_subject_file) return open_db(arguments, settings, pool, console);
        SequenceInput subjects =
            read_file(settings.database, settings.database_type, Source::Role::blast_subjects, console);
        subjects.parse_ids = settings.parse_query_ids;
        return pack(locations.cut_subjects(never_empty(std::move(subjects))), 0, pool, console, nullptr);
    };
    steps.search = [&](Searcher& searcher, const SearchOptions& options, const SearchStreams& streams) {
        return run_engine(searcher, options,
                          edited(streams, [&](QueryResult& result) { locations.restore(result, mode); }));
    };
    run_search(settings, session, steps);
}

}  // namespace strandline
