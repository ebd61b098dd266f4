// A search as the user asks for it, before any file is opened.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "gpu/gpu_scanner.hpp"
#include "program/arguments.hpp"
#include "report/reporter.hpp"
#include "scan/seeds/seed_scanner.hpp"
#include "scoring/schemes.hpp"
#include "search/options.hpp"

namespace strandline {

inline constexpr int kMaxThreads = 4096;

enum class Device {
    automatic,
    by_size,  // As automatic, but the CPU takes a job that would be over before a GPU has started.
    cpu,
    gpu,
};

struct Hardware {
    Device device = Device::automatic;
    GpuOptions gpu = {};
    std::optional<SeedOptions> seeds = std::nullopt;  // In place of the full scan, on the CPU.
    unsigned threads = 1;
    std::uint64_t memory = 0;  // Bytes for the whole process; 0 means no limit.
};

struct SearchSettings {
    std::string queries, database;  // "-" is stdin.
    std::optional<Alphabet> query_type, database_type;
    bool translate_both = false;

    // Its mode and scoring are set by search_options, which also drops what does not apply to the mode.
    SearchOptions options;
    ScoringChoice scoring;
    bool evalue_given = false;
    bool mask_by_mode = false;  // DUST for DNA, SEG for translated searches.

    Hardware hardware;

    std::string output = "-";
    OutputFormat format;
    bool table_on_terminal = false;
    bool is_subject_file = false, parse_query_ids = false;  // As in ReportContext.
    std::optional<std::string> stats;
    bool has_closing_line = false;
    bool resume = false;
    std::vector<std::string> doubts;  // Warnings of options that are legal, but probably not what was meant.
};

// From the options of `search`, or from those that `align` shares with it. Leaves the inputs' names empty.
[[nodiscard]] SearchSettings common_settings(const Arguments& arguments);
[[nodiscard]] SearchSettings search_settings(const Arguments& arguments);

// What the engine is to do, once the types are known. Throws Fault::usage if a setting does not suit them.
// Queries have no type if there are none.
[[nodiscard]] SearchOptions search_options(const SearchSettings& settings, std::optional<Alphabet> queries,
                                           Alphabet subjects);

[[nodiscard]] unsigned thread_count(const Arguments& arguments);

// From the option "strand", which BLAST's programs have too.
[[nodiscard]] Strands strands_of(const Arguments& arguments);

}  // namespace strandline
