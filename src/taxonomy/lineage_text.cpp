#include "taxonomy/lineage_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sequence/input/text_stream.hpp"
#include "support/ascii.hpp"
#include "support/letter_case.hpp"
#include "taxonomy/lineage_tree.hpp"

namespace strandline {
namespace {

constexpr auto kRankOfPrefix =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"d", "domain"},
                                                                  {"sk", "superkingdom"},
                                                                  {"k", "kingdom"},
                                                                  {"p", "phylum"},
                                                                  {"c", "class"},
                                                                  {"o", "order"},
                                                                  {"f", "family"},
                                                                  {"g", "genus"},
                                                                  {"s", "species"},
                                                                  {"t", "strain"},
                                                                  {"sh", "species hypothesis"}});
constexpr auto kUsualRanks =
    std::to_array<std::string_view>({"domain", "phylum", "class", "order", "family", "genus", "species"});

struct Level {
    std::string_view written, name, rank = {};
};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view one) { return equal_but_for_case(word, one); });
}

std::string_view without_padding(std::string_view text) {
    constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
    for (;;) {
        text = trimmed(text, " \t\"");
        if (text.starts_with(kNoBreakSpace))
            text.remove_prefix(kNoBreakSpace.size());
        else if (text.ends_with(kNoBreakSpace))
            text.remove_suffix(kNoBreakSpace.size());
        else
            return text;
    }
}

// mothur writes "Firmicutes(100)".
std::string_view without_confidence(std::string_view text) {
    const std::size_t open = text.rfind('(');
    const bool has_one = open != std::string_view::npos && text.ends_with(')') &&
                         ascii::is_number(text.substr(open + 1, text.size() - open - 2));
    return has_one ? text.substr(0, open) : text;
}

// "g__Bacillus" states its rank. SILVA's "D_5__Bacillus" only counts the levels.
Level level_of(std::string_view text) {
    const std::string_view written = without_padding(without_confidence(without_padding(text)));
    const std::size_t end = written.find("__");
    if (end == std::string_view::npos) return {written, written};
    const std::string_view prefix = written.substr(0, end), name = without_padding(written.substr(end + 2));
    for (const auto& [letters, rank] : kRankOfPrefix)
        if (equal_but_for_case(prefix, letters)) return {written, name, rank};
    const bool is_counted =
        prefix.empty() || (prefix.starts_with("D_") && ascii::is_number(prefix.substr(2)));
    return {written, is_counted ? name : written};
}

// MetaPhlAn separates by bars, and RDP follows each name with its rank.
std::vector<Level> levels_of(std::string_view lineage) {
    constexpr std::string_view kRdpStart = "Lineage=Root;rootrank;";
    const std::size_t rdp = lineage.find(kRdpStart);
    if (rdp != std::string_view::npos) lineage.remove_prefix(rdp + kRdpStart.size());
    const bool has_bars =
        lineage.find(';') == std::string_view::npos && lineage.find("|p__") != std::string_view::npos;
    const auto next_part = [&] {
        const std::string_view part = lineage.substr(0, lineage.find(has_bars ? '|' : ';'));
        lineage.remove_prefix(std::min(lineage.size(), part.size() + 1));
        return part;
    };
    std::vector<Level> levels;
    while (!lineage.empty()) {
        if (levels.size() == kDeepestTaxon)
            throw input::BadInput(fmt::format("the lineage has more than {} levels", kDeepestTaxon));
        Level& level = levels.emplace_back(level_of(next_part()));
        if (rdp != std::string_view::npos) level.rank = without_padding(next_part());
        if (levels.size() == 1 && (level.written.empty() || is_among(level.name, {"root"}))) levels.clear();
    }
    while (!levels.empty() && levels.back().name.empty()) levels.pop_back();
    return levels;
}

// SILVA's titles end in one, such as "Zea mays", at whatever depth. RDP's "Bacillus a" is a genus.
bool looks_like_organism(std::string_view name) {
    const std::size_t blank = name.find(' ');
    return blank != std::string_view::npos && blank + 2 < name.size() && input::is_lower(name[blank + 1]);
}

// So many levels have the usual ranks. Only the lineages of bacteria and archaea have the same everywhere.
std::size_t levels_with_usual_ranks(const std::vector<Level>& levels) {
    if (is_among(levels.front().name, {"Eukaryota", "Viruses"})) return 1;
    if (!is_among(levels.front().name, {"Bacteria", "Archaea"})) return 0;
    if (levels.size() > kUsualRanks.size()) return 1;
    return levels.size() -
           (levels.size() < kUsualRanks.size() && looks_like_organism(levels.back().name) ? 1 : 0);
}

}  // namespace

std::vector<TaxonRecord> taxa_of_lineage(std::string_view lineage) {
    const std::vector<Level> levels = levels_of(lineage);
    std::vector<TaxonRecord> taxa;
    if (levels.empty() || is_among(levels.front().name, {"unassigned", "unclassified", "unknown"}))
        return taxa;
    const std::size_t usual = levels_with_usual_ranks(levels);
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const auto [written, name, rank] = levels[i];
        if (is_among(name, {"", "NA", "unidentified", "Ambiguous_taxa"})) continue;
        TaxonRecord& taxon = taxa.emplace_back();
        taxon.rank = !rank.empty() ? rank : i < usual ? kUsualRanks[i] : kNoRank;
        taxon.name = name;
        if (i == 0 && usual > 0) taxon.superkingdom = name;
        if (written != name) taxon.synonyms.emplace_back(written);
    }
    return taxa;
}

std::string prefix_of_rank(std::string_view rank) {
    for (const auto& [letters, its_rank] : kRankOfPrefix)
        if (equal_but_for_case(rank, its_rank)) return std::string(letters) + "__";
    return {};
}

}  // namespace strandline
