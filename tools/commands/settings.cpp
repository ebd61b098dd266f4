#include "commands/settings.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <tuple>

#include "commands/sources.hpp"
#include "program/text.hpp"
#include "scoring/statistics.hpp"
#include "sequence/translation.hpp"

namespace strandline {
namespace {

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

OutputFormat output_format(const Arguments& arguments) {
    OutputFormat format = parse_output_format(arguments.text("outfmt").value_or("6"));
    format.header = arguments.has("header");
    format.no_hit_rows = arguments.has("no-hit-rows");
    if ((format.header || format.no_hit_rows) && !has_columns(format.kind))
        throw Error(Fault::usage, "--header and --no-hit-rows are for --outfmt 6, 7 and 10");
    return format;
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

Hardware hardware(const Arguments& arguments) {
    Hardware chosen{.threads = thread_count(arguments), .memory = arguments.size("memory").value_or(0)};
    if (arguments.text("device") == "cpu") chosen.device = Device::cpu;
    if (arguments.text("device") == "gpu") chosen.device = Device::gpu;
    chosen.gpu.devices = gpu_numbers(arguments);
    chosen.gpu.memory = arguments.size("gpu-memory").value_or(0);
    if (arguments.text("gpu-arithmetic") == "dpx") chosen.gpu.arithmetic = GpuArithmetic::dpx;
    if (arguments.text("gpu-arithmetic") == "half") chosen.gpu.arithmetic = GpuArithmetic::half;
    if (arguments.has("fast")) {
        if (chosen.device == Device::gpu)
            throw Error(Fault::usage, "--fast runs on the CPU, so it cannot be used with --device gpu");
        chosen.seeds = {
            .word_size =
                arguments.integer("word-size", kMinWordSize, kMaxWordSize).value_or(SeedOptions{}.word_size)};
    } else if (arguments.has("word-size")) {
        throw Error(Fault::usage, "--word-size needs --fast; the full scan uses no words");
    }
    return chosen;
}

std::vector<std::string> doubts(const Arguments& arguments) {
    constexpr auto kFormats = std::to_array<std::pair<std::string_view, std::string_view>>({{".html", "html"},
                                                                                            {".xml", "5"},
                                                                                            {".csv", "10"},
                                                                                            {".json", "15"},
                                                                                            {".sam", "sam"},
                                                                                            {".bam", "bam"}});
    constexpr auto kCompressed = std::to_array<std::string_view>({".gz", ".bz2", ".xz", ".zst"});
    std::vector<std::string> found;
    const std::string output = arguments.text("output").value_or("");
    for (const auto& [ending, format] : kFormats)
        if (output.ends_with(ending) && !arguments.has("outfmt"))
            found.push_back(fmt::format("{}: a name does not choose the format; did you mean --outfmt {}?",
                                        output, format));
    for (const std::string_view ending : kCompressed)
        if (output.ends_with(ending))
            found.push_back(output + ": is not compressed; pipe stdout to a compressor for that");
    for (const char* const filter : {"min-identity", "min-query-cover", "min-subject-cover"})
        if (const double value = arguments.number(filter, 0, 100).value_or(0); value > 0 && value <= 1)
            found.push_back(fmt::format("--{} is in per cent; did you mean {:g}?", filter, 100 * value));
    return found;
}

SearchMode search_mode(Alphabet queries, Alphabet subjects, bool translate_both) {
    const bool both_dna = queries == Alphabet::dna && subjects == Alphabet::dna;
    if (translate_both && !both_dna)
        throw Error(Fault::usage, "--translate is for DNA against DNA; other DNA is translated without it");
    if (both_dna) return translate_both ? SearchMode::tblastx : SearchMode::blastn;
    if (queries == Alphabet::dna) return SearchMode::blastx;
    return subjects == Alphabet::dna ? SearchMode::tblastn : SearchMode::blastp;
}

// An empty file of queries, such as a pipeline's last shard, has the type that suits the options.
Alphabet type_of_no_queries(const SearchSettings& settings, Alphabet subjects) {
    if (!settings.scoring.matrix || settings.translate_both || subjects == Alphabet::protein) return subjects;
    try {
        std::ignore = make_scoring(Alphabet::protein, settings.scoring);
        return Alphabet::protein;
    } catch (const Error&) {
        return subjects;
    }
}

}  // namespace

unsigned thread_count(const Arguments& arguments) {
    const auto threads = arguments.integer("threads", 1, kMaxThreads);
    return threads ? *threads : usable_cores();
}

Strands strands_of(const Arguments& arguments) {
    if (arguments.text("strand") == "plus") return Strands::plus;
    return arguments.text("strand") == "minus" ? Strands::minus : Strands::both;
}

SearchSettings common_settings(const Arguments& arguments) {
    SearchSettings settings;
    settings.query_type = alphabet_named(arguments.text("query-type"));
    settings.database_type = alphabet_named(arguments.text("db-type"));
    settings.translate_both = arguments.has("translate");
    settings.scoring = scoring_choice(arguments);
    settings.hardware = hardware(arguments);
    settings.output = arguments.text("output").value_or("-");
    settings.format = output_format(arguments);
    settings.evalue_given = arguments.has("evalue");
    settings.doubts = doubts(arguments);

    SearchOptions& options = settings.options;
    options.min_score = arguments.integer("min-score", 0).value_or(0);
    if (arguments.has("min-score")) options.evalue = std::numeric_limits<double>::infinity();
    options.evalue = arguments.number("evalue", 0).value_or(options.evalue);
    options.max_hsps = arguments.count("max-hsps").value_or(0);
    options.strands = strands_of(arguments);
    options.query_code = arguments.integer("query-gencode").value_or(1);
    options.subject_code = arguments.integer("db-gencode").value_or(1);
    return settings;
}

SearchSettings search_settings(const Arguments& arguments) {
    SearchSettings settings = common_settings(arguments);
    settings.queries = arguments.required("query");
    settings.database = arguments.required("db");
    settings.table_on_terminal =
        !arguments.has("outfmt") && !settings.format.header && !settings.format.no_hit_rows;
    settings.stats = arguments.text("stats");
    settings.has_closing_line = true;
    settings.resume = arguments.has("resume");

    SearchOptions& options = settings.options;
    options.top = arguments.count("top").value_or(options.top);
    options.filters = {.identity = arguments.number("min-identity", 0, 100).value_or(0),
                       .query_cover = arguments.number("min-query-cover", 0, 100).value_or(0),
                       .subject_cover = arguments.number("min-subject-cover", 0, 100).value_or(0)};
    options.composition = static_cast<CompositionMode>(arguments.integer("comp-stats").value_or(1));
    const std::string mask = arguments.text("mask").value_or("auto");
    options.masks.lowercase = mask == "lowercase";
    settings.mask_by_mode = mask == "auto";
    return settings;
}

SearchOptions search_options(const SearchSettings& settings, std::optional<Alphabet> queries,
                             Alphabet subjects) {
    SearchOptions options = settings.options;
    const Alphabet query_type = queries ? *queries : type_of_no_queries(settings, subjects);
    options.mode = search_mode(query_type, subjects, settings.translate_both);
    const bool aligns_dna = options.mode == SearchMode::blastn;
    if (settings.hardware.seeds && !aligns_dna)
        throw Error(Fault::usage, "--fast is for DNA against DNA, untranslated");
    if (options.strands != Strands::both && queries == Alphabet::protein)
        throw Error(Fault::usage, "--strand chooses a strand of DNA queries, but these are proteins");
    for (const int code : {options.query_code, options.subject_code})
        if (code != 1) GeneticCode{code};  // Refuses an unknown number, used or not.

    options.scoring = make_scoring(aligns_dna ? Alphabet::dna : Alphabet::protein, settings.scoring);
    if (aligns_dna || !find_statistics(options.scoring)) options.composition = CompositionMode::none;

    if (settings.mask_by_mode) {
        if (aligns_dna) options.masks.dust = DustOptions{};
        if (!aligns_dna && options.mode != SearchMode::blastp) options.masks.seg = SegOptions{};
    }
    return options;
}

}  // namespace strandline
