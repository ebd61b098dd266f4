#include "hmmer/jackhmmer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "hmmer/flags.hpp"
#include "hmmer/outputs.hpp"
#include "hmmer/packed_twin.hpp"
#include "job/progress.hpp"
#include "job/run.hpp"
#include "program/text.hpp"
#include "support/environment.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

std::optional<double> positive(const Arguments& arguments, std::string_view flag) {
    const std::optional<double> value = arguments.number(flag, 0);
    if (value && (*value <= 0 || std::isinf(*value))) arguments.reject(flag, "a number above 0");
    return value;
}

HmmerLimits limits_of(const Arguments& arguments) {
    const HmmerLimits usual;
    return {.reported = positive(arguments, "E").value_or(usual.reported),
            .included = positive(arguments, "incE").value_or(usual.included),
            .reported_domain = positive(arguments, "domE").value_or(usual.reported_domain),
            .included_domain = positive(arguments, "incdomE").value_or(usual.included_domain),
            .domain_z = positive(arguments, "domZ")};
}

MainReportStyle style_of(const Arguments& arguments) {
    constexpr int kUsualWidth = 120, kLeastWidth = 60;
    arguments.forbid_together("textw", "notextw");
    MainReportStyle style{.has_alignments = !arguments.has("noali")};
    if (!arguments.has("notextw"))
        style.width = arguments.integer("textw", kLeastWidth).value_or(kUsualWidth);
    return style;
}

// Pipelines ask for eight threads whatever the machine has.
Hardware hardware_from(const Arguments& arguments) {
    Hardware hardware{.device = DeviceChoice::by_size};
    if (arguments.text("device") == "cpu") hardware.device = DeviceChoice::cpu;
    if (arguments.text("device") == "gpu") hardware.device = DeviceChoice::gpu;
    hardware.gpu.memory = arguments.size("gpu-memory").value_or(0);
    const auto threads = arguments.has("cpu") ? arguments.count("cpu")
                                              : parse_number<std::uint64_t>(environment("HMMER_NCPU"));
    if (threads) hardware.threads = std::clamp<std::uint64_t>(*threads, 1, usable_cores());
    return hardware;
}

SearchJob job_of(const Arguments& arguments, const HmmerLimits& limits) {
    constexpr std::uint64_t kUsualRounds = 5;
    SearchJob job;
    job.queries = arguments.operands().front();
    job.databases = {arguments.operands().back()};
    if (job.queries == "-" && job.databases.front() == "-")
        throw Error(Fault::usage, "the queries and the subjects cannot both come from stdin");
    job.database_type = Alphabet::protein;
    job.hardware = hardware_from(arguments);

    SearchRequest& request = job.request;
    request.top = arguments.count("seq_limit", 1).value_or(0);
    request.evalue = limits.laxest_evalue();
    request.rounds.most =
        std::min<std::uint64_t>(arguments.count("N", 1).value_or(kUsualRounds), kMostRounds);
    request.rounds.inclusion = std::min(limits.included, limits.reported);
    request.scoring.matrix = arguments.text("mx");
    if (arguments.has("nonull2")) request.composition = CompositionMode::none;
    return job;
}

// Four searches start together under AlphaFold 3, and each would take what it finds free. One round reads
// each letter once, so it needs only buffers. Further rounds gain from letters that stay.
std::uint64_t gpu_share(const SubjectTotals& subjects, unsigned rounds) {
    constexpr std::uint64_t kBuffers = 1 << 30, kShares = 5;
    if (rounds == 1) return kBuffers;
    // The buffers grow with the memory, and take up to half of what is added.
    std::uint64_t bytes = kBuffers + 2 * packed_bytes(subjects.letters, Alphabet::protein);
    if (bytes > kBuffers + kBuffers / 2)  // A small job is spared the start of the driver.
        for (const GpuInfo& gpu : find_gpus().gpus)
            if (gpu.problem.empty()) bytes = std::min(bytes, std::max(kBuffers, gpu.memory / kShares));
    return bytes;
}

// The packed twin of a FASTA file, if it has one.
std::string name_to_open(const std::string& name, Console& console) {
    constexpr std::uintmax_t kBytesWorthPacking = 50 << 20;
    if (locate_database(name, Alphabet::protein).kind != Source::Kind::sequence_file) return name;
    if (const std::optional<std::string> twin = find_packed_twin(name, console.warnings())) return *twin;
    if (is_file(name) && std::filesystem::file_size(name) >= kBytesWorthPacking)
        console.advise(fmt::format(
            "{0} is packed anew for each search; 'strandline makedb {0} -o {0}.sdb' saves that time", name));
    return name;
}

// A profile of the query alone is scored by a sum over alignments, as HMMER scores its first round.
SequenceInput open_as_profiles(const SearchJob& job, const Observer& observer) {
    // Only BLAST's roles take a peptide that could be DNA for a protein.
    Source source = locate(job.queries, Alphabet::protein);
    source.role = Source::Role::blast_queries;
    SequenceInput input = read_source(source, observer.warn);
    input.title = source.name();
    input.has_profiles = true;
    input.next = [next = std::move(input.next)](Sequence& query) {
        if (!next(query)) return false;
        query.family = {.relatives = {{0, query.letters}}};
        return true;
    };
    return never_empty(std::move(input));
}

void run_jackhmmer(const Arguments& arguments, Session& session) {
    check_jackhmmer_flags(arguments);
    HmmerLimits limits = limits_of(arguments);
    const std::optional<double> z = positive(arguments, "Z");
    const MainReportStyle style = style_of(arguments);
    SearchJob job = job_of(arguments, limits);
    std::vector<Source> inputs = job.inputs();
    job.databases = {name_to_open(job.databases.front(), session.console)};
    inputs.push_back({.path = job.databases.front()});
    check_hmmer_outputs(arguments, inputs);

    // The queries come first, so that a mistake in them does not wait for a database to be packed.
    const Observer observer = observer_for(session.console);
    SequenceInput queries = open_as_profiles(job, observer);
    const std::shared_ptr<const Database> database = open_named_subjects(job, observer);
    const SubjectTotals subjects = SubjectSet(*database).totals();
    const double count = std::max<std::uint64_t>(subjects.count, 1);
    limits.z = z.value_or(count);
    if (z) job.request.database_letters = std::llround(std::clamp(*z / count * subjects.letters, 1.0, 1e18));
    if (job.hardware.gpu.memory == 0 && job.hardware.device != DeviceChoice::cpu)
        job.hardware.gpu.memory = gpu_share(subjects, job.request.rounds.most);
    const auto searcher = std::make_shared<Searcher>(database, job.hardware);
    session.leftovers.push_back(searcher);
    Search search(*searcher, std::move(queries), job.request, observer);

    HmmerOutputs outputs(arguments, search,
                         {.database_name = job.databases.front(), .command_line = join(session.words, " ")},
                         style);
    search.run([&](std::vector<QueryResult> results) {
        const auto no_progress = session.console.clear_progress();
        for (QueryResult& result : results) outputs.write(std::move(result), limits);
    });
    session.console.clear_progress().unlock();
    outputs.commit();
}

}  // namespace

Command jackhmmer_command() {
    return {
        .name = "jackhmmer",
        .summary = "Iterated protein search, as AlphaFold and OpenFold call it",
        .synopsis = "[FLAGS] QUERIES DB",
        .description =
            "This is Strandline " STRANDLINE_VERSION
            ", in place of the program of HMMER 3.3.2. DB is a FASTA "
            "file or a database. If DB.sdb, made by 'strandline makedb', is beside the file and current, it "
            "is searched instead. The manual page 'AlphaFold and jackhmmer' says how the scores differ.",
        .min_operands = 2,
        .max_operands = 2,
        .groups = jackhmmer_flags(),
        .examples = {{"One round, for structure prediction",
                      "jackhmmer -N 1 -E 0.0001 --incE 0.0001 -A hits.sto -o /dev/null query.fa db.fasta"}},
        .dialect = Dialect::hmmer,
        .run = run_jackhmmer};
}

}  // namespace strandline
