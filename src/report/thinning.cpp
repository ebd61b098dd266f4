#include "report/thinning.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>

namespace strandline {
namespace {

constexpr std::size_t kPanelRows = 128, kTileColumns = 32;
constexpr std::size_t kRowsAtOnce = 512;  // That threads compare with the rows kept before them.
constexpr std::size_t kRowsOfTask = 32;   // They share each panel while it is in the cache.

struct PlacedLetter {
    std::uint32_t column;
    char letter;
};

// A row's letters in the query's columns. Those that differ from the query's come first: few rows share them,
// so a comparison can end early.
using MatchedLetters = std::vector<PlacedLetter>;

MatchedLetters matched_letters(const Hsp& hsp) {
    MatchedLetters row;
    row.reserve(hsp.query.size());
    for (const bool takes_equal : {false, true}) {
        std::uint32_t column = hsp.query.begin;
        for (std::size_t i = 0; i < hsp.length(); ++i) {
            if (hsp.query_row[i] == '-') continue;
            const char letter = hsp.subject_row[i];
            if (letter != '-' && (letter == hsp.query_row[i]) == takes_equal) row.push_back({column, letter});
            ++column;
        }
    }
    return row;
}

// Some rows, stored by column, so that one vector instruction compares a letter with many of them.
class Panel {
public:
    explicit Panel(std::size_t columns) : tiles_(columns / kTileColumns + 1) {}

    void set(std::size_t lane, const MatchedLetters& row) {
        for (const auto [column, letter] : row) {
            std::unique_ptr<Tile>& tile = tiles_[column / kTileColumns];
            if (!tile) tile = std::make_unique<Tile>();
            (*tile)[column % kTileColumns][lane / sizeof(Bytes)][lane % sizeof(Bytes)] =
                static_cast<std::int8_t>(letter);
        }
    }

    // Whether one of the rows differs from this one in at most so many of its letters.
    [[nodiscard]] bool matches(std::span<const PlacedLetter> row, int most_unequal) const {
        constexpr std::size_t kLongestStep = 127, kMargin = 12;
        std::array<int, kPanelRows> equal{};
        int seen = 0, least_unequal = 0;
        while (!row.empty() && least_unequal <= most_unequal) {
            // No shorter step could rule out the closest row.
            const std::size_t step =
                std::min({row.size(), kLongestStep, most_unequal - least_unequal + kMargin});
            const auto counts =
                std::bit_cast<std::array<std::int8_t, kPanelRows>>(count_equal(row.first(step)));
            int most_equal = 0;
            for (std::size_t lane = 0; lane < kPanelRows; ++lane)
                most_equal = std::max(most_equal, equal[lane] += counts[lane]);
            row = row.subspan(step);
            seen += static_cast<int>(step);
            least_unequal = seen - most_equal;
        }
        return least_unequal <= most_unequal;
    }

private:
    using Bytes = std::int8_t __attribute__((vector_size(16)));
    using Lanes = std::array<Bytes, kPanelRows / sizeof(Bytes)>;
    using Tile = std::array<Lanes, kTileColumns>;  // 0 where a row has no letter.

    [[nodiscard]] Lanes count_equal(std::span<const PlacedLetter> letters) const {
        Lanes counts{};
        for (const auto [column, letter] : letters) {
            const Tile* const tile = tiles_[column / kTileColumns].get();
            if (tile == nullptr) continue;
            for (std::size_t i = 0; i < counts.size(); ++i)  // True is -1.
                counts[i] -= (*tile)[column % kTileColumns][i] == static_cast<std::int8_t>(letter);
        }
        return counts;
    }

    std::vector<std::unique_ptr<Tile>> tiles_;  // Null where no row has a letter.
};

class KeptRows {
public:
    KeptRows(Letters query, double max_identity) : columns_(query.size()), max_identity_(max_identity) {
        MatchedLetters row;
        for (std::uint32_t i = 0; i < query.size(); ++i) row.push_back({i, kProteinLetters[query[i]]});
        add(row);
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    void add(const MatchedLetters& row) {
        if (size_ % kPanelRows == 0) panels_.emplace_back(columns_);
        panels_.back().set(size_++ % kPanelRows, row);
    }

    // Empties the rows that are too like a kept one. Those kept before `first` are known to be unlike them.
    void clear_redundant(std::span<MatchedLetters> rows, std::size_t first = 0) const {
        // The latest are tried first, since like rows have like ranks.
        for (std::size_t i = panels_.size(); i-- > first / kPanelRows;) {
            for (MatchedLetters& row : rows) {
                const int letters = static_cast<int>(row.size());
                const int most_equal = static_cast<int>(max_identity_ * letters / 100);
                if (letters > 0 && panels_[i].matches(row, letters - most_equal - 1)) row.clear();
            }
        }
    }

private:
    std::size_t columns_;
    double max_identity_;
    std::vector<Panel> panels_;
    std::size_t size_ = 0;
};

}  // namespace

std::vector<std::size_t> thin(Letters query, std::span<const Hsp* const> rows, const Thinning& thinning,
                              ThreadPool& pool) {
    const std::size_t room = std::max<std::uint64_t>(thinning.max_rows.value_or(rows.size() + 1), 1) - 1;
    std::vector<std::size_t> chosen;
    if (!thinning.max_identity || *thinning.max_identity >= 100) {
        chosen.resize(std::min(room, rows.size()));
        std::iota(chosen.begin(), chosen.end(), 0);
        return chosen;
    }

    KeptRows kept(query, *thinning.max_identity);
    for (std::size_t first = 0; first < rows.size() && chosen.size() < room; first += kRowsAtOnce) {
        std::vector<MatchedLetters> group(std::min(kRowsAtOnce, rows.size() - first));
        pool.for_each((group.size() + kRowsOfTask - 1) / kRowsOfTask, [&](std::size_t task) {
            const std::size_t begin = task * kRowsOfTask, end = std::min(begin + kRowsOfTask, group.size());
            for (std::size_t i = begin; i < end; ++i) group[i] = matched_letters(*rows[first + i]);
            kept.clear_redundant({&group[begin], end - begin});
        });
        const std::size_t compared = kept.size();
        for (std::size_t i = 0; i < group.size() && chosen.size() < room; ++i) {
            kept.clear_redundant({&group[i], 1}, compared);
            if (group[i].empty()) continue;
            kept.add(group[i]);
            chosen.push_back(first + i);
        }
    }
    return chosen;
}

}  // namespace strandline
