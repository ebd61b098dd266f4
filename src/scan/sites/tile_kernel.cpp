#include "scan/sites/tile_kernel.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "support/sized_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/sites/tile_kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strandline::sites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordLanes = hn::ScalableTag<std::uint64_t>;
constexpr std::uint32_t kLanesOfWord = hn::MaxLanes(WordLanes());
// The compiler's own vector, whose operators the code that is shared with the GPU can use.
using Word [[gnu::vector_size(kLanesOfWord * sizeof(std::uint64_t)), gnu::may_alias]] = std::uint64_t;

std::uint32_t word_bits() { return 64 * kLanesOfWord; }

// First come planes that say where each letter is; the others follow from those.
const Word* make_planes(const SiteTile& tile, const Probes& probes, std::uint32_t rows) {
    constexpr std::size_t kLanesOfPlane = std::size_t{kPlaneRows} * kLanesOfWord;
    thread_local const auto kMemory = hwy::AllocateAligned<std::uint64_t>(2 * kLanesOfPlane * kMostPlanes);
    if (!kMemory) throw std::bad_alloc();
    std::uint64_t *const planes = kMemory.get(), *const letters = planes + kLanesOfPlane * kMostPlanes;
    const std::size_t used = std::size_t{rows} * kLanesOfWord;
    for (std::uint32_t letter = 0; letter < probes.letter_codes; ++letter)
        std::fill_n(letters + letter * kLanesOfPlane, used, 0);
    for (std::size_t i = 0; i < tile.segments.size() && tile.segments[i].letters.size() > tile.first_row;
         ++i) {
        const Letters rest = tile.segments[i].letters.subspan(tile.first_row);
        const std::uint64_t bit = std::uint64_t{1} << i % 64;
        std::uint64_t* row = letters + i / 64;
        for (const Letter letter : rest.first(std::min<std::size_t>(rows, rest.size()))) {
            row[letter * kLanesOfPlane] |= bit;
            row += kLanesOfWord;
        }
    }
    std::fill_n(planes, used, 0);
    for (std::size_t plane = 1; plane < probes.planes.size(); ++plane) {
        std::uint64_t* const mismatches = planes + plane * kLanesOfPlane;
        std::fill_n(mismatches, used, ~std::uint64_t{0});
        for (LetterSet left = probes.planes[plane]; left != 0; left &= left - 1) {
            const std::uint64_t* const matches = letters + std::countr_zero(left) * kLanesOfPlane;
            for (std::size_t i = 0; i < used; ++i) mismatches[i] &= ~matches[i];
        }
    }
    return reinterpret_cast<const Word*>(planes);
}

template <int kDigits>
HWY_FLATTEN void find_probes(const SiteTile& tile, const Probes& probes, unsigned allowed, Finds& finds) {
    const auto are_all_set = [](const Word& word) HWY_ATTR {
        const WordLanes lanes;
        const auto clear = hn::Not(hn::LoadU(lanes, reinterpret_cast<const std::uint64_t*>(&word)));
        return hn::AllTrue(lanes, hn::Eq(clear, hn::Zero(lanes)));
    };
    const std::uint32_t starts = std::min<std::size_t>(
        kTileRows, tile.segments.front().letters.size() + 1 - probes.shortest - tile.first_row);
    const Word* const planes = make_planes(tile, probes, starts + kRowsAtOnce + probes.longest);
    for (std::uint32_t strand = 0; strand < probes.steps_of.size(); ++strand) {
        const Interval range = probes.steps_of[strand];
        const std::span steps(probes.steps.data() + range.begin, range.size());
        for (std::uint32_t start = 0; start < starts; start += kRowsAtOnce) {
            Word too_many[kRowsAtOnce];
            if (!count_mismatches<kDigits, 1>(planes + start, steps, allowed, too_many, are_all_set))
                continue;
            for (std::uint32_t row = 0; row < kRowsAtOnce; ++row) {
                const Word found = ~too_many[row];
                for (std::uint32_t lane = 0; lane < kLanesOfWord; ++lane)
                    if (found[lane] != 0)
                        finds.add(strand, tile.first_segment + 64 * lane, tile.first_row + start + row,
                                  found[lane]);
            }
        }
    }
}

void find_in_tile(const SiteTile& tile, const Probes& probes, unsigned allowed, Finds& finds) {
    with_digits_for(allowed, [&](auto digits) { find_probes<digits()>(tile, probes, allowed, finds); });
}

}  // namespace strandline::sites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline::sites {

HWY_EXPORT(word_bits);
HWY_EXPORT(find_in_tile);

std::uint32_t segments_in_word() { return HWY_DYNAMIC_DISPATCH(word_bits)(); }

void scan_tile(const SiteTile& tile, const Probes& probes, unsigned allowed, Finds& finds) {
    HWY_DYNAMIC_DISPATCH(find_in_tile)(tile, probes, allowed, finds);
}

}  // namespace strandline::sites
#endif
