// Values as bytes, for the journal of --resume and for messages between ranks. Only the version that wrote
// them reads them, so numbers keep the machine's byte order.
#pragma once
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

#include "search/engine.hpp"

namespace strandline {

// Counts up whenever the bytes of a value change.
inline constexpr int kEncodingVersion = 5;

// Names all the members of a struct for cereal. The binding stops compiling if the struct gains one.
#define STRANDLINE_SERIALIZE(Type, ...)                                  \
    template <class Archive>                                             \
    void serialize(Archive& archive, Type& value) { /* NOLINT: a type */ \
        auto& [__VA_ARGS__] = value;                                     \
        archive(__VA_ARGS__);                                            \
    }

STRANDLINE_SERIALIZE(Interval, begin, end)
STRANDLINE_SERIALIZE(Insertion, after, length)
STRANDLINE_SERIALIZE(Relative, begin, letters, insertions)
STRANDLINE_SERIALIZE(Family, relatives, frequencies)
STRANDLINE_SERIALIZE(TaxonLink, header, taxon)
STRANDLINE_SERIALIZE(Sequence, title, letters, lowercase, family, taxa)
STRANDLINE_SERIALIZE(Hsp, score, bits, evalue, correction, query, subject, query_frame, subject_frame,
                     query_row, subject_row, identities, positives, gaps, gap_opens, cut_by, firm_columns)
STRANDLINE_SERIALIZE(Hit, input_position, title, length, hsps, capped, subject, has_parsed_id, was_included,
                     taxa)
STRANDLINE_SERIALIZE(KarlinParameters, lambda, k, entropy)
STRANDLINE_SERIALIZE(QueryResult, number, query, hits, cut, capped, too_short, length_adjustment,
                     effective_space, parameters, round, is_last_round, converged, next_family)
STRANDLINE_SERIALIZE(SearchTotals, queries, query_letters, cells, rescored_cells, candidates, aligned_pairs,
                     read_seconds, scan_seconds, finish_seconds, write_seconds, align_seconds)

template <class... Values>
[[nodiscard]] std::string to_bytes(const Values&... values) {
    std::ostringstream bytes;
    cereal::BinaryOutputArchive{bytes}(values...);
    return std::move(bytes).str();
}

// Throws std::runtime_error unless the bytes are one whole value.
template <class Value>
[[nodiscard]] Value from_bytes(std::string bytes) {
    std::istringstream stream(std::move(bytes));
    Value value{};
    cereal::BinaryInputArchive{stream}(value);
    if (stream.peek() != std::istringstream::traits_type::eof())
        throw std::runtime_error("a record does not have the layout of this version");
    return value;
}

}  // namespace strandline
