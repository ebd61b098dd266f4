#include "scan/protein_seeds/cpu/query_index.hpp"

#include <atomic>
#include <numeric>

#include "scan/protein_seeds/cpu/seed_kernels.hpp"
#include "scan/protein_seeds/finder.hpp"
#include "support/large_array.hpp"

namespace strandline::protein_seeds {
namespace {

constexpr std::uint32_t kLongStretch = 1 << 20;

// Calls body(begin, end) for stretches of at most `size`, on all threads.
template <class Body>
void for_each_stretch(std::uint32_t end, std::uint32_t size, ThreadPool& pool, const Body& body) {
    pool.for_each_of_many((end + size - 1) / size, [&](std::size_t i) {
        const std::uint32_t begin = i * size;
        body(begin, std::min(end, begin + size));
    });
}

int filter_bits(const SeedRules& rules, std::uint64_t text_bytes) {
    constexpr int kMostThatStayCached = 21;
    return std::min({rules.key_bits, bucket_bits(rules, text_bytes) + 4, kMostThatStayCached});
}

// Counts the seeds of each bucket. Given `places`, it fills the filter, and each bucket from its end,
// which leaves the bucket's counter at its start.
void visit_seeds(const QueryIndex& index, int shape, std::uint32_t* counters, std::uint32_t* places,
                 ThreadPool& pool) {
    constexpr std::uint32_t kAhead = 16;
    const GroupedText& text = index.text;
    std::uint32_t* const filter = index.shapes[shape].filter.get();
    for_each_stretch(
        text.segments.back().end(), kKeysAtOnce, pool, [&](std::uint32_t begin, std::uint32_t end) {
            Keys keys, sought, slots;
            read_keys(index.rules, shape, &text.groups[begin], end - begin, keys);
            std::uint32_t count = 0;
            for (std::uint32_t place = begin; place < end; ++place) {
                const std::uint32_t key = keys[place - begin];
                keys[count] = key;
                sought[count] = place;
                count += is_sought(key, text.bytes[place]);
            }
            for (std::uint32_t i = 0; i < count; ++i) {
                __builtin_prefetch(&counters[keys[std::min(i + kAhead, count - 1)] >> index.spare_bits], 1);
                const std::atomic_ref counter(counters[keys[i] >> index.spare_bits]);
                slots[i] = places != nullptr ? --counter : ++counter;
            }
            for (std::uint32_t i = 0; places != nullptr && i < count; ++i) {
                places[slots[i]] = sought[i];
                const std::uint32_t bit = keys[i] >> index.unfiltered_bits;
                const std::atomic_ref word(filter[bit / 32]);
                if ((word >> bit % 32 & 1) == 0) word |= 1U << bit % 32;
            }
        });
}

std::unique_ptr<std::uint32_t[]> make_zeros(std::uint32_t count, ThreadPool& pool) {
    auto zeros = make_large_array<std::uint32_t>(count);
    for_each_stretch(count, kLongStretch, pool, [&](std::uint32_t begin, std::uint32_t end) {
        std::fill(zeros.get() + begin, zeros.get() + end, 0);
    });
    return zeros;
}

// Makes each number the sum of all up to it.
void add_up(std::span<std::uint32_t> numbers, ThreadPool& pool) {
    std::vector<std::uint32_t> sums(numbers.size() / kLongStretch + 1);
    for_each_stretch(numbers.size(), kLongStretch, pool, [&](std::uint32_t begin, std::uint32_t end) {
        sums[begin / kLongStretch] = std::reduce(numbers.data() + begin, numbers.data() + end);
    });
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    for_each_stretch(numbers.size(), kLongStretch, pool, [&](std::uint32_t begin, std::uint32_t end) {
        if (begin > 0) numbers[begin] += sums[begin / kLongStretch - 1];
        std::partial_sum(numbers.data() + begin, numbers.data() + end, numbers.data() + begin);
    });
}

}  // namespace

GroupedText::GroupedText(const Letter* text, std::span<const TextSegment> its_segments,
                         const SeedRules& rules, std::uint8_t no_group, ThreadPool& pool)
    : bytes(text), segments(its_segments) {
    const std::uint32_t size = text_size(segments.back().end());
    groups = make_large_array<std::uint8_t>(size);
    for_each_stretch(size - kPairedAfter, kLongStretch, pool, [&](std::uint32_t begin, std::uint32_t end) {
        write_groups(rules, no_group, {bytes + begin, bytes + end + kPairedAfter}, &groups[begin]);
    });
    std::fill_n(&groups[size - kPairedAfter], kPairedAfter, no_group | no_group << 4);  // Of spacers.
    owners.resize(size / kTextBlock);
    for (std::uint32_t i = 0; i < segments.size(); ++i)
        std::fill(&owners[segments[i].begin / kTextBlock], &owners[(segments[i].end() - 1) / kTextBlock + 1],
                  i);
}

std::uint64_t QueryIndex::bytes(const SeedRules& rules, std::uint64_t text_bytes) {
    const std::uint64_t filter_bytes = (1ULL << filter_bits(rules, text_bytes)) / 8;
    return index_bytes(rules, text_bytes) + rules.shape_count * filter_bytes + text_bytes * 5 / 4;
}

QueryIndex::QueryIndex(const QueryText& queries, const SeedRules& its_rules, ThreadPool& pool)
    : rules(its_rules),
      text(queries.bytes.get(), queries.segments, rules, kNoQueryGroup, pool),
      spare_bits(rules.key_bits - bucket_bits(rules, queries.size())),
      unfiltered_bits(rules.key_bits - filter_bits(rules, queries.size())),
      shapes(rules.shape_count) {
    pool.for_each(shapes.size(), [&](std::size_t number) {
        const int shape = static_cast<int>(number);
        auto& [starts, places, filter] = shapes[shape];
        const std::uint32_t buckets = 1U << (rules.key_bits - spare_bits);
        starts = make_zeros(buckets + 1, pool);
        filter = make_zeros((1U << (rules.key_bits - unfiltered_bits)) / 32, pool);
        visit_seeds(*this, shape, starts.get(), nullptr, pool);
        add_up({starts.get(), buckets + 1}, pool);
        places = make_large_array<std::uint32_t>(starts[buckets] + kPlacesAtOnce);
        std::fill_n(&places[starts[buckets]], kPlacesAtOnce, 0);
        visit_seeds(*this, shape, starts.get(), places.get(), pool);
    });
}

}  // namespace strandline::protein_seeds
