#include "index/taxon_sections.hpp"

#include "taxonomy/links.hpp"

namespace strandline {
namespace {

using format::PlacedLink;
using format::Section;

constexpr const char* kSenseless = "the taxa of its sequences make no sense";

std::shared_ptr<const StoredTaxonomy> open_taxonomy(const ContainerReader& file) {
    if (file.size(Section::taxonomy) == 0) return nullptr;
    const auto read = [&file](std::uint64_t offset, std::size_t bytes, void* out) {
        file.look_up(Section::taxonomy, offset, bytes, out);
    };
    return std::make_shared<StoredTaxonomy>(read, file.size(Section::taxonomy), file.name());
}

}  // namespace

TaxonSections::TaxonSections(const ContainerReader& file, std::uint64_t subject_count)
    : file_(file),
      single_(file, Section::taxa),
      several_(file, Section::taxon_lists),
      stored_(open_taxonomy(file)),
      taxonomy_(stored_ ? Taxonomy::Sources{stored_} : Taxonomy::Sources{}) {
    if (has_taxa() && single_.size() != subject_count) file.damaged("its sections do not agree in size");
}

TaxonId TaxonSections::checked(TaxonId taxon) const {
    if (taxon > kMaxTaxon) file_.damaged(kSenseless);
    return taxon;
}

void TaxonSections::append(const PlacedLink& stored, TaxonLinks& links) const {
    const TaxonLink link = stored.link();
    const std::uint32_t next_header = links.empty() ? 0 : links.back().header + 1;
    if (link.header != next_header && (links.empty() || link.header != links.back().header))
        file_.damaged(kSenseless);
    links.push_back({link.header, checked(link.taxon)});
}

TaxonLinks TaxonSections::links_at(std::uint64_t position) const {
    const TaxonId taxon = has_taxa() ? single_[position] : kNoTaxon;
    if (taxon == kNoTaxon) return {};
    if (taxon != format::kSeveralTaxa) return {{0, checked(taxon)}};
    TaxonLinks links;
    for (std::uint64_t i = several_.partition_point([&](PlacedLink one) { return one.position < position; });
         i < several_.size() && several_[i].position == position; ++i)
        append(several_[i], links);
    if (links.empty()) file_.damaged(kSenseless);
    return links;
}

void TaxonSections::for_each_list(const std::function<void(std::uint64_t, const TaxonLinks&)>& visit) const {
    TaxonLinks links;
    std::uint64_t position = 0;
    several_.for_each([&](const PlacedLink& stored) {
        if (stored.position < position || stored.position >= single_.size()) file_.damaged(kSenseless);
        if (stored.position != position && !links.empty()) {
            visit(position, links);
            links.clear();
        }
        position = stored.position;
        append(stored, links);
    });
    if (!links.empty()) visit(position, links);
}

void TaxonSections::for_each_taxon(const TaxonVisitor& visit) const {
    std::uint64_t position = 0;
    single_.for_each([&](TaxonId taxon) {
        if (taxon != format::kSeveralTaxa) visit(position, checked(taxon));
        ++position;
    });
    for_each_list([&](std::uint64_t of_list, const TaxonLinks& links) {
        for_each_counted(links, [&](TaxonLink link) { visit(of_list, link.taxon); });
    });
}

void TaxonSections::verify() const {
    std::uint64_t lists = 0;
    single_.for_each([&](TaxonId taxon) {
        if (taxon == format::kSeveralTaxa)
            ++lists;
        else if (taxon > kMaxTaxon)
            file_.damaged(kSenseless);
    });
    for_each_list([&](std::uint64_t position, const TaxonLinks&) {
        if (single_[position] != format::kSeveralTaxa) file_.damaged(kSenseless);
        --lists;
    });
    if (lists != 0) file_.damaged(kSenseless);
    if (stored_) stored_->verify();
}

}  // namespace strandline
