#include "index/blast/taxa/taxon_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

namespace strandline::blast {
namespace {

constexpr std::uint64_t kWordBytes = 8;

}  // namespace

// Word 0 is the count, and word N the end of list N - 1.
TaxonLists::TaxonLists(const std::string& path, std::uint64_t count) : file_(path), count_(count) {
    if (word(0) != count)
        throw_damaged(
            path, fmt::format("it has the taxa of {} sequences, not {}; is it of an older database?", word(0),
                              count));
    if (count > 0) taxon_count_ = word(count);
    if (taxon_count_ != (file_.size() - kWordBytes * (count + 1)) / sizeof(TaxonId))
        throw_damaged(path, "its size does not fit its lists; is the file truncated?");
}

std::uint64_t TaxonLists::word(std::uint64_t number) const {
    std::uint64_t value = 0;
    std::memcpy(&value, file_.read(kWordBytes * number, kWordBytes).data(), kWordBytes);
    return value;
}

void TaxonLists::for_each(Range lists, const std::function<void(std::span<const TaxonId>)>& visit) const {
    std::vector<std::uint64_t> starts(lists.size() + 1);
    file_.read(kWordBytes * lists.begin, kWordBytes * starts.size(), starts.data());
    if (lists.begin == 0) starts.front() = 0;
    if (!std::ranges::is_sorted(starts) || starts.back() > taxon_count_)
        throw_damaged(file_.path(),
                      fmt::format("a list of taxa is out of place, from sequence {} on", lists.begin + 1));
    std::vector<TaxonId> taxa(starts.back() - starts.front());
    file_.read(kWordBytes * (count_ + 1) + sizeof(TaxonId) * starts.front(), sizeof(TaxonId) * taxa.size(),
               taxa.data());
    std::ranges::replace_if(
        taxa, [](TaxonId taxon) { return taxon > kMaxTaxon; }, kNoTaxon);  // Negative ones, as in headers.
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
        const std::span<const TaxonId> list =
            std::span(taxa).subspan(starts[i] - starts.front(), starts[i + 1] - starts[i]);
        visit(list.empty() ? std::span(&kNoTaxon, 1) : list);
    }
}

}  // namespace strandline::blast
