// The candidates of one query, while they wait in memory or on disk.
#pragma once
#include <cstdint>
#include <vector>

#include "search/candidate_file.hpp"

namespace strandline {

// One thread at a time.
class CandidateList {
public:
    void add(const Candidate& candidate) { in_memory_.push_back(candidate); }
    // Joins the regions that have the same rows and whose columns touch, if their number has doubled since
    // the last time. A low threshold flags whole chromosomes.
    void join_regions_if_many();

    void move_to(CandidateFile& file);
    // Leaves the list empty.
    [[nodiscard]] std::vector<Candidate> take(const CandidateFile& file);

    [[nodiscard]] std::int64_t size() const { return in_memory() + static_cast<std::int64_t>(on_disk_.size); }
    [[nodiscard]] std::int64_t in_memory() const { return std::ssize(in_memory_); }

private:
    std::vector<Candidate> in_memory_;
    CandidateFile::List on_disk_;
    std::size_t joined_size_ = 0;  // Of in_memory_, when its regions were last joined.
};

}  // namespace strandline
