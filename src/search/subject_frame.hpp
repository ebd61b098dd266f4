// One subject, or one frame of its translation: read piece by piece from the database, or once and kept.
#pragma once
#include <algorithm>
#include <vector>

#include "scan/chunk_source.hpp"
#include "search/query.hpp"
#include "sequence/translation.hpp"

namespace strandline {

class SubjectFrame final : public LetterSource {
public:
    // `code` is null, and `frame` 0, unless the subject is translated.
    SubjectFrame(const ChunkSource& source, Range letters, const GeneticCode* code, int frame)
        : source_(source), letters_(letters), code_(code), frame_(frame) {}
    SubjectFrame(const SearchContext& context, Range letters, int frame)
        : SubjectFrame(context.source, letters, context.subject_code ? &*context.subject_code : nullptr,
                       frame) {}

    void keep() {
        kept_.resize(length());
        fetch({0, length()}, kept_.data());
    }

    [[nodiscard]] std::uint32_t length() const override {
        return code_ != nullptr ? frame_length(letters_.size(), frame_) : letters_.size();
    }

    [[nodiscard]] std::uint32_t stored_length() const { return letters_.size(); }

    void read(Interval positions, Letter* out) const override {
        if (kept_.empty()) return fetch(positions, out);
        std::copy_n(kept_.data() + positions.begin, positions.size(), out);
    }

    [[nodiscard]] Letters in_memory() const override { return kept_; }

    // Counted from the first of `positions`. A residue is in lower case if any of its bases is.
    [[nodiscard]] std::vector<Interval> lowercase(Interval positions) const {
        const Range letters = stored(positions);
        return in_frame(source_.lowercase(letters), letters.size(), frame_ < 0 ? -1 : 1, code_ != nullptr);
    }

private:
    void fetch(Interval positions, Letter* out) const {
        if (code_ == nullptr) return source_.read(stored(positions), out);
        std::vector<Letter> bases(std::size_t{3} * positions.size());
        source_.read(stored(positions), bases.data());
        code_->translate(bases, frame_ > 0 ? 1 : -1, out);
    }

    [[nodiscard]] Range stored(Interval positions) const {
        if (code_ != nullptr) positions = bases_of(positions, letters_.size(), frame_);
        return {letters_.begin + positions.begin, letters_.begin + positions.end};
    }

    const ChunkSource& source_;
    Range letters_;
    const GeneticCode* code_;
    int frame_;
    std::vector<Letter> kept_;
};

}  // namespace strandline
