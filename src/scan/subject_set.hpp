// The subjects that a search looks at: all those of a catalog, or some.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scan/catalog.hpp"
#include "support/bitmap.hpp"

namespace strandline {

// A search treats a set as it would a database that holds only the set's subjects. Cheap to copy. The catalog
// must outlive it.
class SubjectSet {
public:
    // All that the catalog includes.
    explicit SubjectSet(const SubjectCatalog& catalog);

    // The listed subjects may come in any order, and more than once.
    [[nodiscard]] SubjectSet only(std::span<const std::uint64_t> listed) const;
    [[nodiscard]] SubjectSet without(std::span<const std::uint64_t> listed) const;
    // Those whose input positions have their bits set.
    [[nodiscard]] SubjectSet only_at(const Bitmap& positions) const;
    // One share of a divided search. Its subjects keep their positions.
    [[nodiscard]] SubjectSet within(Range subjects) const;

    [[nodiscard]] const SubjectCatalog& catalog() const { return *catalog_; }
    [[nodiscard]] const SubjectTotals& totals() const { return totals_; }
    [[nodiscard]] bool empty() const { return totals_.count == 0; }
    // Both are the totals, unless the catalog states another size.
    [[nodiscard]] SubjectCount reported_size() const;
    [[nodiscard]] SubjectCount size_for_statistics() const;
    [[nodiscard]] bool contains(std::uint64_t subject) const;
    // No member lies outside.
    [[nodiscard]] Range bounds() const { return bounds_; }

    // The first run of members from this subject on. Those without letters are passed over.
    [[nodiscard]] std::optional<LengthRun> next_run(std::uint64_t subject) const;
    template <class Visitor>
    void for_each_run(Visitor visit) const {
        for (auto run = next_run(0); run; run = next_run(run->subjects().end)) visit(*run);
    }

    // How many members come before this one in the input.
    [[nodiscard]] std::uint64_t position_of(std::uint64_t subject) const;
    // The first member from this input position on, which moves past it.
    [[nodiscard]] std::optional<std::uint64_t> next_in_input(std::uint64_t& position) const;
    [[nodiscard]] std::vector<std::uint64_t> in_input_order() const;

    // One bit for each subject of the catalog, whatever the bounds; empty if none was ever left out.
    [[nodiscard]] std::span<const std::uint64_t> bitmap() const;
    // True for copies of one set, and for equal shares of it.
    [[nodiscard]] bool is_copy_of(const SubjectSet& other) const {
        return catalog_ == other.catalog_ && members_ == other.members_ && bounds_ == other.bounds_;
    }

private:
    struct Members;
    [[nodiscard]] SubjectSet with(Members members) const;
    void count();

    const SubjectCatalog* catalog_;
    std::shared_ptr<const Members> members_;  // Null means all.
    Range bounds_;
    SubjectTotals totals_;
    StatedSize stated_;
};

}  // namespace strandline
