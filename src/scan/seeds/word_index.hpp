// Finds where a word of a subject occurs in the queries.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "scan/scanner.hpp"
#include "scan/seeds/packed_text.hpp"
#include "scan/seeds/word_shape.hpp"

namespace strandline::seeds {

// Keys are taken at every query_step-th position of the queries and every subject_step-th of the subjects.
// The steps share no factor, so they coincide on every diagonal once in each period, and a match of
// period + key_letters - 1 letters holds such a key. The choice changes the speed, not the seeds.
struct Sampling {
    unsigned key_letters = 0, query_step = 1, subject_step = 1;
    // The bits that count of the letters at a position, for each of its keys.
    std::vector<std::uint64_t> masks = {letter_mask(key_letters)};

    [[nodiscard]] unsigned period() const { return query_step * subject_step; }
};

// The quickest whose index fits in `bytes`. If that one is many times slower than the best, the index is only
// made as small as that slowdown allows.
[[nodiscard]] Sampling choose_sampling(const WordShape& word, std::uint64_t query_letters,
                                       std::uint64_t subject_letters, std::uint64_t bytes);

class WordIndex {
public:
    WordIndex(std::span<const QueryStrand> strands, std::span<const Part> parts, Sampling sampling);

    [[nodiscard]] const Sampling& sampling() const { return sampling_; }
    [[nodiscard]] const PackedText& text() const { return text_; }
    [[nodiscard]] const Part& part_at(std::uint32_t at) const;

    // Of a key: a word under one of the masks. Distinct keys have distinct hashes, of which tables use the
    // top bits.
    [[nodiscard]] std::uint64_t hash(std::uint64_t key) const { return key * multiplier_; }
    // A quick test, which most absent keys fail.
    [[nodiscard]] bool may_hold(std::uint64_t hash) const {
        const std::uint64_t bit = hash >> presence_shift_;
        return (presence_[bit / 64] >> bit % 64 & 1) != 0;
    }
    // The quickest test of all, for few keys that are sought at whole bytes: 1 if the key may be there.
    [[nodiscard]] bool has_sieve() const { return !sieve_.empty(); }
    [[nodiscard]] unsigned sift(std::uint64_t key) const { return sieve_[sieve_place(key)]; }
    // Positions in the text: those of the key, and perhaps others.
    [[nodiscard]] std::span<const std::uint32_t> positions(std::uint64_t hash) const {
        const std::uint32_t* start = &starts_[hash >> bucket_shift_];
        return {positions_.data() + start[0], positions_.data() + start[1]};
    }

private:
    static constexpr unsigned kSieveBits = 16;

    // By a hash of its own, so that what passes by chance still fails may_hold.
    [[nodiscard]] std::size_t sieve_place(std::uint64_t key) const {
        return key * sieve_multiplier_ >> (64 - kSieveBits);
    }
    void pack(std::span<const QueryStrand> strands);
    template <class Visit>
    void for_each_key(const Visit& visit) const;

    Sampling sampling_;
    std::vector<Part> parts_;
    std::vector<std::uint32_t> first_parts_;  // For each stretch of the text, the first part not before it.
    PackedText text_;
    std::uint64_t multiplier_, sieve_multiplier_;
    unsigned presence_shift_ = 0, bucket_shift_ = 0;
    std::vector<std::uint64_t> presence_;
    std::vector<std::uint8_t> sieve_;
    std::vector<std::uint32_t> starts_, positions_;
};

}  // namespace strandline::seeds
