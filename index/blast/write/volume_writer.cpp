#include "index/blast/write/volume_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "index/blast/file_names.hpp"
#include "support/big_endian.hpp"
#include "support/error.hpp"

namespace strandline::blast::writing {
namespace {

constexpr std::size_t kTotalsBytes = 16;  // The numbers of sequences and letters, and the greatest length.

void append_text(std::string& bytes, std::string_view text) {
    append_big_endian<std::uint32_t>(bytes, text.size());
    bytes += text;
}

std::string head_before_totals(const DatabaseOptions& options, std::string date, std::size_t volume) {
    std::string head;
    append_big_endian(head, options.version);
    append_big_endian<std::uint32_t>(head, options.alphabet == Alphabet::protein ? 1 : 0);
    if (options.version == 5) append_big_endian<std::uint32_t>(head, volume);
    append_text(head, options.title);
    if (options.version == 5)
        append_text(
            head,
            std::filesystem::path(blast_file(options.name, options.alphabet, "db")).filename().string());
    while ((head.size() + 4 + date.size()) % 8 != 0) date += '\0';  // This aligns the tables.
    append_text(head, date);
    return head;
}

void put_offset(Spool& table, std::uint32_t offset) {
    std::string bytes;
    append_big_endian(bytes, offset);
    table.write(bytes);
}

}  // namespace

VolumeWriter::VolumeWriter(const DatabaseOptions& options, const std::string& date, std::size_t volume,
                           Draft& draft)
    : options_(options),
      volume_(volume),
      draft_(draft),
      head_(head_before_totals(options, date, volume)),
      headers_(draft.add("hr", volume)),
      sequences_(draft.add("sq", volume)),
      header_starts_(draft.scratch()),
      sequence_starts_(draft.scratch()),
      ambiguity_starts_(draft.scratch()),
      sequence_bytes_(1),
      repeated_ids_(draft.scratch()) {
    sequences_.write(std::string(sequence_bytes_, '\0'));
    if (options.parse_ids || options.hash_index) indexes_.emplace(options, draft);
}

// The sums are NCBI's, so that volumes end where its own do.
bool VolumeWriter::has_room_for(const Entry& entry) const {
    if (sequence_count_ == 0) return true;
    const std::uint64_t tables = is_protein() ? 2 : 3;
    const std::uint64_t index_bytes = head_.size() + kTotalsBytes + 4 * tables * sequence_count_ + 12;
    const auto& [packed, ambiguities] = entry.letter_record;
    const std::uint64_t letter_bytes =
        is_protein() ? entry.letters.size() : packed.size() + ambiguities.size();
    return std::max({index_bytes, header_bytes_ + entry.header_record.size(),
                     sequence_bytes_ + letter_bytes}) < options_.file_bytes &&
           (!indexes_ || indexes_->has_room_for(entry.headers));
}

void VolumeWriter::add(const Entry& entry) {
    const auto& [packed, ambiguities] = entry.letter_record;
    put_offset(header_starts_, header_bytes_);
    put_offset(sequence_starts_, sequence_bytes_);
    if (!is_protein()) put_offset(ambiguity_starts_, sequence_bytes_ + packed.size());
    header_bytes_ += entry.header_record.size();
    sequence_bytes_ += packed.size() + ambiguities.size();
    if (std::max(header_bytes_, sequence_bytes_) > DatabaseOptions::kMostFileBytes)
        throw Error(Fault::input,
                    fmt::format("sequence {} does not fit in a BLAST database, whose files hold 4 GiB",
                                entry.ordinal + 1));
    headers_.write(entry.header_record);
    sequences_.write(packed);
    sequences_.write(ambiguities);

    ++sequence_count_;
    letter_count_ += entry.letters.size();
    longest_ = std::max<std::uint32_t>(longest_, entry.letters.size());
    if (options_.parse_ids) repeated_ids_.add(entry.headers, entry.ordinal);
    if (indexes_) indexes_->add(entry.headers, entry.letters);
}

void VolumeWriter::finish() {
    repeated_ids_.refuse_any();
    headers_.finish();
    sequences_.finish();
    if (indexes_) indexes_->write(draft_, volume_);

    append_big_endian(head_, sequence_count_);
    head_ += format::bytes_of(letter_count_);  // The one number that is little-endian.
    append_big_endian(head_, longest_);
    put_offset(header_starts_, header_bytes_);
    put_offset(sequence_starts_, sequence_bytes_);
    if (!is_protein()) put_offset(ambiguity_starts_, sequence_bytes_);
    OutputFile& index = draft_.add("in", volume_);
    index.write(head_);
    for (Spool* table : {&header_starts_, &sequence_starts_, &ambiguity_starts_}) {
        table->finish();
        table->copy_to(index.sink());
    }
    index.finish();
}

}  // namespace strandline::blast::writing
