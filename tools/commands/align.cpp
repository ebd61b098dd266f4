// strandline align: a search of one file in another, with defaults for reading the alignments.
#include <algorithm>
#include <filesystem>
#include <utility>

#include "commands/commands.hpp"
#include "commands/search.hpp"

namespace strandline {
namespace {

// The limit for a query's best alignment, which is worth showing even if chance could have made it.
constexpr double kBestAlignmentEvalue = 10;

bool consists_of(const std::string& text, std::string_view letters) {
    return !text.empty() && text.find_first_not_of(letters) == std::string::npos;
}

// Ambiguity codes are letters of proteins too, so they may be one in ten at most.
bool spells_dna(const std::string& text) {
    constexpr std::string_view kPlain = "ACGTUNacgtun";
    const std::size_t plain =
        std::ranges::count_if(text, [&](char c) { return kPlain.find(c) != kPlain.npos; });
    return consists_of(text, "ACGTUNRYSWKMBDHVacgtunryswkmbdhv") && 10 * plain >= 9 * text.size();
}

// The sequence that an operand spells, unless it names a file. Lower case would make a protein of any
// mistyped file name.
std::optional<SequenceInput> typed_sequence(const std::string& text, std::optional<Alphabet> type,
                                            const std::string& name) {
    const bool is_dna = spells_dna(text);
    std::error_code ignored;
    if ((!is_dna && !consists_of(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ*")) ||
        std::filesystem::exists(text, ignored))
        return std::nullopt;
    const Alphabet alphabet = type.value_or(is_dna ? Alphabet::dna : Alphabet::protein);
    for (const char letter : text)
        if (letter_codes(alphabet)[static_cast<unsigned char>(letter)] == kNotALetter)
            throw Error(Fault::input, "sequence " + name + " holds '" + letter +
                                          "', which is not a letter of " + std::string(name_of(alphabet)));
    auto next = [sequence = Sequence{name, encode(text, alphabet)}](Sequence& out) mutable {
        out = std::exchange(sequence, {});
        return !out.letters.empty();
    };
    return SequenceInput{alphabet, std::move(next), name};
}

void keep_best_and_significant(QueryResult& result, double evalue) {
    bool is_best = true;
    for (Hit& hit : result.hits) {
        const auto first = hit.hsps.begin() + (std::exchange(is_best, false) ? 1 : 0);
        const auto is_chance = [&](const Hsp& hsp) { return hsp.evalue > evalue; };
        hit.hsps.erase(std::remove_if(first, hit.hsps.end(), is_chance), hit.hsps.end());
    }
    std::erase_if(result.hits, [](const Hit& hit) { return hit.hsps.empty(); });
}

SearchTotals search_for_best_too(Searcher& searcher, const SearchOptions& options,
                                 const SearchStreams& streams) {
    SearchOptions lenient = options;
    lenient.evalue = kBestAlignmentEvalue;
    const auto filter = [&](QueryResult& result) { keep_best_and_significant(result, options.evalue); };
    return run_engine(searcher, lenient, edited(streams, filter));
}

}  // namespace

void align_command(const Arguments& arguments, Session& session) {
    SearchSettings settings = common_settings(arguments);
    settings.queries = arguments.operands()[0];
    settings.database = arguments.operands()[1];
    settings.is_subject_file = true;
    settings.options.top = 0;
    settings.hardware.device = Device::cpu;
    if (!arguments.has("outfmt") && !settings.format.header && !settings.format.no_hit_rows)
        settings.format = {.kind = FormatKind::alignments};

    SearchSteps steps;
    if (!arguments.has("evalue") && !arguments.has("min-score")) steps.search = search_for_best_too;
    steps.open_queries = [](const SearchSettings& given, Console& console) {
        auto typed = typed_sequence(given.queries, given.query_type, "A");
        return typed ? std::move(*typed) : open_named_queries(given, console);
    };
    steps.open_subjects = [](const SearchSettings& given, ThreadPool& pool, Console& console) {
        auto typed = typed_sequence(given.database, given.database_type, "B");
        return typed ? pack(*typed, 0, pool, console, nullptr)
                     : open_source(locate(given.database, given.database_type), 0, pool, console);
    };
    run_search(settings, session, steps);
}

}  // namespace strandline
