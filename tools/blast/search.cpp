// blastp, blastn, blastx, tblastn, tblastx and psiblast: BLAST's flags and defaults as a search job.
#include <algorithm>
#include <array>

#include "api/overwriting.hpp"
#include "blast/databases.hpp"
#include "blast/locations.hpp"
#include "blast/profiles.hpp"
#include "blast/programs.hpp"
#include "blast/pssm_outputs.hpp"
#include "blast/taxa.hpp"
#include "blast/tuning.hpp"
#include "job/run.hpp"
#include "program/text.hpp"
#include "report/labels.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

struct DnaTask {
    std::string_view name;
    int match, mismatch, gap_open, gap_extend, word_size;
    double trial_drop = kDnaDrops.trial;
};

constexpr std::array<DnaTask, 5> kDnaTasks = {{{"megablast", 1, -2, 0, 0, 28, 25},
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

bool is_true(const Arguments& arguments, std::string_view flag) {
    return arguments.text(flag).value_or("").find_first_of("TtYy1") == 0;
}

void set_dna_task(const Arguments& arguments, SearchJob& job) {
    const DnaTask& task =
        *std::ranges::find(kDnaTasks, arguments.text("task").value_or("megablast"), &DnaTask::name);
    job.request.scoring = {.match = arguments.integer("reward").value_or(task.match),
                           .mismatch = arguments.integer("penalty").value_or(task.mismatch),
                           .gap_open = arguments.integer("gapopen").value_or(task.gap_open),
                           .gap_extend = arguments.integer("gapextend").value_or(task.gap_extend),
                           .ungapped = arguments.has("ungapped")};
    job.request.masks = {.dust = masking<DustOptions, int>(arguments, "dust", true),
                         .lowercase = arguments.has("lcase_masking")};
    const int word_size = arguments.integer("word_size", kMinWordSize, kMaxWordSize).value_or(task.word_size);
    job.request.filters.judges_parts = arguments.has("exact");
    if (!arguments.has("exact")) job.request.word_size = word_size;
    job.request.tuning = seed_tuning_of(arguments, task.name, word_size);
    job.request.drops = x_drops_of(arguments, {kDnaDrops.ungapped, task.trial_drop, kDnaDrops.final});
    job.quicker_way = "the search without -exact is far quicker";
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

void set_protein_task(SearchMode mode, const Arguments& arguments, SearchJob& job) {
    const bool is_short = arguments.text("task") == "blastp-short";
    job.request.scoring = {.matrix = arguments.text("matrix").value_or(is_short ? "PAM30" : "BLOSUM62"),
                           .gap_open = arguments.integer("gapopen"),
                           .gap_extend = arguments.integer("gapextend"),
                           .ungapped = arguments.has("ungapped") || mode == SearchMode::tblastx};
    job.request.composition = mode == SearchMode::tblastx ? CompositionMode::none : composition(arguments);
    job.request.masks = {.seg = masking<SegOptions, double>(arguments, "seg", mode != SearchMode::blastp),
                         .lowercase = arguments.has("lcase_masking"),
                         .only_stop_seeds = is_true(arguments, "soft_masking")};
    job.request.drops = x_drops_of(arguments, kProteinDrops);
}

void set_protein_seeds(SearchMode mode, const Arguments& arguments, SearchJob& job) {
    if (job.request.rounds.reports_all || profile_file(arguments)) return job.quicker_way.clear();
    const std::string fast_task = std::string(program_name(mode)) + "-fast";
    const bool is_exact = arguments.has("exact");
    const bool is_fast = arguments.text("task") == fast_task,
               is_sensitive = is_fast && asks_for_sensitive_words(arguments);
    if (is_fast && !is_exact && !is_sensitive) job.request.seeds = SeedLevel::fast;

    if (mode == SearchMode::tblastx)  // It has no tasks.
        job.quicker_way = "'strandline search --translate --fast' is far quicker";
    else if (arguments.text("task") == "blastp-short")  // Such queries are too short for seeds.
        job.quicker_way.clear();
    else if (is_sensitive)
        job.quicker_way =
            "-task " + fast_task + " with its own -word_size, -threshold and -window_size is far quicker";
    else
        job.quicker_way = "-task " + fast_task + (is_exact ? " without -exact" : "") + " is far quicker";
}

void set_thresholds(const Arguments& arguments, SearchRequest& request) {
    request.evalue = arguments.number("evalue", 0).value_or(10);
    request.min_score = arguments.integer("min_raw_gapped_score", 0).value_or(0);
    request.max_hsps = arguments.count("max_hsps", 1).value_or(0);
    request.filters.identity = arguments.number("perc_identity", 0, 100).value_or(0);
    // BLAST adds half a per cent to the coverage before it compares.
    request.filters.query_cover = std::max(0.0, arguments.number("qcov_hsp_perc", 0, 100).value_or(0) - 0.5);
    // For BLAST, 0 is the same as no flag.
    if (const auto letters = arguments.count("dbsize").value_or(0); letters > 0)
        request.database_letters = letters;
    if (const auto space = arguments.number("searchsp", 0).value_or(0); space > 0)
        request.search_space = space;
}

void set_winnowing(const Arguments& arguments, SearchRequest& request) {
    request.culling_limit = arguments.integer("culling_limit", 0).value_or(0);
    request.filters.best_of_subject = arguments.has("subject_besthit");
    for (const auto& [flag, member] : {std::pair("best_hit_overhang", &BestHitRule::overhang),
                                       std::pair("best_hit_score_edge", &BestHitRule::score_edge)}) {
        if (!arguments.has(flag)) continue;
        arguments.forbid_together("culling_limit", flag);
        const double share = parse_number<double>(arguments.required(flag)).value_or(0);
        if (!BestHitRule::is_valid(share)) arguments.reject(flag, "a number above 0 and below 0.5");
        request.best_hit = request.best_hit.value_or(BestHitRule{});
        (*request.best_hit).*member = share;
    }
}

void set_output(const Arguments& arguments, SearchJob& job) {
    arguments.forbid_together("max_target_seqs", "num_descriptions");
    arguments.forbid_together("max_target_seqs", "num_alignments");
    job.output = arguments.text("out").value_or("-");
    OutputFormat& format = job.format;
    format = parse_output_format(arguments.text("outfmt").value_or("0"), true);
    const std::optional<std::uint64_t> targets = arguments.count("max_target_seqs", 1);
    if ((format.kind == FormatKind::sam || format.kind == FormatKind::bam) &&
        format.subjects_are_references && arguments.has("subject_loc"))
        throw Error(Fault::usage, "-subject_loc cannot be used when the subjects are SAM's references");
    if (format.kind != FormatKind::pairwise) {
        job.request.top = targets.value_or(arguments.count("num_alignments", 1).value_or(500));
        return;
    }
    const std::uint64_t descriptions = arguments.count("num_descriptions").value_or(targets.value_or(500));
    const std::uint64_t alignments = arguments.count("num_alignments").value_or(targets.value_or(250));
    format.descriptions = descriptions;
    format.alignments = alignments;
    format.line_length = arguments.integer("line_length", 1).value_or(60);
    job.request.top = std::max({descriptions, alignments, std::uint64_t{1}});
    if (arguments.has("html")) format = parse_output_format("html");
}

void set_inputs(SearchMode mode, const Arguments& arguments, SearchJob& job) {
    constexpr std::array kListFlags = {"seqidlist", "negative_seqidlist", "gilist",    "negative_gilist",
                                       "taxids",    "negative_taxids",    "taxidlist", "negative_taxidlist"};
    for (const char* const subject_flag : {"subject", "subject_loc"}) {
        arguments.forbid_together("db", subject_flag);
        for (const char* const list : kListFlags) arguments.forbid_together(list, subject_flag);
    }
    for (std::size_t i = 0; i < kListFlags.size(); ++i)
        for (std::size_t j = i + 1; j < kListFlags.size(); ++j)
            arguments.forbid_together(kListFlags[i], kListFlags[j]);
    job.is_blast_program = true;
    job.is_subject_file = arguments.has("subject");
    job.queries = profile_file(arguments).value_or(arguments.text("query").value_or("-"));
    job.databases = {arguments.required(job.is_subject_file ? "subject" : "db")};
    job.id_file = list_file_of(arguments, arguments.has("gilist") ? "gilist" : "seqidlist");
    job.excluded_id_file =
        list_file_of(arguments, arguments.has("negative_gilist") ? "negative_gilist" : "negative_seqidlist");
    job.query_type = query_alphabet(mode);
    job.database_type = subject_alphabet(mode);
    job.request.translate_both = mode == SearchMode::tblastx;
    job.parse_query_ids = arguments.has("parse_deflines");
    job.request.strands = strands_of(arguments);
    job.request.query_code = arguments.integer("query_gencode").value_or(1);
    job.request.subject_code = arguments.integer("db_gencode").value_or(1);
}

SearchJob blast_job(SearchMode mode, const Arguments& arguments) {
    SearchJob job;
    set_inputs(mode, arguments, job);
    if (arguments.command().name == "psiblast") job.request.rounds = rounds_of(arguments);
    if (mode == SearchMode::blastn) {
        set_dna_task(arguments, job);
    } else {
        set_protein_task(mode, arguments, job);
        set_protein_seeds(mode, arguments, job);
    }
    if (!find_statistics(make_scoring(mode == SearchMode::blastn ? Alphabet::dna : Alphabet::protein,
                                      job.request.scoring)))
        throw Error(Fault::usage,
                    "BLAST has no statistics for these scores and gap costs; 'strandline search' "
                    "takes them and ranks by raw score");
    set_thresholds(arguments, job.request);
    set_winnowing(arguments, job.request);
    set_output(arguments, job);
    job.hardware.device = DeviceChoice::by_size;
    job.hardware.threads =
        std::min<unsigned>(arguments.integer("num_threads", 1).value_or(1), usable_cores());
    return job;
}

// As in BLAST, an empty list restricts nothing.
std::optional<TaxonList> taxon_filter(const Arguments& arguments, const std::string& prefix,
                                      Console& console) {
    std::optional<TaxonList> list = taxon_list_of(arguments, prefix);
    if (!list) return std::nullopt;
    list->like_blast = true;
    if (!list->taxa.empty()) return list;
    console.warn(list->name + ": names no taxon, so the whole database is searched");
    return std::nullopt;
}

SequenceInput read_as(Source::Role role, const std::string& path, std::optional<Alphabet> type,
                      const Observer& observer) {
    return read_source({Source::Kind::sequence_file, path, type, role}, observer.warn);
}

}  // namespace

void blast_search_command(SearchMode mode, const Arguments& arguments, Session& session) {
    SearchJob job = blast_job(mode, arguments);
    job.request.taxa = taxon_filter(arguments, "", session.console);
    job.request.excluded_taxa = taxon_filter(arguments, "negative_", session.console);
    Locations locations(location_of(arguments, "query_loc"), location_of(arguments, "subject_loc"));
    const ProfileInputOptions master = master_of(arguments);
    PssmOutputs pssms(arguments, job);
    const auto protect = [&](const std::vector<Source>& inputs) {
        refuse_overwriting(job.output, inputs);
        pssms.protect(inputs);
    };
    for (const char* const flag : {"taxidlist", "negative_taxidlist"})
        if (const auto path = list_file_of(arguments, flag)) protect({{.path = *path}});
    JobSteps steps;
    const bool lists_gis = arguments.has("gilist") || arguments.has("negative_gilist");
    steps.read_ids = [&](const std::string& path) {
        return read_blast_id_list(path, lists_gis ? blast::ListKind::gis : blast::ListKind::ids);
    };
    steps.open_queries = [&](const SearchJob&, const Observer& observer) {
        if (profile_file(arguments))
            return never_empty(
                read_profiles(job.queries, {master.master, master.ignore_master, observer.warn}));
        return locations.cut_queries(
            read_as(Source::Role::blast_queries, job.queries, job.query_type, observer), observer.warn);
    };
    steps.open_subjects = [&](const SearchJob&, const Observer& observer) {
        const std::string& name = job.databases.front();
        if (!job.is_subject_file) {
            const std::vector<Source> sources = find_databases(name, job.database_type);
            protect(sources);
            return open_sources(sources, job.hardware, observer);
        }
        SequenceInput subjects = read_as(Source::Role::blast_subjects, name, job.database_type, observer);
        subjects.parse_ids = job.parse_query_ids;
        return pack(locations.cut_subjects(never_empty(std::move(subjects))), job.hardware);
    };
    steps.search = [&](Search& search, const ResultSink& write) {
        pssms.open(search.options());
        const SearchTotals totals = search.run([&](std::vector<QueryResult> results) {
            for (QueryResult& result : results) {
                locations.restore(result, mode);
                pssms.add(result);
            }
            write(std::move(results));
        });
        pssms.finish();
        return totals;
    };
    run_job(job, session, steps);
    pssms.commit();
}

}  // namespace strandline
