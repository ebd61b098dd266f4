// Subjects that are aligned whole, unpacked once for all the queries that hit them.
#pragma once
#include <atomic>
#include <cstdint>
#include <vector>

#include "search/subject_frame.hpp"

namespace strandline {

// A slot is filled once, by the first frame that maps to it, so that threads need no lock.
class KeptSubjects {
public:
    // It keeps frames until they take `memory` bytes.
    KeptSubjects(const SearchContext& context, std::uint64_t memory);
    ~KeptSubjects();
    KeptSubjects(const KeptSubjects&) = delete;
    KeptSubjects& operator=(const KeptSubjects&) = delete;

    // Null if there is no room for it.
    [[nodiscard]] const SubjectFrame* find(std::uint64_t subject, Range letters, int frame) const;

private:
    struct Kept {
        std::uint64_t number;  // Among all frames of all subjects.
        SubjectFrame frame;
    };

    const SearchContext& context_;
    std::uint64_t frames_of_subject_;
    mutable std::atomic<std::int64_t> room_;
    mutable std::vector<std::atomic<const Kept*>> slots_;  // A power of two.
};

}  // namespace strandline
