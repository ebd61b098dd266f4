#include "search/loci.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace strandline {
namespace {

// How many ranges lie over each letter.
class Depths {
public:
    [[nodiscard]] std::uint64_t letters_under(unsigned depth, Interval range) const {
        std::uint64_t letters = 0;
        for (auto piece = by_end_.upper_bound(range.begin); range.begin < range.end; ++piece) {
            const std::uint32_t end = std::min(piece->first, range.end);
            if (piece->second >= depth) letters += end - range.begin;
            range.begin = end;
        }
        return letters;
    }

    void add(Interval range) {
        const auto end = std::next(cut_at(range.end));
        for (auto piece = std::next(cut_at(range.begin)); piece != end; ++piece) ++piece->second;
    }

private:
    using Pieces = std::map<std::uint32_t, unsigned>;

    Pieces::iterator cut_at(std::uint32_t place) {
        const auto piece = by_end_.lower_bound(place);
        return by_end_.try_emplace(piece, place, piece->second);
    }

    Pieces by_end_{{std::numeric_limits<std::uint32_t>::max(), 0}};
};

}  // namespace

void LocusContest::enter(const Hit& hit) {
    for (std::uint32_t place = 0; const Hsp& hsp : hit.hsps)
        footprints_.push_back({{hsp.evalue, hsp.score, hit.input_position}, hit.subject, place++, hsp.query});
}

std::vector<LocusContest::Footprint> LocusContest::kept() {
    std::sort(footprints_.begin(), footprints_.end(), [](const Footprint& a, const Footprint& b) {
        return a.subject == b.subject ? a.place < b.place : a.rank < b.rank;
    });
    Depths depths;
    std::vector<Footprint> kept;
    for (const Footprint& one : footprints_) {
        if (2 * depths.letters_under(per_locus_, one.range) >= one.range.size()) continue;
        depths.add(one.range);
        kept.push_back(one);
    }
    return kept;
}

std::vector<std::uint64_t> LocusContest::winners() {
    std::set<std::uint64_t> subjects;
    for (const Footprint& one : kept()) subjects.insert(one.subject);
    return {subjects.begin(), subjects.end()};
}

void keep_best_of_loci(std::vector<Hit>& hits, unsigned per_locus) {
    LocusContest contest(per_locus, hits);
    std::map<std::uint64_t, std::vector<std::uint32_t>> places;
    for (const LocusContest::Footprint& one : contest.kept()) places[one.subject].push_back(one.place);
    std::erase_if(hits, [&](const Hit& hit) { return !places.contains(hit.subject); });
    for (Hit& hit : hits) {
        std::vector<Hsp> kept;
        for (const std::uint32_t place : places[hit.subject]) kept.push_back(std::move(hit.hsps[place]));
        hit.hsps = std::move(kept);
    }
    sort_hits(hits);
}

}  // namespace strandline
