#include "report/classes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "report/numbers.hpp"
#include "report/text.hpp"

namespace strandline {
namespace {

// A letter for each main rank. Any other has that of the nearest above it, and counts the steps from there.
struct RankCode {
    char letter = 'R';
    unsigned steps = 0;

    [[nodiscard]] RankCode of_child(const Taxon& child) const {
        constexpr auto kLetters = std::to_array<std::pair<std::string_view, char>>({{"kingdom", 'K'},
                                                                                    {"phylum", 'P'},
                                                                                    {"class", 'C'},
                                                                                    {"order", 'O'},
                                                                                    {"family", 'F'},
                                                                                    {"genus", 'G'},
                                                                                    {"species", 'S'}});
        if (!child.superkingdom.empty() && child.parent->superkingdom.empty()) return {'D', 0};
        for (const auto& [rank, own] : kLetters)
            if (child.rank == rank) return {own, 0};
        return {letter, steps + 1};
    }

    [[nodiscard]] std::string text() const { return letter + (steps == 0 ? "" : std::to_string(steps)); }
};

class KrakenWriter {
public:
    KrakenWriter(const std::unordered_map<const Taxon*, std::uint64_t>& direct, std::uint64_t queries)
        : queries_(queries) {
        for (const auto& [lowest, count] : direct) {
            clades_[lowest].direct = count;
            for (const Taxon* taxon = lowest; taxon != nullptr; taxon = taxon->parent)
                if (std::exchange(clades_[taxon].all, clades_[taxon].all + count) == 0)
                    clades_[taxon->parent].children.push_back(taxon);
        }
    }

    std::string text(std::uint64_t unclassified) {
        add_line({unclassified, unclassified}, "U", kNoTaxon, "unclassified");
        add_children(nullptr, {});
        return std::move(out_);
    }

private:
    struct Clade {
        std::uint64_t all = 0, direct = 0;
        std::vector<const Taxon*> children = {};
    };

    // The roots are the children of null.
    void add_children(const Taxon* parent, RankCode parents_code) {
        std::vector<const Taxon*>& children = clades_[parent].children;
        std::ranges::sort(children, {},
                          [&](const Taxon* one) { return std::pair(~clades_.at(one).all, one->id); });
        for (const Taxon* child : children) {
            const RankCode code = parent == nullptr ? RankCode{} : parents_code.of_child(*child);
            add_line(clades_.at(child), code.text(), child->id,
                     std::string(2 * child->depth, ' ') + printable(name_or_number(*child)));
            add_children(child, code);
        }
    }

    void add_line(const Clade& clade, std::string_view code, TaxonId id, std::string_view name) {
        out_ += fmt::format("{:6.2f}\t{}\t{}\t{}\t{}\t{}\n",
                            100.0 * clade.all / std::max<std::uint64_t>(queries_, 1), clade.all, clade.direct,
                            code, id, name);
    }

    std::uint64_t queries_;
    std::unordered_map<const Taxon*, Clade> clades_;
    std::string out_;
};

}  // namespace

void append_class_row(std::string& out, std::string_view id, const Classification& verdict) {
    out += id;
    if (const Taxon* taxon = verdict.taxon)
        fmt::format_to(std::back_inserter(out), "\t{}\t{}\t{}\t{}\t", taxon->id,
                       taxon->rank.empty() ? "NA" : printable(taxon->rank), printable(name_or_number(*taxon)),
                       printable(lineage_of(*taxon)));
    else
        out += "\t0\tno rank\tunclassified\t\t";
    if (verdict.subjects > 0)
        append_fixed(out, verdict.best_identity, 3);
    else
        out += "NA";
    out += '\t';
    append_integer(out, verdict.subjects);
    out += '\n';
}

std::uint64_t ClassTally::classified() const {
    std::uint64_t sum = 0;
    for (const auto& [taxon, count] : direct_) sum += count;
    return sum;
}

std::string ClassTally::kraken_report() const {
    return KrakenWriter(direct_, queries_).text(queries_ - classified());
}

}  // namespace strandline
