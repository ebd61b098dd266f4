#include "job/search_job.hpp"

#include <array>

namespace strandline {

std::vector<std::string> SearchJob::input_names() const {
    std::vector<std::string> names = databases;
    names.insert(names.begin(), queries);
    if (id_file) names.push_back(*id_file);
    if (excluded_id_file) names.push_back(*excluded_id_file);
    return names;
}

std::vector<Source> SearchJob::inputs() const {
    std::vector<Source> sources = {{.path = queries}};
    for (const std::string& name : databases) sources.push_back(locate(name, database_type));
    for (const std::optional<std::string>& path : {request.scoring.matrix, id_file, excluded_id_file})
        if (path) sources.push_back({.path = *path});
    return sources;
}

std::vector<ReportFile> SearchJob::reports() const {
    std::vector<ReportFile> all = further_reports;
    all.insert(all.begin(), {format, output});
    return all;
}

std::vector<SearchJob::Output> SearchJob::outputs() const {
    const char* const main = request.within ? "the rows" : "the hits";
    std::vector<Output> all;
    for (const ReportFile& report : reports())
        all.push_back({all.empty() ? main : "--also", report.path,
                       report.is_folder() ? file_ending(report.format.kind) : ""});
    if (stats) all.push_back({"--stats", *stats});
    if (class_report) all.push_back({"--report", *class_report});
    return all;
}

std::string_view option_of(SeedLevel level) {
    constexpr auto kOptions = std::to_array<std::string_view>({"fast", "faster", "fastest"});
    return kOptions.at(static_cast<std::size_t>(level));
}

Strands strands_of(const Arguments& arguments) {
    if (arguments.text("strand") == "plus") return Strands::plus;
    return arguments.text("strand") == "minus" ? Strands::minus : Strands::both;
}

}  // namespace strandline
