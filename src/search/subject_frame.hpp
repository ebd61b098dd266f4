// One subject, or one frame of its translation, read piece by piece from the database.
#pragma once
#include <algorithm>
#include <vector>

#include "search/subject_source.hpp"
#include "sequence/translation.hpp"

namespace strandline {

class SubjectFrame final : public LetterSource {
public:
    // `code` is null, and `frame` 0, unless the subject is translated.
    SubjectFrame(const SubjectSource& source, Range letters, const GeneticCode* code, int frame)
        : source_(source), letters_(letters), code_(code), frame_(frame) {}

    [[nodiscard]] std::uint32_t length() const override {
        return code_ != nullptr ? frame_length(letters_.size(), frame_) : letters_.size();
    }

    void read(Interval positions, Letter* out) const override {
        if (code_ == nullptr) return read_stored(positions, out);
        std::vector<Letter> bases(std::size_t{3} * positions.size());
        read_stored(bases_of(positions, letters_.size(), frame_), bases.data());
        std::ranges::copy(code_->translate(bases, frame_ > 0 ? 1 : -1), out);
    }

private:
    void read_stored(Interval positions, Letter* out) const {
        source_.read({letters_.begin + positions.begin, letters_.begin + positions.end}, out);
    }

    const SubjectSource& source_;
    Range letters_;
    const GeneticCode* code_;
    int frame_;
};

}  // namespace strandline
