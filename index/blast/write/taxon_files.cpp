#include "index/blast/write/taxon_files.hpp"

#include <algorithm>
#include <optional>

#include "index/blast/big_endian.hpp"
#include "index/blast/write/lmdb_writer.hpp"

namespace strandline::blast::writing {

using format::bytes_of;

void TaxonFiles::add(const Headers& headers, std::uint32_t ordinal) {
    taxa_.clear();
    for (const Header& header : headers) taxa_.push_back(header.taxon);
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
    LmdbWriter places(draft.add("tf"));
    places.begin_table("taxid2offset", LmdbWriter::Table::several_values);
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
            places.put(bytes_of(taxon), bytes_of(offset));
            write_number(member_counts_.at(taxon));
        }
        write_number(big_endian(member.substr(4)));
    });
    places.finish();
    ordinals.finish();
}

}  // namespace strandline::blast::writing
