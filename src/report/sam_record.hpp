// Turns alignments of DNA into htslib's records.
#pragma once
#include <htslib/sam.h>

#include <memory>
#include <string>

#include "search/result.hpp"

namespace strandline {

// The sequence that a record is about.
struct SamRead {
    std::string name;
    std::uint32_t length;
    bool is_query;
    // All its letters, or none. With them, the unaligned ends are soft clips; without, hard ones.
    Letters letters = {};
};

class SamRecord {
public:
    // Without letters, SEQ is '*'.
    explicit SamRecord(bool with_letters);

    void set_aligned(const SamRead& read, const Hsp& hsp, std::int32_t reference, bool is_primary);
    void set_unaligned(const SamRead& read);

    [[nodiscard]] bam1_t* get() const { return record_.get(); }

private:
    void add_tags(const Hsp& hsp);

    bool with_letters_;
    std::unique_ptr<bam1_t, void (*)(bam1_t*)> record_;
};

}  // namespace strandline
