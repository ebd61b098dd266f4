#include "index/blast/taxa/taxonomy_files.hpp"

#include <array>
#include <filesystem>
#include <limits>

#include "index/blast/taxa/name_table.hpp"
#include "index/blast/taxa/parent_table.hpp"
#include "index/format.hpp"
#include "support/letter_case.hpp"
#include "support/paths.hpp"

namespace strandline::blast {
namespace {

// No file has ranks, synonyms or merged numbers. A taxon that only the names know is a root.
class NamesAndParents final : public TaxonSource {
public:
    explicit NamesAndParents(const TaxonomyFiles& files) {
        if (!files.name_index.empty()) names_.emplace(files.name_index, files.name_text);
        if (!files.tree.empty()) parents_.emplace(files.tree);
    }

    [[nodiscard]] TaxonomyTraits traits() const override {
        return {.has_names = names_.has_value(), .has_tree = parents_.has_value()};
    }

    [[nodiscard]] std::uint64_t fingerprint() const override {
        return format::hash(format::bytes_of(
            std::array{names_ ? names_->fingerprint() : 0, parents_ ? parents_->fingerprint() : 0}));
    }

    [[nodiscard]] std::optional<TaxonRecord> find(TaxonId id) const override {
        if (id == kNoTaxon) return std::nullopt;
        std::optional<TaxonRecord> record = names_ ? names_->find(id) : std::nullopt;
        if (const std::optional<TaxonId> parent = parents_ ? parents_->parent_of(id) : std::nullopt) {
            if (!record) record = TaxonRecord{id};
            record->parent = *parent;
        }
        return record;
    }

    [[nodiscard]] std::vector<TaxonId> clade(TaxonId id) const override {
        if (!find(id)) return {};
        return parents_ ? parents_->clade(id) : std::vector{id};
    }

    [[nodiscard]] std::vector<TaxonId> named(std::string_view name) const override {
        std::vector<TaxonId> taxa;
        if (names_ && !name.empty())
            names_->for_each([&](const TaxonRecord& record) {
                if (equal_but_for_case(record.name, name) || equal_but_for_case(record.common_name, name))
                    taxa.push_back(record.id);
            });
        return taxa;
    }

    // Both tables ascend, so they are merged.
    void for_each(const std::function<void(const TaxonRecord&)>& visit) const override {
        const auto rows = parents_ ? parents_->rows() : std::vector<ParentTable::Row>();
        auto row = rows.begin();
        const auto visit_nameless_before = [&](TaxonId id) {
            for (; row != rows.end() && row->id < id; ++row) visit({row->id, row->parent});
        };
        if (names_)
            names_->for_each([&](TaxonRecord& record) {
                visit_nameless_before(record.id);
                record.parent = row != rows.end() && row->id == record.id ? row++->parent : kNoTaxon;
                visit(record);
            });
        visit_nameless_before(std::numeric_limits<TaxonId>::max());
    }

private:
    std::optional<NameTable> names_;
    std::optional<ParentTable> parents_;
};

}  // namespace

TaxonomyFiles find_taxonomy_files(const std::vector<std::string>& folders) {
    TaxonomyFiles files;
    for (const std::string& name : folders) {
        const std::filesystem::path folder = name, index = folder / "taxdb.bti", text = folder / "taxdb.btd",
                                    tree = folder / "taxonomy4blast.sqlite3";
        if (files.name_index.empty() && is_file(index) && is_file(text)) files = {index, text, files.tree};
        if (files.tree.empty() && is_file(tree)) files.tree = tree;
    }
    return files;
}

Taxonomy::Sources open_taxonomy(const TaxonomyFiles& files) {
    if (files.name_index.empty() && files.tree.empty()) return {};
    return {std::make_shared<NamesAndParents>(files)};
}

}  // namespace strandline::blast
