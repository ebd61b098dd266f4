// Taxa by number, with a quick test of whether one is among them.
#pragma once
#include <bitset>
#include <memory>
#include <vector>

#include "sequence/taxon_link.hpp"

namespace strandline {

// NCBI's numbers are dense, but any may be large. So the bits come in pages, as they are needed.
class TaxonSet {
public:
    void add(TaxonId id) {
        if (id / kPageBits >= pages_.size()) pages_.resize(id / kPageBits + 1);
        std::unique_ptr<Page>& page = pages_[id / kPageBits];
        if (!page) page = std::make_unique<Page>();
        page->set(id % kPageBits);
    }

    [[nodiscard]] bool contains(TaxonId id) const {
        const std::size_t page = id / kPageBits;
        return page < pages_.size() && pages_[page] && pages_[page]->test(id % kPageBits);
    }

    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = 0;
        for (const std::unique_ptr<Page>& page : pages_) sum += sizeof page + (page ? sizeof(Page) : 0);
        return sum;
    }

private:
    static constexpr std::size_t kPageBits = 1 << 15;
    using Page = std::bitset<kPageBits>;

    std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace strandline
