// A sequence in memory, and positions in one.
#pragma once
#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/alphabet.hpp"
#include "sequence/family.hpp"
#include "sequence/taxon_link.hpp"

namespace strandline {

inline constexpr std::uint64_t kMaxSequenceLength = 0xffff'ffff;

// Positions begin ... end - 1, counted from 0.
struct Interval {
    std::uint32_t begin = 0, end = 0;

    [[nodiscard]] constexpr std::uint32_t size() const { return end - begin; }
    [[nodiscard]] constexpr bool empty() const { return begin == end; }
    [[nodiscard]] constexpr bool contains(Interval other) const {
        return begin <= other.begin && other.end <= end;
    }
    constexpr auto operator<=>(const Interval&) const = default;
};

// The positions that both have.
[[nodiscard]] constexpr std::uint32_t overlap(Interval a, Interval b) {
    return std::max(std::min(a.end, b.end), std::max(a.begin, b.begin)) - std::max(a.begin, b.begin);
}

struct Sequence {
    std::string title;  // The header line without its '>' and outer blanks.
    std::vector<Letter> letters;
    std::vector<Interval> lowercase = {};  // Ascending and apart.
    Family family = {};                    // Of a query that is searched as a profile.
    TaxonLinks taxa = {};                  // Of one that comes from a database.
    friend bool operator==(const Sequence&, const Sequence&) = default;
};

// Overwrites its argument with the next sequence; false at the end.
using SequenceStream = std::function<bool(Sequence&)>;

// A title's first word.
[[nodiscard]] constexpr std::string_view id_of(std::string_view title) {
    return title.substr(0, title.find_first_of(" \t\x01"));
}

// Calls visit(number, header) for each of the headers that Ctrl-A separates in a title, empty ones too.
template <class Visitor>
void for_each_header(std::string_view title, Visitor visit) {
    for (std::uint32_t number = 0;; ++number) {
        const std::size_t end = title.find('\x01');
        visit(number, title.substr(0, end));
        if (end == std::string_view::npos) return;
        title.remove_prefix(end + 1);
    }
}

// A sequence that may be too long to hold unpacked. Safe to read from several threads.
class LetterSource {
public:
    virtual ~LetterSource() = default;
    [[nodiscard]] virtual std::uint32_t length() const = 0;
    virtual void read(Interval positions, Letter* out) const = 0;
    // All the letters, if it holds them unpacked; otherwise none.
    [[nodiscard]] virtual Letters in_memory() const { return {}; }
};

[[nodiscard]] inline std::vector<Letter> read_letters(const LetterSource& source, Interval positions) {
    std::vector<Letter> letters(positions.size());
    source.read(positions, letters.data());
    return letters;
}

// The same without a copy, where the source allows it. Otherwise the letters are in `buffer`.
[[nodiscard]] inline Letters view_letters(const LetterSource& source, Interval positions,
                                          std::vector<Letter>& buffer) {
    if (const Letters all = source.in_memory(); !all.empty())
        return all.subspan(positions.begin, positions.size());
    return buffer = read_letters(source, positions);
}

class LettersInMemory final : public LetterSource {
public:
    explicit LettersInMemory(Letters letters) : letters_(letters) {}
    [[nodiscard]] std::uint32_t length() const override { return letters_.size(); }
    void read(Interval positions, Letter* out) const override {
        std::ranges::copy(letters_.subspan(positions.begin, positions.size()), out);
    }
    [[nodiscard]] Letters in_memory() const override { return letters_; }

private:
    Letters letters_;
};

}  // namespace strandline
