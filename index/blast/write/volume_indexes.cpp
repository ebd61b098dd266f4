#include "index/blast/write/volume_indexes.hpp"

#include <algorithm>

#include "index/blast/ber.hpp"
#include "index/blast/write/encode_letters.hpp"
#include "support/big_endian.hpp"
#include "support/words.hpp"

namespace strandline::blast::writing {
namespace {

constexpr std::uint32_t kNoGi = 0xffff'ffff;

}  // namespace

VolumeIndexes::VolumeIndexes(const DatabaseOptions& options, const Draft& draft)
    : options_(options), names_(draft), hashes_(draft), gis_(draft), first_gis_(draft.scratch()) {}

// NCBI's limit, whatever -max_file_sz says. The other indexes are much smaller than the header file.
bool VolumeIndexes::has_room_for(const Headers& headers) const {
    constexpr std::uint64_t kMostBytesOfAnId = 1024;
    std::uint64_t bytes = names_.data_bytes() + kMostBytesOfAnId;
    for (const Header& header : headers) bytes += kMostBytesOfAnId * header.ids.size();
    return bytes < DatabaseOptions::kUsualFileBytes;
}

void VolumeIndexes::add(const Headers& headers, Letters letters) {
    std::uint64_t first_gi = kNoGi;
    for (const Header& header : headers) {
        for (const TypedId& id : header.ids) {
            if (id.kind == IdKind::gi) {
                const std::uint64_t gi = parse_number<std::uint64_t>(id.main).value_or(0);
                gis_.add(gi, count_);
                if (first_gi >= kNoGi) first_gi = gi;
            } else if (options_.version == 4) {
                add_names(id);
            }
        }
    }
    std::string bytes;
    append_big_endian<std::uint32_t>(bytes, std::min<std::uint64_t>(first_gi, kNoGi));
    first_gis_.write(bytes);
    if (options_.hash_index) hashes_.add(std::to_string(hash_of_letters(letters, options_.alphabet)), count_);
    ++count_;
}

void VolumeIndexes::add_names(const TypedId& id) {
    const auto add_key = [&](std::string_view key) {
        if (!key.empty()) names_.add(key, count_);
    };
    const IdLayout layout = layout_of(id.kind);
    if (layout == IdLayout::accession) {
        add_key(id.main);
        add_key(id.name);
        if (!id.version.empty()) add_key(id.main + '.' + id.version);
        return;
    }
    add_key(tagged_text(id));
    if (layout == IdLayout::local && !is_stored_as_number(id.main)) add_key(id.main);
    if (layout == IdLayout::general && !is_stored_as_number(id.name) && id.main != ber::kOrdinalDatabase)
        add_key(id.name);
    if (layout == IdLayout::pdb) {
        add_key(id.main);
        for (const char separator : {'|', ' '})
            add_key(id.main + separator + (id.name.empty() ? " " : id.name));
    }
}

void VolumeIndexes::write(Draft& draft, std::size_t volume) {
    names_.write(draft, volume, 's');
    hashes_.write(draft, volume, 'h');
    gis_.write(draft, volume);

    const std::uint32_t version = 1, gi_bytes = 4, unused = 0;
    std::string head;
    for (const std::uint32_t number : {version, unused, gi_bytes, count_, unused, unused, unused, unused})
        append_big_endian(head, number);
    OutputFile& file = draft.add("og", volume);
    file.write(head);
    first_gis_.finish();
    first_gis_.copy_to(file.sink());
    file.finish();
}

}  // namespace strandline::blast::writing
