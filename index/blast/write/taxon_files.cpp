#include "index/blast/write/taxon_files.hpp"

#include <algorithm>
#include <optional>

#include "index/blast/write/lmdb_writer.hpp"
#include "support/big_endian.hpp"

namespace strandline::blast::writing {

using format::bytes_of;

void TaxonFiles::add(const Headers& headers, std::uint32_t ordinal) {
    taxa_.clear();
    for (const Header& header : headers) {
        if (header.taxon != kNoTaxon || header.further_taxa.empty()) taxa_.push_back(header.taxon);
        taxa_.insert(taxa_.end(), header.further_taxa.begin(), header.further_taxa.end());
    }
    std::ranges::sort(taxa_);
    taxa_.erase(std::unique(taxa_.begin(), taxa_.end()), taxa_.end());
    for (const std::uint32_t taxon : taxa_) {
        lists_.append(bytes_of(taxon));
        std::string member;
        append_big_endian(member, taxon);
        append_big_endian(member, ordinal);
        members_.add(member);
        ++member_counts_[taxon];
    }
    lists_.end_list();
}

// In .pto each taxon has the number of its sequences and their ordinals. The table in .ptf tells where.
void TaxonFiles::write(Draft& draft) {
    lists_.write(draft.add("ot"));
    std::vector<std::pair<std::string, std::uint64_t>> places;
    OutputFile& ordinals = draft.add("to");
    std::uint64_t offset = 0;
    const auto write_number = [&](std::uint32_t number) {
        ordinals.write(bytes_of(number));
        offset += sizeof number;
    };
    std::optional<std::uint32_t> last_taxon;
    members_.drain([&](std::string_view member) {
        if (const std::uint32_t taxon = big_endian(member); taxon != last_taxon) {
            last_taxon = taxon;
            places.emplace_back(bytes_of(taxon), offset);
            write_number(member_counts_.at(taxon));
        }
        write_number(big_endian(member.substr(4)));
    });
    ordinals.finish();
    std::ranges::sort(places);  // The keys are little-endian, but compared as bytes.
    LmdbWriter table(draft.add("tf"));
    table.begin_table("taxid2offset", LmdbWriter::Table::several_values);
    for (const auto& [key, place] : places) table.put(key, bytes_of(place));
    table.finish();
}

}  // namespace strandline::blast::writing
