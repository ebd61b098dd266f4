#include "index/blast/ids/accession_index.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstring>

namespace strandline::blast {

AccessionIndex::AccessionIndex(std::string path, BlockCache& cache)
    : file_(std::move(path), cache), accessions_(file_.table("acc2oid")) {
    const std::optional<LmdbTable> names = file_.table("volname"), sizes = file_.table("volinfo");
    if (!names || !sizes || names->entries != sizes->entries) file_.damaged("it does not list its volumes");
    for (std::uint32_t volume = 0; volume < names->entries; ++volume) {
        const auto bytes = std::bit_cast<std::array<char, 4>>(volume);
        const std::string_view key(bytes.data(), bytes.size());
        const std::vector<std::string> name = file_.values(*names, key), size = file_.values(*sizes, key);
        if (name.size() != 1 || size.size() != 1) file_.damaged("its list of volumes has a gap");
        const std::uint64_t first = sequence_count_;
        sequence_count_ += number_of(size.front());
        volumes_.emplace(name.front(), Range{first, sequence_count_});
    }
}

std::optional<Range> AccessionIndex::ordinals_of(const std::string& volume,
                                                 std::uint32_t sequence_count) const {
    const auto known = volumes_.find(volume);
    if (known == volumes_.end()) return std::nullopt;
    if (known->second.size() != sequence_count)
        file_.damaged(fmt::format("it indexes {} sequences of {}, which has {}; is it of an older database?",
                                  known->second.size(), volume, sequence_count));
    return known->second;
}

std::vector<std::uint32_t> AccessionIndex::find(std::string_view key) const {
    std::vector<std::uint32_t> ordinals;
    if (!accessions_) return ordinals;
    for (const std::string& value : file_.values(*accessions_, key))
        if (ordinals.emplace_back(number_of(value)) >= sequence_count_)
            file_.damaged("it names a sequence that the database does not have");
    return ordinals;
}

std::uint32_t AccessionIndex::number_of(std::string_view value) const {
    std::uint32_t number = 0;
    if (value.size() != sizeof number) file_.damaged("a value is not a number");
    std::memcpy(&number, value.data(), sizeof number);
    return number;
}

}  // namespace strandline::blast
