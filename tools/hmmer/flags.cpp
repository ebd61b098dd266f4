#include "hmmer/flags.hpp"

#include <fmt/format.h>

#include <array>

#include "support/error.hpp"

namespace strandline {
namespace {

constexpr auto kSupported = std::to_array<Option>({
    {"h", "", "Print this help."},
    {"N", "N", "Most rounds. Default: 5."},
    {"o", "FILE", "Gets the report that otherwise goes to stdout."},
    {"A", "FILE", "Gets the query and the included domains as a Stockholm alignment."},
    {"tblout", "FILE", "Gets a table with a row for each reported sequence."},
    {"noali", "", "Leave the alignments out of the report."},
    {"textw", "N", "Width of the report. Default: 120."},
    {"notextw", "", "Cut no description and wrap no alignment."},
    {"E", "E", "Highest E-value of a reported sequence. Default: 10."},
    {"domE", "E", "Highest conditional E-value of a reported domain. Default: 10."},
    {"incE", "E", "Highest E-value of a sequence in -A and in the next profile. Default: 0.001."},
    {"incdomE", "E", "Highest conditional E-value of a domain in -A. Default: 0.001."},
    {"Z", "N", "Sequences that E-values are for. Default: those of the database."},
    {"domZ", "N", "Sequences that conditional E-values are for. Default: those reported."},
    {"seq_limit", "N", "Most sequences to report, as in AlphaFold 3's build of HMMER. Default: all."},
    {"mx", "NAME", "One of Strandline's matrices, with its usual gap costs. Default: BLOSUM62."},
    {"nonull2", "", "Do not correct scores for biased composition."},
    {"cpu", "N", "CPU threads; 0 means 1. Default: HMMER_NCPU, or else all the cores."},
});

constexpr auto kOwn = std::to_array<Option>({
    {"device", "auto|cpu|gpu",
     "auto leaves a small job to the CPU, and one that finds no room on a GPU. Default: auto."},
    {"gpu-memory", "SIZE",
     "Memory of each GPU, beside CUDA's own. Default: 1G; for several rounds, up to a fifth of the GPU."},
});

constexpr std::string_view kNoFilters = "No heuristic filter comes before the scores.";
constexpr std::string_view kOwnModel = "Profiles are built by Strandline's own rules.";
constexpr std::string_view kNoCalibration = "E-values need no simulation.";
constexpr std::string_view kDetected = "The format is detected.";

constexpr auto kAccepted = std::to_array<Option>({
    {"F1", "P", kNoFilters},
    {"F2", "P", kNoFilters},
    {"F3", "P", kNoFilters},
    {"max", "", kNoFilters},
    {"nobias", "", kNoFilters},
    {"acc", "", "Sequences are named by their first word."},
    {"fragthresh", "X", kOwnModel},
    {"wpb", "", kOwnModel},
    {"wgsc", "", kOwnModel},
    {"wblosum", "", kOwnModel},
    {"wid", "X", kOwnModel},
    {"eent", "", kOwnModel},
    {"eentexp", "", kOwnModel},
    {"eclust", "", kOwnModel},
    {"ere", "X", kOwnModel},
    {"esigma", "X", kOwnModel},
    {"eid", "X", kOwnModel},
    {"EmL", "N", kNoCalibration},
    {"EmN", "N", kNoCalibration},
    {"EvL", "N", kNoCalibration},
    {"EvN", "N", kNoCalibration},
    {"EfL", "N", kNoCalibration},
    {"EfN", "N", kNoCalibration},
    {"Eft", "X", kNoCalibration},
    {"seed", "N", "Nothing is random."},
    {"qformat", "NAME", kDetected},
    {"tformat", "NAME", kDetected},
});

constexpr std::string_view kOtherBits = "Bit scores are not on HMMER's scale; give a limit on E-values.";
constexpr std::string_view kFixedGaps = "Gaps cost what is usual for the matrix.";
constexpr std::string_view kAlwaysWeighted =
    "Profiles always have weights and pseudocounts of Strandline's choice.";

constexpr auto kRefused = std::to_array<Option>({
    {"T", "BITS", kOtherBits},
    {"domT", "BITS", kOtherBits},
    {"incT", "BITS", kOtherBits},
    {"incdomT", "BITS", kOtherBits},
    {"domtblout", "FILE", "Domains have no envelopes or posterior probabilities; -A has their ranges."},
    {"chkhmm", "PREFIX", "No HMM is built; hmmbuild makes one from the file of -A."},
    {"chkali", "PREFIX", "Only the last round's alignment is written, by -A."},
    {"popen", "P", kFixedGaps},
    {"pextend", "P", kFixedGaps},
    {"mxfile", "FILE", "Profiles need a built-in matrix, which --mx chooses."},
    {"wnone", "", kAlwaysWeighted},
    {"enone", "", kAlwaysWeighted},
    {"eset", "X", kAlwaysWeighted},
    {"pnone", "", kAlwaysWeighted},
    {"plaplace", "", kAlwaysWeighted},
});

}  // namespace

std::vector<OptionGroup> jackhmmer_flags() {
    return {{"Supported", {kSupported.begin(), kSupported.end()}},
            {"Strandline's own", {kOwn.begin(), kOwn.end()}},
            {"Accepted, without effect", {kAccepted.begin(), kAccepted.end()}},
            {"Refused", {kRefused.begin(), kRefused.end()}}};
}

void check_jackhmmer_flags(const Arguments& arguments) {
    for (const Option& option : kRefused)
        if (arguments.has(option.name))
            throw Error(Fault::usage, fmt::format("{} is not supported by Strandline. {}",
                                                  arguments.command().spell(option.name), option.help));
}

}  // namespace strandline
