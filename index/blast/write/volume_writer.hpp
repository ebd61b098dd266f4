// Writes one volume: its index file (.pin, .nin), its header and sequence files, and its own indexes.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "index/blast/write/draft.hpp"
#include "index/blast/write/encode_letters.hpp"
#include "index/blast/write/options.hpp"
#include "index/blast/write/repeated_ids.hpp"
#include "index/blast/write/volume_indexes.hpp"

namespace strandline::blast::writing {

// A sequence on its way into a volume.
struct Entry {
    std::uint32_t ordinal = 0;  // In the whole database.
    Headers headers;
    std::string header_record;
    Letters letters;
    EncodedLetters letter_record;
};

class VolumeWriter {
public:
    VolumeWriter(const DatabaseOptions& options, const std::string& date, std::size_t volume, Draft& draft);

    [[nodiscard]] std::uint32_t sequence_count() const { return sequence_count_; }
    // An empty volume always has.
    [[nodiscard]] bool has_room_for(const Entry& entry) const;
    void add(const Entry& entry);
    void finish();  // Throws Fault::input if IDs are repeated.

private:
    [[nodiscard]] bool is_protein() const { return options_.alphabet == Alphabet::protein; }

    const DatabaseOptions& options_;
    std::size_t volume_;
    Draft& draft_;
    std::string head_;  // Of the index file, up to the totals.
    OutputFile &headers_, &sequences_;
    Spool header_starts_, sequence_starts_, ambiguity_starts_;
    std::uint64_t header_bytes_ = 0, sequence_bytes_ = 0, letter_count_ = 0;
    std::uint32_t sequence_count_ = 0, longest_ = 0;
    RepeatedIds repeated_ids_;
    std::optional<VolumeIndexes> indexes_;
};

}  // namespace strandline::blast::writing
