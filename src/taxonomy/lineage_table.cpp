#include "taxonomy/lineage_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sequence/sequence.hpp"
#include "support/ascii.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

using Fields = std::vector<std::string_view>;

constexpr auto kUsualRanks =
    std::to_array<std::string_view>({"domain", "phylum", "class", "order", "family", "genus", "species"});

std::string_view rank_of_prefix(std::string_view prefix) {
    constexpr auto kRanks =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"d", "domain"},
                                                                      {"sk", "superkingdom"},
                                                                      {"k", "kingdom"},
                                                                      {"p", "phylum"},
                                                                      {"c", "class"},
                                                                      {"o", "order"},
                                                                      {"f", "family"},
                                                                      {"g", "genus"},
                                                                      {"s", "species"},
                                                                      {"t", "strain"}});
    for (const auto& [letters, rank] : kRanks)
        if (equal_but_for_case(prefix, letters)) return rank;
    return {};
}

struct Level {
    std::string_view written, name, rank = {};
};

// "g__Bacillus" states its rank. SILVA's "D_5__Bacillus" only counts the levels.
Level level_of(std::string_view written) {
    const std::size_t end = written.find("__");
    if (end == std::string_view::npos) return {written, written};
    const std::string_view prefix = written.substr(0, end), rank = rank_of_prefix(prefix);
    const bool is_counted = prefix.starts_with("D_") && ascii::is_number(prefix.substr(2));
    if (rank.empty() && !is_counted && !prefix.empty()) return {written, written};
    return {written, trimmed(written.substr(end + 2)), rank};
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view one) { return equal_but_for_case(word, one); });
}

// Only the lineages of bacteria and archaea have the same levels everywhere.
TaxonId add_lineage(std::string_view lineage, LineageTree& tree) {
    const std::vector<std::string> parts = split(lineage, ";");
    std::vector<Level> levels;
    for (const std::string& part : parts)
        if (!trimmed(part).empty()) levels.push_back(level_of(trimmed(part)));
    if (!levels.empty() && is_among(levels.front().name, {"root"})) levels.erase(levels.begin());
    if (levels.empty() || is_among(levels.front().name, {"unassigned", "unclassified", "unknown", "NA"}))
        return kNoTaxon;
    if (levels.size() > kDeepestTaxon)
        throw input::BadInput(fmt::format("the lineage has more than {} levels", kDeepestTaxon));
    const bool is_prokaryote = is_among(levels.front().name, {"Bacteria", "Archaea"});
    const bool has_domain = is_prokaryote || is_among(levels.front().name, {"Eukaryota", "Viruses"});
    const std::size_t ranked = is_prokaryote && levels.size() <= kUsualRanks.size() ? levels.size()
                               : has_domain                                         ? 1
                                                                                    : 0;
    TaxonId taxon = kRootTaxon;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const auto [written, name, rank] = levels[i];
        if (name.empty() || name == "NA") continue;
        TaxonRecord record{kNoTaxon, taxon,
                           std::string(!rank.empty() ? rank
                                       : i < ranked  ? kUsualRanks[i]
                                                     : kNoRank),
                           std::string(name)};
        if (i == 0 && has_domain) record.superkingdom = name;
        if (written != name) record.synonyms.emplace_back(written);
        taxon = tree.add(std::move(record));
    }
    return taxon == kRootTaxon ? kNoTaxon : taxon;
}

// Many rows have one lineage, so each is taken apart once.
class LineageReader {
public:
    LineageReader(LineageTree& tree, const TaxonRowSink& row) : tree_(tree), row_(row) {}

    [[nodiscard]] bool has_rows() const { return !taxon_of_.empty(); }

    void read(std::string_view line) {
        if (line.starts_with('>')) return read_title(line.substr(1));
        if (is_fasta_ || line.starts_with('#')) return;
        const char separator = split_fields(line, fields_);
        if (std::ranges::all_of(fields_, &std::string_view::empty) || is_header(line)) return;
        if (is_silva_map_) return read_silva_row(line);
        if (fields_.front().empty()) throw input::BadInput("the row has no ID: " + input::quote(line));
        const bool is_prose = !has_rows() && separator == ' ' && line.find(';') == std::string_view::npos;
        if (fields_.size() == 1 || is_prose) return;
        // A lineage has blanks and semicolons of its own.
        const std::size_t start = fields_[1].data() - line.data();
        const bool runs_on = (separator == ' ' || separator == ';') && line[start - 1] != '"';
        add(fields_.front(), runs_on ? line.substr(start) : fields_[1]);
    }

private:
    bool is_header(std::string_view line) {
        if (fields_.front() == "primaryAccession") return is_silva_map_ = true;
        return line.starts_with("Feature ID") ||
               (fields_.size() > 1 && is_among(fields_[1], {"taxon", "taxonomy", "lineage"}));
    }

    // GTDB's go on with "[location=1..1500]" and the like.
    void read_title(std::string_view title) {
        is_fasta_ = true;
        title = trimmed(title);
        const std::string_view id = id_of(title), rest = title.substr(id.size());
        const std::size_t sign = rest.find('=');
        add(id, rest.substr(0, sign == std::string_view::npos ? sign : rest.rfind(" [", sign)));
    }

    // SILVA's taxmap gives an ID in three parts.
    void read_silva_row(std::string_view line) {
        if (fields_.size() < 4)
            throw input::BadInput("expected an accession, a start, a stop and a path, not " +
                                  input::quote(line));
        add(fmt::format("{}.{}.{}", fields_[0], fields_[1], fields_[2]), fields_[3]);
    }

    void add(std::string_view id, std::string_view lineage) {
        if (ascii::is_number(lineage))
            throw input::BadInput(
                fmt::format("{} is a number, not a lineage; a table of numbers is a "
                            "--taxon-map",
                            input::quote(lineage)));
        const auto [known, is_new] = taxon_of_.try_emplace(std::string(lineage));
        if (is_new) known->second = add_lineage(lineage, tree_);
        row_(id, known->second);
    }

    LineageTree& tree_;
    const TaxonRowSink& row_;
    Fields fields_;
    std::unordered_map<std::string, TaxonId> taxon_of_;
    bool is_fasta_ = false, is_silva_map_ = false;
};

}  // namespace

void read_lineage_table(input::TextFile& file, LineageTree& tree, const TaxonRowSink& row) {
    LineageReader reader(tree, row);
    for_each_filled_line(file, [&](std::string_view line) { reader.read(line); });
    if (!reader.has_rows()) throw Error(Fault::input, file.name() + ": has no line of an ID and a lineage");
}

}  // namespace strandline
