#include "align/tile.hpp"

#include <algorithm>
#include <atomic>

namespace strandline {

TileScoring::TileScoring(const Profile& query, GapCosts gap_costs) : gaps(gap_costs) {
    static std::atomic<std::uint64_t> made = 0;
    serial_number = ++made;
    const ScoreExtremes extremes = extremes_of(query.distinct_rows());
    const int low = std::min(lowest, extremes.lowest), high = extremes.highest;
    lowest = low;
    highest = high;
    if (query.matrix() == nullptr) return;
    const std::size_t letters = letters_of(query.alphabet()).size();
    for (int shift = 0; (high - low) >> shift != 0; shift += 8) {
        Plane& plane = bytes.at(planes++) = {};
        for (std::size_t row = 0; row < letters; ++row)
            for (std::size_t column = 0; column < letters; ++column)
                plane[column][row] = (query.matrix()->rows[row][column] - low) >> shift;
    }
}

int TileCells::at(std::uint32_t row, int column) const {
    const std::uint32_t lane = row / segments, segment = row % segments;
    const std::size_t first = static_cast<std::size_t>(column + 1) * (segments + 1) * lanes + lane;
    const auto read = [&](const auto* values) {
        return std::max<std::int64_t>(values[first + segment * lanes],
                                      values[first + segments * lanes] - std::int64_t{extend} * segment);
    };
    const std::int64_t value = lane_bytes == 1   ? read(columns.data<std::int8_t>())
                               : lane_bytes == 2 ? read(columns.data<std::int16_t>())
                                                 : read(columns.data<std::int32_t>());
    return static_cast<int>(std::max<std::int64_t>(origin + value, 0));
}

void TileQuery::assign(TileRows new_rows, const TileScoring& new_scoring) {
    rows = new_rows;
    scoring = &new_scoring;
    if (rows.scores.empty() && striped_scoring == scoring->serial_number &&
        std::ranges::equal(rows.letters, striped_letters))
        return;
    striped_scoring = scoring->serial_number;
    striped_letters.assign(rows.letters.begin(), rows.letters.end());
    for (Stripes& width : stripes) width.ready = 0;
}

}  // namespace strandline
