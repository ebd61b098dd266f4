#include "options/output_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "options/search_options.hpp"
#include "sequence/input/decompression.hpp"
#include "support/environment.hpp"

namespace strandline {
namespace {

// "FORMAT:FILE". A format holds no colon, except as its delimiter.
ReportFile further_report(const std::string& value) {
    constexpr std::string_view kColonAsDelimiter = "delim=:";
    std::size_t colon = value.find(':');
    if (std::string_view(value).substr(0, colon + 1).ends_with(kColonAsDelimiter))
        colon = value.find(':', colon + 1);
    if (colon == std::string::npos || colon == 0 || colon + 1 == value.size())
        throw Error(Fault::usage,
                    fmt::format("--also must be FORMAT:FILE, as in html:hits.html, not '{}'", value));
    ReportFile report{parse_output_format(value.substr(0, colon)), value.substr(colon + 1)};
    // A shell expands a tilde only at the start of a word.
    if (const std::string home = environment("HOME"); report.path.starts_with("~/") && !home.empty())
        report.path.replace(0, 1, home);
    return report;
}

// These options are for all the formats that can take them.
void set_table_options(const Arguments& arguments, const std::vector<OutputFormat*>& formats) {
    const bool header = arguments.has("header"), no_hit_rows = arguments.has("no-hit-rows");
    bool is_taken = false;
    for (OutputFormat* format : formats) {
        if (!has_columns(format->kind)) continue;
        format->header = header;
        format->no_hit_rows = no_hit_rows;
        is_taken = true;
    }
    if ((header || no_hit_rows) && !is_taken)
        throw Error(Fault::usage, "--header and --no-hit-rows are for --outfmt 6 (tsv), 7 and 10 (csv)");
}

void set_thinning(const Arguments& arguments, const std::vector<OutputFormat*>& formats,
                  SearchRequest& request) {
    const Thinning thinning{.max_identity = arguments.number("max-pair-identity", 0, 100),
                            .max_rows = arguments.count("max-rows", 1)};
    std::size_t thinned = 0;
    for (OutputFormat* format : formats) {
        if (!is_multiple_alignment(format->kind)) continue;
        format->thinning = thinning;
        ++thinned;
    }
    if (thinning.thins() && thinned == 0)
        throw Error(Fault::usage, "--max-pair-identity and --max-rows are for --outfmt a3m, sto and afa");
    if (!thinning.max_rows) return;
    // The default of --top would cut a deep alignment short. How many subjects a thinned one takes cannot be
    // foreseen. A shallow one must not cut the other formats short.
    const std::uint64_t least = thinned < formats.size() ? kDefaultTop : 0;
    request.top = thinning.max_identity ? 0 : std::max(least, *thinning.max_rows);
}

std::vector<std::string> doubts(const Arguments& arguments, const SearchJob& job) {
    constexpr auto kFormats = std::to_array<std::pair<std::string_view, std::string_view>>({{".html", "html"},
                                                                                            {".htm", "html"},
                                                                                            {".xml", "xml"},
                                                                                            {".csv", "csv"},
                                                                                            {".json", "json"},
                                                                                            {".sam", "sam"},
                                                                                            {".bam", "bam"},
                                                                                            {".paf", "paf"},
                                                                                            {".bed", "bed"},
                                                                                            {".gff", "gff"},
                                                                                            {".gff3", "gff"},
                                                                                            {".a3m", "a3m"},
                                                                                            {".sto", "sto"},
                                                                                            {".stk", "sto"},
                                                                                            {".afa", "afa"}});
    std::vector<std::string> found;
    const std::string& output = job.output;
    for (const auto& [ending, format] : kFormats)
        if (output.ends_with(ending) && !arguments.has("outfmt"))
            found.push_back(output + ": a name does not choose the format; " +
                            (arguments.command().name == kClassify
                                 ? "the rows are separated by tabs"
                                 : fmt::format("did you mean --outfmt {}?", format)));
    for (const ReportFile& report : job.reports())
        for (const std::string_view ending : input::kCompressedEndings)
            if (report.path.ends_with(ending))
                found.push_back(report.path + ": is not compressed; pipe stdout to a compressor for that");
    return found;
}

}  // namespace

void read_output_options(const Arguments& arguments, SearchJob& job) {
    job.output = arguments.text("output").value_or(job.output);
    job.format = parse_output_format(arguments.text("outfmt").value_or("tsv"));
    for (const std::string& value : arguments.all("also"))
        job.further_reports.push_back(further_report(value));
    std::vector<OutputFormat*> formats = {&job.format};
    for (ReportFile& report : job.further_reports) formats.push_back(&report.format);
    set_table_options(arguments, formats);
    set_thinning(arguments, formats, job.request);
    job.doubts = doubts(arguments, job);
}

}  // namespace strandline
