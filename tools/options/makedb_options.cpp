#include "options/makedb_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/overwriting.hpp"
#include "options/search_options.hpp"
#include "program/text.hpp"
#include "support/stopwatch.hpp"

namespace strandline {

void pack_as_told(const Arguments& arguments, const Observer& observer,
                  std::optional<SequenceInput> sequences) {
    const Stopwatch clock;
    const std::string output = arguments.required("output");
    const Hardware hardware = hardware_of(arguments);
    std::vector<Source> sources;
    if (!sequences)
        for (const std::string& name : arguments.operands())
            sources.push_back(locate(name, alphabet_of(arguments, "type")));
    const TaxonInputs taxa{arguments.text("taxonomy"), arguments.all("taxon-map"), arguments.all("lineages")};
    std::vector<Source> inputs = taxa.files();
    const auto readers_of_stdin = std::ranges::count(inputs, "-", &Source::path);
    inputs.insert(inputs.end(), sources.begin(), sources.end());
    if (readers_of_stdin > 0 && std::ranges::count(inputs, "-", &Source::path) > 1)
        throw Error(Fault::usage, "a table of taxa and another input cannot both come from stdin");
    refuse_overwriting(output, inputs);

    SequenceInput input = never_empty(
        sequences ? std::move(*sequences) : read_sources(std::move(sources), observer.warn, taxa.kept()));
    input.title = arguments.text("title").value_or(input.title);
    const BuildTotals totals = make_database(input, output, hardware, observer, taxa);
    const std::string_view type = name_of(input.alphabet.value_or(Alphabet::protein));
    observer.note(fmt::format("packed {} ({}) into {} ({}) in {}",
                              counted(totals.sequences, fmt::format("{} sequence", type)),
                              counted(totals.letters, "letter"), output, readable_bytes(totals.file_bytes),
                              readable_time(clock.seconds())));
}

}  // namespace strandline
