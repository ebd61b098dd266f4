#include "blast/locations.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace strandline {
namespace {

Sequence part_of(const Sequence& sequence, Positions location) {
    const std::uint64_t length = sequence.letters.size();
    if (location.from > length)
        throw Error(Fault::input, fmt::format("'{}' has {} letters, so no part of it begins at {}",
                                              id_of(sequence.title), length, location.from));
    return excerpt(sequence, {static_cast<std::uint32_t>(location.from - 1),
                              static_cast<std::uint32_t>(std::min(location.to, length))});
}

// Moves one side of an alignment from a part to the whole sequence, from whose ends frames count.
void shift(Interval& range, int& frame, Positions location, std::uint32_t length, bool is_translated) {
    range.begin += location.from - 1;
    range.end += location.from - 1;
    if (is_translated)
        frame = frame > 0 ? static_cast<int>(range.begin % 3) + 1
                          : -static_cast<int>((length - range.end) % 3) - 1;
}

// From the positions of `part`, which begins at `offset`, to those of the whole query.
void widen(Family& family, const Sequence& part, std::uint32_t offset, const Sequence& whole) {
    const auto own_row = std::ranges::find(family.relatives, Relative{0, part.letters});
    for (Relative& relative : family.relatives) {
        relative.begin += offset;
        for (Insertion& insertion : relative.insertions) insertion.after += offset;
    }
    if (own_row != family.relatives.end()) *own_row = {0, whole.letters};
}

}  // namespace

std::optional<Positions> location_of(const Arguments& arguments, std::string_view flag) {
    if (!arguments.has(flag)) return std::nullopt;
    const std::optional<Positions> location = parse_positions(arguments.required(flag));
    if (!location || location->from > location->to) arguments.reject(flag, "a range such as 10-250");
    return location;
}

SequenceInput Locations::cut_queries(SequenceInput queries, MessageSink warn) {
    if (!query_) return queries;
    queries.next = [this, location = *query_, next = std::move(queries.next),
                    warn = std::move(warn)](Sequence& part) {
        Sequence whole;
        for (;;) {
            if (!next(whole)) return false;
            if (whole.letters.size() >= location.from) break;
            warn(fmt::format("skipped '{}', which ends before -query_loc begins", id_of(whole.title)));
        }
        part = part_of(whole, location);
        const std::lock_guard lock(mutex_);
        whole_queries_.push_back(std::move(whole));
        return true;
    };
    return queries;
}

SequenceInput Locations::cut_subjects(SequenceInput subjects) {
    if (!subject_) return subjects;
    subjects.next = [this, location = *subject_, next = std::move(subjects.next)](Sequence& subject) {
        if (!next(subject)) return false;
        subject_lengths_.push_back(subject.letters.size());
        subject = part_of(subject, location);
        return true;
    };
    return subjects;
}

void Locations::restore(QueryResult& result, SearchMode mode) {
    if (query_) {
        const std::lock_guard lock(mutex_);
        Sequence& front = whole_queries_.front();
        Sequence whole = result.is_last_round ? std::move(front) : front;
        if (result.is_last_round) whole_queries_.pop_front();
        whole.family = std::move(result.query.family);
        for (Family* family : {&whole.family, &result.next_family})
            widen(*family, result.query, query_->from - 1, whole);
        result.query = std::move(whole);
    }
    for (Hit& hit : result.hits) {
        if (subject_) hit.length = subject_lengths_[hit.input_position];
        for (Hsp& hsp : hit.hsps) {
            if (query_)
                shift(hsp.query, hsp.query_frame, *query_, result.query.letters.size(),
                      translates_query(mode));
            if (subject_)
                shift(hsp.subject, hsp.subject_frame, *subject_, hit.length, translates_subjects(mode));
        }
    }
}

}  // namespace strandline
