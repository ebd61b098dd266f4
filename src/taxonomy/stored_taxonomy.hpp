// Reads a taxonomy in its stored form, only as far as it is asked.
#pragma once
#include <memory>

#include "support/range.hpp"
#include "taxonomy/stored_form.hpp"
#include "taxonomy/taxon_source.hpp"

namespace strandline {

class StoredTaxonomy final : public TaxonSource {
public:
    using Reader = std::function<void(std::uint64_t offset, std::size_t bytes, void* out)>;

    // `name` is for messages.
    StoredTaxonomy(Reader read, std::uint64_t size, std::string name);
    [[nodiscard]] static std::shared_ptr<const StoredTaxonomy> in_memory(std::string stored_form);

    [[nodiscard]] TaxonomyTraits traits() const override;
    [[nodiscard]] std::uint64_t fingerprint() const override { return head_.fingerprint; }
    [[nodiscard]] std::optional<TaxonRecord> find(TaxonId id) const override;
    [[nodiscard]] std::vector<TaxonId> clade(TaxonId id) const override;
    [[nodiscard]] std::vector<TaxonId> named(std::string_view name) const override;
    void for_each(const std::function<void(const TaxonRecord&)>& visit) const override;
    [[nodiscard]] std::vector<MergedTaxon> merged() const override;

    // The number of the taxon that this one stands for; empty if it is unknown.
    [[nodiscard]] std::optional<TaxonId> current_number(TaxonId id) const;
    // Checks the order and range of every table.
    void verify() const;

private:
    using Node = stored_taxa::Node;
    using Key = stored_taxa::Key;

    // A table is the range of its bytes.
    template <class Record>
    [[nodiscard]] std::vector<Record> read(Range table, Range places) const;
    [[nodiscard]] Node node_at(std::uint64_t place) const;
    [[nodiscard]] std::vector<std::uint32_t> places_under(Range table, std::uint32_t key) const;
    void visit_records(Range places, const std::function<void(const TaxonRecord&)>& visit) const;
    [[noreturn]] void damaged(const std::string& cause) const;

    Reader read_;
    std::string name_;
    stored_taxa::Head head_{};
    Range nodes_, numbers_, names_, text_;
};

}  // namespace strandline
