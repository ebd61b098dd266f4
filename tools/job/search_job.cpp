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

std::string_view option_of(SeedLevel level) {
    constexpr auto kOptions = std::to_array<std::string_view>({"fast", "faster", "fastest"});
    return kOptions.at(static_cast<std::size_t>(level));
}

Strands strands_of(const Arguments& arguments) {
    if (arguments.text("strand") == "plus") return Strands::plus;
    return arguments.text("strand") == "minus" ? Strands::minus : Strands::both;
}

}  // namespace strandline
