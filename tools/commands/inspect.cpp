// strandline info, get and devices: the commands that only look.
#include <fmt/format.h>

#include <algorithm>

#include "api/databases.hpp"
#include "api/excerpt.hpp"
#include "api/overwriting.hpp"
#include "commands/commands.hpp"
#include "commands/search_options.hpp"
#include "job/progress.hpp"
#include "program/text.hpp"
#include "report/text.hpp"
#include "scan/subject_set.hpp"
#include "support/output_file.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {
namespace {

constexpr std::size_t kFastaLineLength = 60;

struct GetRequest {
    std::uint64_t subject = 0;
    std::optional<Positions> positions = std::nullopt;
};

void check_positions(const Database& database, const std::string& word, std::uint64_t subject,
                     Positions positions) {
    const std::uint64_t length = database.letters_of(subject).size();
    if (std::max(positions.from, positions.to) > length)
        throw Error(Fault::input,
                    fmt::format("{}: the sequence has only {}", word, counted(length, "letter")));
    if (positions.from > positions.to && database.alphabet() != Alphabet::dna)
        throw Error(Fault::input, word + ": FROM is above TO, but a protein has no minus strand");
}

// An ID may hold a colon, so the whole word is tried first.
void add_requests(const Database& database, const std::string& word, std::vector<GetRequest>& requests) {
    std::vector<std::uint64_t> subjects = database.find(word);
    std::optional<Positions> positions;
    const std::size_t colon = word.rfind(':');
    if (subjects.empty() && colon != std::string::npos) positions = parse_positions(word.substr(colon + 1));
    if (positions) subjects = database.find(word.substr(0, colon));
    if (subjects.empty() && !positions && colon != std::string::npos &&
        !database.find(word.substr(0, colon)).empty())
        throw Error(Fault::input, word + ": a part is FROM-TO or FROM-, and positions count from 1");
    if (subjects.empty())
        throw Error(Fault::input,
                    fmt::format("no sequence has the ID '{}'", positions ? word.substr(0, colon) : word));
    for (const std::uint64_t subject : subjects) {
        if (positions && word.ends_with('-'))
            positions->to = std::max(positions->from, database.letters_of(subject).size());
        if (positions) check_positions(database, word, subject, *positions);
        requests.push_back({subject, positions});
    }
}

void write_request(const Database& database, const GetRequest& request, OutputFile& out) {
    const std::uint64_t length = database.letters_of(request.subject).size();
    if (length == 0) return;
    const auto [from, to] = request.positions.value_or(Positions{1, length});
    const Interval part{static_cast<std::uint32_t>(std::min(from, to) - 1),
                        static_cast<std::uint32_t>(std::max(from, to))};
    Sequence sequence = excerpt(database, request.subject, part);
    if (request.positions)
        sequence.title.insert(id_of(sequence.title).size(), fmt::format(":{}-{}", from, to));
    write_fasta(sequence.title, text_of(sequence, database.alphabet(), from > to), kFastaLineLength,
                out.sink());
}

// Empty for a database without taxa.
std::string taxa_lines(const Database& database) {
    if (!database.has_taxa()) return {};
    const auto [has_names, has_tree, has_own_numbers] = database.taxonomy().traits();
    return fmt::format("taxa: {}, {} names, {} a tree\n", has_own_numbers ? "lineages" : "NCBI's numbers",
                       has_names ? "with" : "without", has_tree ? "with" : "without");
}

std::string info_text(const Database& database, std::uint64_t bytes, const std::string& format_version) {
    SubjectTotals totals;  // A BLAST database does not state its shortest sequence.
    SubjectSet(database).for_each_run([&](const LengthRun& run) { totals.add(run); });
    return fmt::format(
        "title: {}\ntype: {}\nsequences: {}\nletters: {}\nlongest: {}\nshortest: {}\nbytes: {}\n"
        "format version: {}\nfingerprint: {:016x}\n{}",
        printable(database.info().title), name_of(database.alphabet()), totals.count, totals.letters,
        totals.longest, totals.shortest, bytes, format_version, database.fingerprint(), taxa_lines(database));
}

std::string describe(const GpuInfo& gpu) {
    return fmt::format("GPU {}: {}, compute capability {}.{}, {}{}\n", gpu.index, gpu.name, gpu.major,
                       gpu.minor, readable_bytes(gpu.memory),
                       gpu.problem.empty() ? "" : "; not usable: " + gpu.problem);
}

}  // namespace

void info_command(const Arguments& arguments, Session&) {
    const Source source = locate_database(arguments.operands().front());
    const bool verifies = arguments.has("verify");
    ThreadPool pool(verifies ? all_threads(hardware_of(arguments)) : 1);
    if (source.kind == Source::Kind::blast) {
        const auto database = open_blast({&source, 1});
        const std::vector<blast::OpenVolume>& volumes = database->volumes();
        if (verifies) pool.for_each(volumes.size(), [&](std::size_t i) { volumes[i].volume->verify(); });
        return write_text(
            info_text(*database, database->file_bytes(),
                      fmt::format("BLAST {}", volumes.front().volume->head().version)) +
            (verifies ? "verified: every sequence and header is well formed; there are no checksums\n" : ""));
    }
    const auto database = open_strandline(source);
    if (verifies) database->verify(pool);
    write_text(info_text(*database, database->file_bytes(), std::to_string(database->format_version())) +
               (verifies ? "verified: every byte is intact\n" : ""));
}

void get_command(const Arguments& arguments, Session& session) {
    const std::vector<std::string>& words = arguments.operands();
    if (arguments.has("all") == (words.size() > 1)) throw Error(Fault::usage, "give either IDs or --all");
    const Source source = locate_database(words.front());
    const std::string output = arguments.text("output").value_or("-");
    refuse_overwriting(output, {source});
    const auto database = open_sources({source}, {.threads = 1}, observer_for(session.console));

    std::vector<GetRequest> requests;
    for (const std::string& word : std::span(words).subspan(1)) add_requests(*database, word, requests);
    OutputFile out(output);
    for (const GetRequest& request : requests) write_request(*database, request, out);
    if (arguments.has("all")) {
        const SubjectSet subjects(*database);
        for (std::uint64_t position = 0; const auto subject = subjects.next_in_input(position);)
            write_request(*database, {*subject}, out);
    }
    out.commit();
}

void devices_command(const Arguments&, Session&) {
    std::string text =
        fmt::format("CPU: {}, {}\n", counted(usable_cores(), "usable core"), cpu_instruction_set());
    const GpuInventory inventory = find_gpus();
    std::vector<std::string> usable;
    for (const GpuInfo& gpu : inventory.gpus) {
        text += describe(gpu);
        if (gpu.problem.empty()) usable.push_back(std::to_string(gpu.index));
    }
    if (inventory.gpus.empty()) text += fmt::format("GPU: none; {}\n", inventory.problem);
    text += fmt::format("A search will use {}.\n", usable.empty() ? "the CPU" : "GPU " + join(usable, ", "));
    write_text(text);
}

}  // namespace strandline
