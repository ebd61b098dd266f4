// A local alignment of a query and a subject.
#pragma once
#include <cstdint>
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

enum class Edit : std::uint8_t { pair, query_only, subject_only };

struct EditRun {
    Edit edit;
    std::uint32_t length;
    friend bool operator==(EditRun, EditRun) = default;
};

// A pair of letters, one of each sequence.
struct Anchor {
    std::uint32_t query = 0, subject = 0;
};

// A rectangle of the dynamic-programming matrix.
struct Region {
    Interval query, subject;

    [[nodiscard]] static constexpr Region cell(std::uint32_t row, std::uint32_t column) {
        return {{row, row + 1}, {column, column + 1}};
    }
    [[nodiscard]] constexpr Region middle() const {
        return cell(query.begin + query.size() / 2, subject.begin + subject.size() / 2);
    }
    [[nodiscard]] constexpr bool contains(const Region& other) const {
        return query.contains(other.query) && subject.contains(other.subject);
    }
    constexpr auto operator<=>(const Region&) const = default;
};

// Adds edits to the end of a path.
inline void append(std::vector<EditRun>& path, Edit edit, std::uint32_t length = 1) {
    if (length == 0) return;
    if (path.empty() || path.back().edit != edit) path.push_back({edit, 0});
    path.back().length += length;
}

struct Alignment {
    int score = 0;
    Interval query, subject;
    std::vector<EditRun> path;  // Begins and ends with pairs; neighbours differ in their edit.
    // If not 0, this is what is left of an extension that ran into a better alignment, which has this score.
    int cut_by = 0;

    [[nodiscard]] Region box() const { return {query, subject}; }
    friend bool operator==(const Alignment&, const Alignment&) = default;
};

}  // namespace strandline
