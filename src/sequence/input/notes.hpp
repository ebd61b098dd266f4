// Counts what the reader dropped or changed, for one warning at the end.
#pragma once
#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace strandline::input {

enum class Note : std::uint8_t {
    text_above,
    comment,
    no_header,
    no_id,
    empty_record,
    repeated_id,
    digit,
    gap,
    odd_space,
    unknown_letter,
    foreign_letter,
    word,
    like_dna,
    hard_clipped,
};
inline constexpr std::size_t kNoteKinds = static_cast<std::size_t>(Note::hard_clipped) + 1;

class Notes {
public:
    // `line` is 0 where there are no lines. Only the first place and ID of each kind are kept.
    void add(Note note, std::uint64_t line, std::uint64_t count = 1, std::string_view id = {}) {
        Tally& tally = tallies_[static_cast<std::size_t>(note)];
        if (tally.count == 0) tally = {0, line, std::string(id)};
        tally.count += count;
    }

    void forget(std::initializer_list<Note> notes) {
        for (const Note note : notes) tallies_[static_cast<std::size_t>(note)] = {};
    }

    [[nodiscard]] std::string summary() const;  // Empty if there is nothing to say.

private:
    struct Tally {
        std::uint64_t count = 0, line = 0;
        std::string id;
    };
    std::array<Tally, kNoteKinds> tallies_;
};

}  // namespace strandline::input
