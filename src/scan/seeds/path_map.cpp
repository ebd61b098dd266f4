#include "scan/seeds/path_map.hpp"

#include <algorithm>

namespace strandline::seeds {
namespace {

constexpr std::uint64_t kLettersPerBin = 2048, kDiagonalsPerBin = 64;

// Positive, with room to spare on both sides.
std::uint64_t diagonal_of(std::uint32_t query, std::uint32_t subject) {
    return (1ULL << 33) + subject - query;
}

std::uint64_t bin_key(std::uint64_t query_bin, std::uint64_t diagonal_bin) {
    return query_bin << 32 | diagonal_bin;
}

std::uint64_t box_bin(std::uint64_t query, std::uint64_t subject) {
    return (query + subject) / kLettersPerBin;
}

bool contains(Region outer, Region inner) {
    return outer.query.contains(inner.query) && outer.subject.contains(inner.subject);
}

}  // namespace

void PathMap::add(const Alignment& alignment, bool hides) {
    const Region box{alignment.query, alignment.subject};
    if (!encloses(box)) {
        const std::uint64_t first = box_bin(box.query.begin, box.subject.begin),
                            last = box_bin(box.query.end, box.subject.end);
        for (std::uint64_t bin = first; bin <= last; ++bin) outer_boxes_[bin].push_back(box);
    }
    const auto owner = static_cast<std::uint32_t>(owners_.size());
    owners_.push_back({box, hides});
    for_each_run(alignment, [&](Interval query, std::uint32_t subject_begin) {
        const std::uint64_t diagonal_bin = diagonal_of(query.begin, subject_begin) / kDiagonalsPerBin;
        for (std::uint64_t bin = query.begin / kLettersPerBin; bin * kLettersPerBin < query.end; ++bin)
            runs_[bin_key(bin, diagonal_bin)].push_back({query, subject_begin, owner});
    });
}

bool PathMap::encloses(Region box) const {
    const auto bin = outer_boxes_.find(box_bin(box.query.begin, box.subject.begin));
    return bin != outer_boxes_.end() &&
           std::ranges::any_of(bin->second, [&](Region outer) { return contains(outer, box); });
}

template <class Visit>
void PathMap::for_each_near(Interval query, std::uint32_t subject_begin, std::uint32_t reach, Region box,
                            const Visit& visit) const {
    if (owners_.empty()) return;
    const std::uint64_t diagonal = diagonal_of(query.begin, subject_begin);
    const std::uint64_t lowest = diagonal - reach, highest = diagonal + reach;
    const std::uint64_t begin = query.begin - std::min(query.begin, reach),
                        end = std::uint64_t{query.end} + reach;
    for (std::uint64_t row = begin / kLettersPerBin; row * kLettersPerBin < end; ++row) {
        for (std::uint64_t band = lowest / kDiagonalsPerBin; band <= highest / kDiagonalsPerBin; ++band) {
            const auto bin = runs_.find(bin_key(row, band));
            if (bin == runs_.end()) continue;
            for (const Run& run : bin->second) {
                const std::uint64_t other = diagonal_of(run.query.begin, run.subject_begin);
                if (other >= lowest && other <= highest && run.query.begin < end && begin < run.query.end &&
                    contains(owners_[run.owner].box, box))
                    visit(run);
            }
        }
    }
}

bool PathMap::hides(Region box) const {
    const auto for_each_at = [&](std::uint32_t query, std::uint32_t subject, const auto& visit) {
        for_each_near({query, query + 1}, subject, separation_ - 1, box, visit);
    };
    bool hidden = false;
    for_each_at(box.query.begin, box.subject.begin, [&](const Run& first) {
        if (hidden || !owners_[first.owner].hides) return;
        for_each_at(box.query.end - 1, box.subject.end - 1,
                    [&](const Run& last) { hidden |= last.owner == first.owner; });
    });
    return hidden;
}

bool PathMap::takes(Anchor pair, Region box) const {
    bool taken = false;
    for_each_near({pair.query, pair.query + 1}, pair.subject, 0, box, [&](const Run&) { taken = true; });
    return taken;
}

std::vector<Interval> PathMap::shared(const Alignment& alignment, Region box) const {
    std::vector<Interval> positions;
    for_each_run(alignment, [&](Interval query, std::uint32_t subject_begin) {
        for_each_near(query, subject_begin, 0, box, [&](const Run& run) {
            positions.push_back({std::max(query.begin, run.query.begin), std::min(query.end, run.query.end)});
        });
    });
    std::ranges::sort(positions);
    return positions;
}

}  // namespace strandline::seeds
