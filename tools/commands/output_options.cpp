#include "commands/output_options.hpp"

#include <fmt/format.h>

#include <array>

#include "commands/search_options.hpp"

namespace strandline {
namespace {

OutputFormat output_format(const Arguments& arguments) {
    OutputFormat format = parse_output_format(arguments.text("outfmt").value_or("6"));
    format.header = arguments.has("header");
    format.no_hit_rows = arguments.has("no-hit-rows");
    if ((format.header || format.no_hit_rows) && !has_columns(format.kind))
        throw Error(Fault::usage, "--header and --no-hit-rows are for --outfmt 6, 7 and 10");
    format.thinning = {.max_identity = arguments.number("max-pair-identity", 0, 100),
                       .max_rows = arguments.count("max-rows", 1)};
    if (format.thinning.thins() && !is_multiple_alignment(format.kind))
        throw Error(Fault::usage, "--max-pair-identity and --max-rows are for --outfmt a3m, sto and afa");
    return format;
}

std::vector<std::string> doubts(const Arguments& arguments) {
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
    constexpr auto kCompressed = std::to_array<std::string_view>({".gz", ".bz2", ".xz", ".zst"});
    std::vector<std::string> found;
    const std::string output = arguments.text("output").value_or("");
    for (const auto& [ending, format] : kFormats)
        if (output.ends_with(ending) && !arguments.has("outfmt"))
            found.push_back(output + ": a name does not choose the format; " +
                            (arguments.command().name == kClassify
                                 ? "the rows are separated by tabs"
                                 : fmt::format("did you mean --outfmt {}?", format)));
    for (const std::string_view ending : kCompressed)
        if (output.ends_with(ending))
            found.push_back(output + ": is not compressed; pipe stdout to a compressor for that");
    return found;
}

}  // namespace

void read_output_options(const Arguments& arguments, SearchJob& job) {
    job.output = arguments.text("output").value_or(job.output);
    job.format = output_format(arguments);
    job.doubts = doubts(arguments);
}

}  // namespace strandline
