#include "options/search_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "options/output_options.hpp"
#include "program/text.hpp"

namespace strandline {
namespace {

// The limit for a query's best alignment, which is worth showing even if chance could have made it.
constexpr double kBestAlignmentEvalue = 10;

bool classifies(const Arguments& arguments) { return arguments.command().name == kClassify; }

ScoringChoice scoring_choice(const Arguments& arguments) {
    arguments.forbid_together("ungapped", "gap-open");
    arguments.forbid_together("ungapped", "gap-extend");
    return {.matrix = arguments.text("matrix"),
            .match = arguments.integer("match"),
            .mismatch = arguments.integer("mismatch"),
            .gap_open = arguments.integer("gap-open"),
            .gap_extend = arguments.integer("gap-extend"),
            .ungapped = arguments.has("ungapped")};
}

std::vector<int> gpu_numbers(const Arguments& arguments) {
    const std::string list = arguments.text("gpus").value_or("all");
    std::vector<int> numbers;
    if (list == "all") return numbers;
    const std::vector<std::string> words = split(list, ",");
    for (const std::string& word : words)
        if (const int number = parse_number<int>(word).value_or(-1); number >= 0) numbers.push_back(number);
    if (numbers.empty() || numbers.size() != words.size()) arguments.reject("gpus", "numbers such as 0,2");
    return numbers;
}

std::optional<SeedLevel> seed_level(const Arguments& arguments) {
    std::optional<SeedLevel> chosen;
    for (const SeedLevel level : {SeedLevel::fast, SeedLevel::faster, SeedLevel::fastest}) {
        if (chosen) arguments.forbid_together(option_of(*chosen), option_of(level));
        if (arguments.has(option_of(level))) chosen = level;
    }
    if (chosen) return chosen;
    for (const std::string option : {"word-size", "check-recall"})
        if (arguments.has(option))
            throw Error(Fault::usage,
                        "--" + option + " needs --fast, --faster or --fastest; the full scan uses no seeds");
    return std::nullopt;
}

std::optional<TaxonList> taxon_list(const Arguments& arguments, std::string_view option) {
    if (!arguments.has(option)) return std::nullopt;
    TaxonList list{.taxa = {}, .name = arguments.command().spell(option)};
    for (const std::string& word : split(join(arguments.all(option), ","), ",\r\n"))
        if (!trimmed(word).empty()) list.taxa.emplace_back(trimmed(word));
    if (list.taxa.empty()) arguments.reject(option, "numbers or names of taxa, separated by commas");
    return list;
}

void doubt_fractions(const Arguments& arguments, std::vector<std::string>& found) {
    for (const char* const filter :
         {"min-identity", "min-query-cover", "min-subject-cover", "max-pair-identity"})
        if (const double value = arguments.number(filter, 0, 100).value_or(0); value > 0 && value <= 1)
            found.push_back(fmt::format("--{} is in per cent; did you mean {:g}?", filter, 100 * value));
}

// From the options that `align` shares with `search`.
SearchJob common_settings(const Arguments& arguments) {
    SearchJob job;
    SearchRequest& request = job.request;
    job.query_type = alphabet_of(arguments, "query-type");
    job.queries_are_aligned = arguments.text("query-type") == "msa";
    job.database_type = alphabet_of(arguments, "db-type");
    request.translate_both = arguments.has("translate");
    request.scoring = scoring_choice(arguments);
    job.hardware = hardware_of(arguments);
    request.seeds = seed_level(arguments);
    request.word_size = arguments.integer("word-size", kMinWordSize, kMaxWordSize);
    read_output_options(arguments, job);
    doubt_fractions(arguments, job.doubts);

    request.min_score = arguments.integer("min-score", 0);
    request.evalue = arguments.number("evalue", 0);
    request.max_hsps = arguments.count("max-hsps").value_or(request.max_hsps);
    request.strands = strands_of(arguments);
    request.query_code = arguments.integer("query-gencode").value_or(request.query_code);
    request.subject_code = arguments.integer("db-gencode").value_or(request.subject_code);
    return job;
}

}  // namespace

std::optional<Alphabet> alphabet_of(const Arguments& arguments, std::string_view option) {
    if (!arguments.has(option)) return std::nullopt;
    return arguments.text(option) == "dna" ? Alphabet::dna : Alphabet::protein;
}

Hardware hardware_of(const Arguments& arguments) {
    constexpr int kMaxThreads = 4096;
    Hardware chosen;
    chosen.threads = arguments.integer("threads", 1, kMaxThreads).value_or(0);
    chosen.memory = arguments.size("memory").value_or(0);
    if (arguments.text("device") == "gpu") chosen.device = DeviceChoice::gpu;
    if (arguments.text("device") == "cpu") chosen.device = DeviceChoice::cpu;
    chosen.gpu.devices = gpu_numbers(arguments);
    chosen.gpu.memory = arguments.size("gpu-memory").value_or(0);
    if (arguments.text("gpu-arithmetic") == "dpx") chosen.gpu.arithmetic = GpuArithmetic::dpx;
    if (arguments.text("gpu-arithmetic") == "half") chosen.gpu.arithmetic = GpuArithmetic::half;
    return chosen;
}

SearchJob align_settings(const Arguments& arguments) {
    SearchJob job = common_settings(arguments);
    job.is_subject_file = true;
    job.hardware.device = DeviceChoice::cpu;
    if (!arguments.has("outfmt") && !job.format.header && !job.format.no_hit_rows)
        job.format = {.kind = FormatKind::alignments};
    SearchRequest& request = job.request;
    request.top = 0;
    request.masks = MaskOptions{};
    request.composition = CompositionMode::none;
    if (!request.evalue && !request.min_score) request.evalue_of_best = kBestAlignmentEvalue;
    return job;
}

SearchJob search_settings(const Arguments& arguments) {
    SearchJob job = common_settings(arguments);
    job.id_file = arguments.text("ids");
    job.excluded_id_file = arguments.text("exclude-ids");
    job.table_on_terminal = !arguments.has("outfmt") && !job.format.header && !job.format.no_hit_rows;
    job.stats = arguments.text("stats");
    job.has_closing_line = true;
    job.resume = arguments.has("resume");
    job.recall_sample = arguments.count("check-recall", 1);

    SearchRequest& request = job.request;
    request.taxa = taxon_list(arguments, "taxa");
    request.excluded_taxa = taxon_list(arguments, "exclude-taxa");
    request.per_locus = arguments.integer("per-locus", 1).value_or(0);
    request.max_mismatches = arguments.integer("max-mismatches", 0, sites::kMostMismatches);
    if (request.max_mismatches) job.quicker_way.clear();
    // Those two lift the limit that --max-rows has set, as they lift the default.
    if (arguments.has("top") || request.per_locus != 0 || request.max_mismatches)
        request.top = arguments.count("top");
    request.skips_self = arguments.has("no-self");
    request.rounds.most = arguments.integer("iterations", 1, kMostRounds).value_or(request.rounds.most);
    request.rounds.inclusion = arguments.number("inclusion", 0).value_or(request.rounds.inclusion);
    request.filters = {.identity = arguments.number("min-identity", 0, 100).value_or(0),
                       .query_cover = arguments.number("min-query-cover", 0, 100).value_or(0),
                       .subject_cover = arguments.number("min-subject-cover", 0, 100).value_or(0)};
    if (const auto mode = arguments.integer("comp-stats"))
        request.composition = static_cast<CompositionMode>(*mode);
    if (const std::string mask = arguments.text("mask").value_or("auto"); mask != "auto")
        request.masks = {.lowercase = mask == "lowercase"};
    if (const auto letters = arguments.number("dbsize", 1, 1e18))
        request.database_letters = std::llround(*letters);
    if (!classifies(arguments)) return job;

    request.within = arguments.number("within", 0, 100).value_or(kDefaultWithin);
    job.class_report = arguments.text("report");
    for (const std::string option : {"top", "max-hsps"})
        if (arguments.has(option))
            job.doubts.push_back("--" + option + " has no effect: classify takes all hits near the best");
    return job;
}

SearchJob search_job(const Arguments& arguments) {
    SearchJob job = search_settings(arguments);
    job.queries = arguments.required("query");
    job.databases = arguments.all_required("db");
    if ((job.id_file == "-" || job.excluded_id_file == "-") && std::ranges::count(job.input_names(), "-") > 1)
        throw Error(Fault::usage, "a list of IDs and another input cannot both come from stdin");
    return job;
}

}  // namespace strandline
