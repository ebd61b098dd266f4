// Consecutive input sequences in memory, on their way to becoming a sorted run.
#pragma once
#include <string>
#include <vector>

#include "index/id_keys.hpp"
#include "index/sorted_run.hpp"
#include "sequence/sequence.hpp"

namespace strandline {

class IntakeBatch {
public:
    // Where a sequence's parts lie in the batch.
    struct Member {
        std::size_t first_letter, title_end, lowercase_end;
        std::uint32_t length;
    };

    // The memory that a sequence takes in a batch while that is sorted.
    [[nodiscard]] static std::size_t bytes_for(const Sequence& sequence);

    // Empties the batch. Its buffers are kept unless they have grown past `keep_bytes`.
    void clear(std::size_t keep_bytes);
    // A batch's first sequence may lose its letters, so that a long one is never held twice.
    void add(Sequence& sequence, std::uint64_t position);

    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }
    [[nodiscard]] std::string_view titles() const { return titles_; }

    void sort_into(SortedRun& run, Alphabet alphabet, bool parse_ids) const;

private:
    [[nodiscard]] std::vector<std::uint32_t> longest_first() const;
    void write_keys(const IdKeys& id_keys, Spool& out) const;

    std::vector<Member> members_;
    std::vector<Letter> letters_;
    std::string titles_;
    std::vector<Interval> lowercase_;
    std::uint64_t first_position_ = 0;
    std::size_t bytes_ = 0;
};

}  // namespace strandline
