// The indexes that each volume has of its own: of GIs, of hashes and, in version 4, of all other IDs.
#pragma once
#include <cstdint>

#include "index/blast/write/headers.hpp"
#include "index/blast/write/isam_writer.hpp"
#include "index/blast/write/options.hpp"

namespace strandline::blast::writing {

class VolumeIndexes {
public:
    VolumeIndexes(const DatabaseOptions& options, const Draft& draft);

    [[nodiscard]] bool has_room_for(const Headers& headers) const;
    void add(const Headers& headers, Letters letters);
    void write(Draft& draft, std::size_t volume);

private:
    void add_names(const TypedId& id);

    const DatabaseOptions& options_;
    std::uint32_t count_ = 0;
    TextIsamWriter names_, hashes_;
    GiIsamWriter gis_;
    Spool first_gis_;  // Of each sequence.
};

}  // namespace strandline::blast::writing
