#include "report/thinning.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <string>

namespace strandline {
namespace {

constexpr std::size_t kPanelRows = 64, kTileColumns = 32;
constexpr std::size_t kRowsAtOnce = 256;  // That threads compare with the rows kept before them.

// A row without its insertions.
struct MatchedRow {
    std::size_t begin = 0;
    std::string text;  // With '-' for a deletion.
    std::uint32_t letters = 0;

    [[nodiscard]] std::size_t end() const { return begin + text.size(); }
};

MatchedRow without_insertions(const Hsp& hsp) {
    MatchedRow row{.begin = hsp.query.begin, .text = {}};
    row.text.reserve(hsp.query.size());
    for (std::size_t i = 0; i < hsp.length(); ++i)
        if (hsp.query_row[i] != '-') row.text += hsp.subject_row[i];
    row.letters = row.text.size() - std::ranges::count(row.text, '-');
    return row;
}

// Some rows, stored by column, so that one vector instruction compares a letter with many of them.
class Panel {
public:
    explicit Panel(std::size_t columns) : tiles_(columns / kTileColumns + 1) {}

    void set(std::size_t lane, const MatchedRow& row) {
        for (std::size_t column = row.begin; column < row.end(); ++column) {
            std::unique_ptr<Tile>& tile = tiles_[column / kTileColumns];
            if (!tile) tile = std::make_unique<Tile>();
            const char letter = row.text[column - row.begin];
            (*tile)[column % kTileColumns][lane] = letter == '-' ? '\0' : letter;
        }
    }

    // Whether one of the rows has at least `needed` letters in common with this one.
    [[nodiscard]] bool matches(const MatchedRow& row, int needed) const {
        std::array<int, kPanelRows> equal{};
        for (std::size_t column = row.begin; column < row.end();) {
            const Tile* const tile = tiles_[column / kTileColumns].get();
            const std::size_t end = std::min(row.end(), (column / kTileColumns + 1) * kTileColumns);
            std::array<std::uint8_t, kPanelRows> in_tile{};
            for (; tile != nullptr && column < end; ++column) {
                const char letter = row.text[column - row.begin];
                const auto& others = (*tile)[column % kTileColumns];
                for (std::size_t lane = 0; lane < kPanelRows; ++lane)
                    in_tile[lane] += static_cast<std::uint8_t>(others[lane] == letter);
            }
            column = end;
            int most = 0;
            for (std::size_t lane = 0; lane < kPanelRows; ++lane)
                most = std::max(most, equal[lane] += in_tile[lane]);
            if (most >= needed) return true;
            if (most + static_cast<int>(row.end() - column) < needed) break;
        }
        return false;
    }

private:
    using Tile = std::array<std::array<char, kPanelRows>, kTileColumns>;  // 0 where a row has no letter.
    std::vector<std::unique_ptr<Tile>> tiles_;                            // Null where none has.
};

class KeptRows {
public:
    KeptRows(std::size_t columns, double max_identity) : columns_(columns), max_identity_(max_identity) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    void add(const MatchedRow& row) {
        if (size_ % kPanelRows == 0) panels_.emplace_back(columns_);
        panels_.back().set(size_++ % kPanelRows, row);
    }

    // The rows before `first` are known not to. The latest are tried first: like rows have like ranks.
    [[nodiscard]] bool make_redundant(const MatchedRow& row, std::size_t first = 0) const {
        const int needed = static_cast<int>(std::floor(max_identity_ * row.letters / 100)) + 1;
        for (std::size_t i = panels_.size(); i-- > first / kPanelRows;)
            if (panels_[i].matches(row, needed)) return true;
        return false;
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

    KeptRows kept(query.size(), *thinning.max_identity);
    kept.add({.text = decode(query, Alphabet::protein)});
    for (std::size_t first = 0; first < rows.size() && chosen.size() < room; first += kRowsAtOnce) {
        std::vector<std::optional<MatchedRow>> survivors(std::min(kRowsAtOnce, rows.size() - first));
        pool.for_each_of_many(survivors.size(), [&](std::size_t i) {
            MatchedRow row = without_insertions(*rows[first + i]);
            if (!kept.make_redundant(row)) survivors[i] = std::move(row);
        });
        const std::size_t compared = kept.size();
        for (std::size_t i = 0; i < survivors.size() && chosen.size() < room; ++i) {
            const std::optional<MatchedRow>& row = survivors[i];
            if (!row || kept.make_redundant(*row, compared)) continue;
            kept.add(*row);
            chosen.push_back(first + i);
        }
    }
    return chosen;
}

}  // namespace strandline
