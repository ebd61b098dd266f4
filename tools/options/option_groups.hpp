// The options that several subcommands share.
#pragma once
#include <vector>

#include "program/command.hpp"

namespace strandline {

inline constexpr Option kHelp{"help", "", "Show this command's options and examples.", 'h'};
inline constexpr Option kQuiet{"quiet", "", "Print no progress and no notes. Warnings and errors remain."};
inline constexpr Option kThreads{"threads", "N",
                                 "CPU threads. Default: all the cores that the process may use."};
inline constexpr Option kOutput{"output", "FILE",
                                "Write here, not to stdout. The file appears only when it is whole.", 'o'};
inline constexpr Option kReportOutput{
    "output", "FILE",
    "Write here, not to stdout. The file appears only when it is whole. A name "
    "that ends in / is a folder, which gets a file for each query.",
    'o'};
inline constexpr Option kMemory{
    "memory", "SIZE",
    "Host memory to stay within, such as 512M or 2G; more data than that goes through "
    "the disk. Default: from what is free."};
inline constexpr Option kMinScore{
    "min-score", "S", "Lowest raw score to report. Without --evalue it lifts the limit on E-values."};
inline constexpr Option kMaxHsps{
    "max-hsps", "N",
    "Most alignments for each subject; 0, the default, means all. For a scoring without "
    "statistics and without --min-score, 0 means 1, and masks and filters judge only the "
    "first N of each strand."};
inline constexpr Option kHeader{"header", "", "Begin tabular output with a line of column names."};
inline constexpr Option kNoHitRows{"no-hit-rows", "", "Give a query without hits a row in tabular output."};

// Each takes the options that differ among the commands.
[[nodiscard]] OptionGroup file_options(const std::vector<Option>& outputs);
[[nodiscard]] OptionGroup hit_options(const Option& top, const Option& max_hsps);

[[nodiscard]] OptionGroup special_job_options();
[[nodiscard]] OptionGroup round_options();
[[nodiscard]] OptionGroup seed_options();
[[nodiscard]] OptionGroup checked_seed_options();  // With --check-recall.
[[nodiscard]] OptionGroup sequence_options();
[[nodiscard]] OptionGroup scoring_options();
[[nodiscard]] OptionGroup hardware_options();

}  // namespace strandline
