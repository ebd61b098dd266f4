#include "scan/seeds/word_index.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace strandline::seeds {
namespace {

constexpr std::uint32_t kStretch = 256;
constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15, kOtherOddMultiplier = 0xc2b2ae3d27d4eb4f;

// A stop follows each part.
std::uint32_t text_letters(std::span<const Part> parts) {
    std::uint32_t letters = 0;
    for (const Part& part : parts) letters += part.loaded.size() + 1;
    return letters;
}

struct TableBits {
    unsigned buckets, presence;
};

TableBits table_bits(std::uint64_t letters, const Sampling& sampling) {
    const unsigned count_bits = std::bit_width(letters / sampling.query_step + 1);
    return {std::min(std::max(count_bits, 14U), 2 * sampling.key_letters),
            std::min(std::max(count_bits + 3, 17U), 2 * sampling.key_letters)};
}

std::uint64_t index_bytes(std::uint64_t letters, const Sampling& sampling) {
    const auto [buckets, presence] = table_bits(letters, sampling);
    return letters / 2 + sizeof(std::uint32_t) * (letters / sampling.query_step + (1ULL << buckets)) +
           (1ULL << presence) / 8;
}

bool suits_a_sieve(const Sampling& sampling, double query_letters) {
    constexpr double kMostKeys = 8192;
    return sampling.subject_step % 4 == 0 && query_letters / sampling.query_step <= kMostKeys;
}

double nanoseconds(const Sampling& sampling, double query_letters, double subject_letters) {
    // Rough figures for each. Real DNA repeats itself, so a letter counts for less than two bits.
    constexpr double kIndexing = 12, kProbe = 1.5, kSifting = 0.6, kLookUp = 6, kHit = 6,
                     kBitsPerLetter = 1.9;
    const double keys = query_letters / sampling.query_step, probes = subject_letters / sampling.subject_step;
    const double hits = keys / std::exp2(kBitsPerLetter * sampling.key_letters);
    const double probe = suits_a_sieve(sampling, query_letters) ? kSifting : kProbe;
    return keys * kIndexing + probes * (probe + std::min(hits, 1.0) * kLookUp + hits * kHit);
}

}  // namespace

Sampling choose_sampling(const WordShape& word, std::uint64_t query_letters, std::uint64_t subject_letters,
                         std::uint64_t bytes) {
    if (word.is_spaced()) return {word.length, 1, 1, word.masks};
    constexpr double kMostSlowdown = 8;
    std::vector<Sampling> choices;
    const unsigned longest_period = std::min(word.length, kWordLetters);
    for (unsigned query_step = 1; query_step <= longest_period; ++query_step)
        for (unsigned subject_step = 1; query_step * subject_step <= longest_period; ++subject_step)
            if (std::gcd(query_step, subject_step) == 1)
                choices.push_back({std::min(word.length - query_step * subject_step + 1, kWordLetters),
                                   query_step, subject_step});
    const auto time = [&](const Sampling& choice) {
        return nanoseconds(choice, query_letters, subject_letters);
    };
    const double slowest = kMostSlowdown * time(std::ranges::min(choices, {}, time));
    std::erase_if(choices, [&](const Sampling& choice) { return time(choice) > slowest; });
    return std::ranges::min(choices, {}, [&](const Sampling& choice) {
        return std::pair(std::max(bytes, index_bytes(query_letters, choice)), time(choice));
    });
}

template <class Visit>
void WordIndex::for_each_key(const Visit& visit) const {
    const std::uint32_t step = sampling_.query_step;
    const std::uint64_t mask = letter_mask(sampling_.key_letters);
    for (const Part& part : parts_) {
        const std::uint32_t begin = (part.in_text(part.owned.begin) + step - 1) / step * step;
        const std::uint32_t end =
            std::min(part.in_text(part.owned.end) + sampling_.period(), part.text_end());
        for (std::uint32_t at = begin; at < end; at += step)
            if ((text_.stops(at) & mask) == 0)
                for (const std::uint64_t bits : sampling_.masks) visit(hash(text_.bases(at) & bits), at);
    }
}

WordIndex::WordIndex(std::span<const QueryStrand> strands, std::span<const Part> parts, Sampling sampling)
    : sampling_(std::move(sampling)),
      parts_(parts.begin(), parts.end()),
      text_(text_letters(parts)),
      multiplier_(kOddMultiplier << (64 - 2 * sampling_.key_letters)),
      sieve_multiplier_(kOtherOddMultiplier << (64 - 2 * sampling_.key_letters)) {
    pack(strands);
    const auto [bucket_bits, presence_bits] = table_bits(text_letters(parts), sampling_);
    bucket_shift_ = 64 - bucket_bits;
    presence_shift_ = 64 - presence_bits;
    presence_.resize((1ULL << presence_bits) / 64 + 1);
    starts_.resize((1ULL << bucket_bits) + 1);
    if (suits_a_sieve(sampling_, text_letters(parts))) sieve_.resize(1U << kSieveBits);

    for_each_key([&](std::uint64_t hash, std::uint32_t at) {
        const std::uint64_t bit = hash >> presence_shift_;
        presence_[bit / 64] |= 1ULL << bit % 64;
        if (has_sieve()) sieve_[sieve_place(text_.bases(at))] = 1;
        ++starts_[hash >> bucket_shift_];
    });
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    positions_.resize(starts_.back());
    for_each_key(
        [&](std::uint64_t hash, std::uint32_t at) { positions_[--starts_[hash >> bucket_shift_]] = at; });
}

void WordIndex::pack(std::span<const QueryStrand> strands) {
    std::uint32_t at = PackedText::kPadding;
    text_.stop(0, at);
    for (std::uint32_t index = 0; index < parts_.size(); ++index) {
        Part& part = parts_[index];
        const QueryStrand& strand = strands[part.owner];
        part.text_begin = at;
        text_.put(at, strand.profile.letters().subspan(part.loaded.begin, part.loaded.size()));
        for (const Interval masked : strand.masked) {
            const std::uint32_t begin = std::max(masked.begin, part.loaded.begin),
                                end = std::min(masked.end, part.loaded.end);
            if (begin < end) text_.stop(part.in_text(begin), part.in_text(end));
        }
        at = part.text_end() + 1;
        text_.stop(at - 1, at);
        first_parts_.resize(at / kStretch + 1, index);
    }
}

const Part& WordIndex::part_at(std::uint32_t at) const {
    const Part* part = &parts_[first_parts_[at / kStretch]];
    while (part->text_end() <= at) ++part;
    return *part;
}

}  // namespace strandline::seeds
