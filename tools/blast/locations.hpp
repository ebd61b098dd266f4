// -query_loc and -subject_loc: parts of sequences are searched, and hits are reported on the whole ones.
#pragma once
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "api/excerpt.hpp"
#include "api/sequence_input.hpp"
#include "program/arguments.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// From the flag of that name. Throws Fault::usage.
[[nodiscard]] std::optional<Positions> location_of(const Arguments& arguments, std::string_view flag);

// A location may end beyond a sequence. As in BLAST, a query that it begins beyond is skipped with a
// warning, and such a subject throws Fault::input.
class Locations {
public:
    Locations(std::optional<Positions> query, std::optional<Positions> subject)
        : query_(query), subject_(subject) {}

    // The results refer to this object.
    [[nodiscard]] SequenceInput cut_queries(SequenceInput queries, MessageSink warn);
    [[nodiscard]] SequenceInput cut_subjects(SequenceInput subjects);

    // Wants each result once, in order.
    void restore(QueryResult& result, SearchMode mode);

private:
    std::optional<Positions> query_, subject_;
    std::vector<std::uint32_t> subject_lengths_;  // By input position.
    std::mutex mutex_;                            // Queries are read and restored by different threads.
    std::deque<Sequence> whole_queries_;
};

}  // namespace strandline
