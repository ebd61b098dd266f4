// strandline info and devices: the commands that only look.
#include <fmt/format.h>

#include "api/databases.hpp"
#include "commands/commands.hpp"
#include "options/search_options.hpp"
#include "program/text.hpp"
#include "report/text.hpp"
#include "scan/subject_set.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {
namespace {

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
