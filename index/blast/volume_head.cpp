#include "index/blast/volume_head.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "index/blast/file_names.hpp"
#include "index/blast/volume_file.hpp"
#include "support/big_endian.hpp"
#include "support/error.hpp"

namespace strandline::blast {

VolumeHead read_volume_head(const std::string& prefix, Alphabet alphabet) {
    const VolumeFile file(blast_file(prefix, alphabet, "in"));
    std::uint64_t offset = 0;
    const auto take = [&](std::uint64_t bytes) {
        return file.read(std::exchange(offset, offset + bytes), bytes);
    };
    const auto take_number = [&] { return big_endian(take(4)); };
    const auto take_text = [&] {
        const std::string padded = take(take_number());
        return padded.substr(0, padded.find('\0'));
    };

    VolumeHead head{prefix, alphabet, take_number()};
    if (head.version != 4 && head.version != 5)
        throw Error(Fault::database, file.path() + ": not the index of a BLAST database of version 4 or 5");
    if (take_number() != (alphabet == Alphabet::protein ? 1 : 0))
        throw_damaged(file.path(), fmt::format("it is not marked as {}", name_of(alphabet)));
    if (head.version == 5) take_number();  // Of the volume.
    head.title = take_text();
    if (head.version == 5) head.accession_file = take_text();
    head.date = take_text();
    head.sequence_count = take_number();
    std::memcpy(&head.letter_count, take(8).data(), 8);  // The one number that is little-endian.
    head.longest = take_number();
    head.tables_offset = offset;

    if (head.place_of(alphabet == Alphabet::protein ? 2 : 3, 0) != file.size())
        throw_damaged(file.path(), "its size does not fit its number of sequences; is the file truncated?");
    if (head.longest > head.letter_count ||
        head.letter_count > std::uint64_t{head.longest} * head.sequence_count)
        throw_damaged(file.path(), "its numbers of sequences and letters do not agree");
    return head;
}

}  // namespace strandline::blast
