// The letters of subjects, read from the database only where a task has not unpacked them already.
#pragma once
#include <algorithm>
#include <vector>

#include "scan/chunk_source.hpp"

namespace strandline::seeds {

// Some of the database's letters, or none.
struct Unpacked {
    std::uint64_t first_letter = 0;
    std::vector<Letter> letters = {};
};

class SubjectLetters final : public LetterSource {
public:
    SubjectLetters(const ChunkSource& source, std::uint64_t subject, const Unpacked& unpacked)
        : source_(source), range_(source.catalog().letters_of(subject)), unpacked_(unpacked) {}

    [[nodiscard]] std::uint32_t length() const override { return range_.size(); }

    void read(Interval positions, Letter* out) const override {
        const Range wanted{range_.begin + positions.begin, range_.begin + positions.end};
        const std::uint64_t first = unpacked_.first_letter;
        if (wanted.begin >= first && wanted.end <= first + unpacked_.letters.size())
            std::copy_n(unpacked_.letters.data() + (wanted.begin - first), wanted.size(), out);
        else
            source_.read(wanted, out);
    }

private:
    const ChunkSource& source_;
    Range range_;
    const Unpacked& unpacked_;
};

}  // namespace strandline::seeds
