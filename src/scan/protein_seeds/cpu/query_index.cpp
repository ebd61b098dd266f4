#include "scan/protein_seeds/cpu/query_index.hpp"

#include <atomic>
#include <numeric>

#include "scan/protein_seeds/cpu/seed_kernels.hpp"
#include "scan/protein_seeds/finder.hpp"

namespace strandline::protein_seeds {
namespace {

// Calls body(begin, end) for stretches of a text, of at most `size` bytes each, on all threads.
template <class Body>
void for_each_stretch(std::uint32_t end, std::uint32_t size, ThreadPool& pool, const Body& body) {
    pool.for_each_of_many((end + size - 1) / size, [&](std::size_t i) {
        const std::uint32_t begin = i * size;
        body(begin, std::min(end, begin + size));
    });
}

// Calls visit(bucket's counter, place) for each seed that is sought, on all threads.
template <class Visit>
void for_each_seed(const QueryIndex& index, int shape, std::uint32_t* counters, ThreadPool& pool,
                   const Visit& visit) {
    constexpr std::uint32_t kAhead = 16;
    const GroupedText& text = index.text;
    for_each_stretch(text.segments.back().end(), kKeysAtOnce, pool, [&](std::uint32_t begin, std::uint32_t end) {
        Keys keys, places;
        read_keys(index.rules, shape, &text.groups[begin], end - begin, keys);
        std::uint32_t count = 0;
        for (std::uint32_t place = begin; place < end; ++place) {
            const std::uint32_t key = keys[place - begin];
            keys[count] = key >> index.spare_bits;
            places[count] = place;
            count += is_sought(key, text.bytes[place]);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            __builtin_prefetch(&counters[keys[std::min(i + kAhead, count - 1)]], 1);
            keys[i] = visit.count(std::atomic_ref(counters[keys[i]]));
        }
        visit.place(keys, places, count);
    });
}

struct Counting {
    static std::uint32_t count(std::atomic_ref<std::uint32_t> seeds) { return seeds.fetch_add(1, std::memory_order_relaxed); }
    static void place(const Keys& /*slots*/, const Keys& /*places*/, std::uint32_t /*count*/) {}
};

// Fills each bucket from its end, which leaves its counter at its start.
struct Placing {
    static std::uint32_t count(std::atomic_ref<std::uint32_t> end) { return end.fetch_sub(1, std::memory_order_relaxed) - 1; }
    void place(const Keys& slots, const Keys& places, std::uint32_t count) const {
        for (std::uint32_t i = 0; i < count; ++i) out[slots[i]] = places[i];
    }
    std::uint32_t* out;
};

}  // namespace

GroupedText::GroupedText(const Letter* text, std::span<const TextSegment> its_segments, const SeedRules& rules,
                         std::uint8_t no_group, ThreadPool& pool)
    : bytes(text), segments(its_segments) {
    const std::uint32_t size = text_size(segments.back().end());
    std::array<std::uint8_t, 256> group_of_byte{};
    for (std::size_t byte = 0; byte < group_of_byte.size(); ++byte) group_of_byte[byte] = rules.group_of(byte, no_group);
    groups = std::make_unique_for_overwrite<std::uint8_t[]>(size);
    for_each_stretch(size, 1 << 20, pool, [&](std::uint32_t begin, std::uint32_t end) {
        std::transform(bytes + begin, bytes + end, &groups[begin], [&](Letter byte) { return group_of_byte[byte]; });
    });
    owners.resize(size / kTextBlock);
    for (std::uint32_t i = 0; i < segments.size(); ++i)
        std::fill(&owners[segments[i].begin / kTextBlock], &owners[(segments[i].end() - 1) / kTextBlock + 1], i);
}

QueryIndex::QueryIndex(const QueryText& queries, const SeedRules& its_rules, ThreadPool& pool)
    : rules(its_rules),
      text(queries.bytes.get(), queries.segments, rules, kNoQueryGroup, pool),
      spare_bits(rules.key_bits - bucket_bits(rules, queries.size())),
      shapes(rules.shape_count) {
    pool.for_each(shapes.size(), [&](std::size_t number) {
        const int shape = static_cast<int>(number);
        auto& [starts, places] = shapes[shape];
        starts.resize((std::size_t{1} << (rules.key_bits - spare_bits)) + 1);
        for_each_seed(*this, shape, starts.data(), pool, Counting{});
        std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
        places = std::make_unique_for_overwrite<std::uint32_t[]>(starts.back() + kPlacesAtOnce);
        std::fill_n(&places[starts.back()], kPlacesAtOnce, 0);
        for_each_seed(*this, shape, starts.data(), pool, Placing{places.get()});
    });
}

}  // namespace strandline::protein_seeds
