#include "taxonomy/lineage_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sequence/sequence.hpp"
#include "support/ascii.hpp"
#include "taxonomy/lineage_text.hpp"

namespace strandline {
namespace {

bool has_semicolon(std::string_view text) { return text.find(';') != std::string_view::npos; }

class LineageReader {
public:
    LineageReader(LineageTree& tree, const TaxonRowSink& row) : tree_(tree), row_(row) {}

    [[nodiscard]] bool has_rows() const { return !taxon_of_.empty(); }
    [[nodiscard]] bool has_several_levels() const { return has_several_levels_; }

    void read(std::string_view line) {
        if (line.starts_with('>')) return read_title(line.substr(1));
        if (is_fasta_ || line.starts_with('#')) return;
        const char separator = split_fields(line, fields_);
        if (std::ranges::all_of(fields_, &std::string_view::empty) || read_header(line)) return;
        if (is_silva_map_) return read_silva_row(line);
        if (fields_.front().empty()) throw input::BadInput("the row has no ID: " + input::quote(line));
        const bool is_prose = !has_rows() && separator == ' ' && !has_semicolon(line);
        if (fields_.size() == 1 || is_prose) return;
        // A lineage has blanks and semicolons of its own.
        const std::size_t start = fields_[1].data() - line.data();
        const bool runs_on =
            (separator == ' ' || separator == ';') && line[start - 1] != '"' && prefixes_.empty();
        add(fields_.front(), runs_on ? line.substr(start) : lineage_in_fields());
    }

private:
    // A header may name the column of the lineage, or a column for each rank. R's may lack the ID's.
    bool read_header(std::string_view line) {
        if (fields_.front() == "primaryAccession") return is_silva_map_ = true;
        if (const auto column = column_named(fields_, {"gtdbtaxonomy", "lineage", "taxonomy", "taxon"})) {
            lineage_column_ = *column;
            return true;
        }
        if (has_rows() || !column_named(fields_, {"phylum", "family", "genus"}))
            return line.starts_with("Feature ID");
        prefixes_.assign(prefix_of_rank(fields_.front()).empty() ? 0 : 1, "");
        for (const std::string_view field : fields_) prefixes_.push_back(prefix_of_rank(field));
        return true;
    }

    // Without a header it is the first field with several levels, or else each field but numbers is a level.
    std::string lineage_in_fields() const {
        if (lineage_column_ > 0)
            return std::string(lineage_column_ < fields_.size() ? fields_[lineage_column_] : "");
        const auto whole = std::find_if(fields_.begin() + 1, fields_.end(), has_semicolon);
        if (prefixes_.empty() && whole != fields_.end()) return std::string(*whole);
        if (prefixes_.empty() && fields_.size() == 2) return std::string(fields_[1]);
        std::string lineage;
        for (std::size_t i = 1; i < fields_.size(); ++i) {
            const std::string_view prefix = i < prefixes_.size() ? prefixes_[i] : std::string_view();
            if (prefixes_.empty() ? parse_number<double>(fields_[i]).has_value() : prefix.empty()) continue;
            lineage.append(fields_[i].find("__") == std::string_view::npos ? prefix : "")
                .append(fields_[i]) += ';';
        }
        return lineage;
    }

    // GTDB's go on with "[location=1..1500]" and the like. UNITE's are one word, which ends in the lineage.
    void read_title(std::string_view title) {
        is_fasta_ = true;
        title = trimmed(title);
        const std::string_view id = id_of(title), rest = title.substr(id.size());
        if (const std::size_t bar = id.find("|k__"); bar != std::string_view::npos)
            return add(id, title.substr(bar + 1));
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

    // Many rows have one lineage, so each is taken apart once.
    void add(std::string_view id, std::string_view lineage) {
        if (ascii::is_number(lineage))
            throw input::BadInput(fmt::format(
                "{} is a number, not a lineage; a table of numbers is a --taxon-map", input::quote(lineage)));
        const auto [known, is_new] = taxon_of_.try_emplace(std::string(lineage), kNoTaxon);
        TaxonId& lowest = known->second;
        for (TaxonRecord& taxon : is_new ? taxa_of_lineage(lineage) : std::vector<TaxonRecord>()) {
            has_several_levels_ = has_several_levels_ || lowest != kNoTaxon;
            taxon.parent = lowest == kNoTaxon ? kRootTaxon : lowest;
            lowest = tree_.add(std::move(taxon));
        }
        row_(id, lowest);
    }

    LineageTree& tree_;
    const TaxonRowSink& row_;
    std::vector<std::string_view> fields_;
    std::unordered_map<std::string, TaxonId> taxon_of_;
    std::size_t lineage_column_ = 0;     // 0 unless a header names it.
    std::vector<std::string> prefixes_;  // For each column, if a header names ranks.
    bool is_fasta_ = false, is_silva_map_ = false, has_several_levels_ = false;
};

}  // namespace

void read_lineage_table(input::TextFile& file, LineageTree& tree, const TaxonRowSink& row,
                        const MessageSink& warn) {
    LineageReader reader(tree, row);
    for_each_filled_line(file, [&](std::string_view line) { reader.read(line); });
    if (!reader.has_rows()) throw Error(Fault::input, file.name() + ": has no line of an ID and a lineage");
    if (!reader.has_several_levels() && warn)
        warn(file.name() + ": no row has an ID and then several names separated by ';'; are these lineages?");
}

}  // namespace strandline
