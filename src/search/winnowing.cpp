#include "search/winnowing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "search/contest.hpp"
#include "search/ranking.hpp"

namespace strandline {
namespace {

// Alignments on different tracks are never compared. The tracks lie end to end on one line, this far apart.
constexpr std::int64_t kTrackLength = 1LL << 36;

// An alignment's place on the query, in the letters that are aligned.
struct Footprint {
    std::int64_t begin, length;
    const Hsp* hsp;
    std::uint64_t input_position;

    [[nodiscard]] std::int64_t end() const { return begin + length; }
};

enum class Tracks { by_frame, by_direction };

// DNA's two strands share a track, since Hsp::query_frame is 1 for both.
std::vector<Footprint> footprints_of(const QueryResult& result, SearchMode mode, Tracks tracks) {
    const std::int64_t width = translates_query(mode) ? 3 : 1;
    std::vector<Footprint> footprints;
    for (const Hit& hit : result.hits)
        for (const Hsp& hsp : hit.hsps) {
            const int frame = hsp.query_frame;
            const std::int64_t begin =
                frame < 0 ? std::ssize(result.query.letters) - hsp.query.end : hsp.query.begin;
            const int track = tracks == Tracks::by_frame ? frame : std::clamp(frame, -1, 1);
            footprints.push_back(
                {track * kTrackLength + begin / width, hsp.query.size() / width, &hsp, hit.input_position});
        }
    return footprints;
}

enum class Remnants { share_fate, stand_alone };

// Erases the alignments that do not stay, and returns the flags that are left. BLAST's first round comes
// before its final extensions. So where the alignment that cut another has lost, no remnant arises: the
// extension goes on along the loser's path, and loses as well.
std::vector<bool>::const_iterator erase_losers(std::vector<Hsp>& hsps,
                                               std::vector<bool>::const_iterator flags, Remnants remnants) {
    const bool has_remnants = remnants == Remnants::share_fate && std::ranges::any_of(hsps, &Hsp::cut_by);
    std::map<int, bool> stays_with_score;
    std::vector<Hsp> kept;
    for (Hsp& hsp : hsps) {
        bool stays = *flags++;
        if (has_remnants) {
            const auto better = stays_with_score.find(hsp.cut_by);
            stays &= better == stays_with_score.end() || better->second;
            stays_with_score[hsp.score] |= stays;
        }
        if (stays) kept.push_back(std::move(hsp));
    }
    hsps = std::move(kept);
    return flags;
}

// It must overlap half of the other, and lead in a sum in which a share of score counts twice as much as the
// same share of length.
bool dominates(const Footprint& one, const Footprint& other) {
    if (2 * (std::min(one.end(), other.end()) - std::max(one.begin, other.begin)) < other.length)
        return false;
    const auto claim = [](const Footprint& own, const Footprint& rival) {
        return std::pair(
            static_cast<double>(own.hsp->score) * static_cast<double>(2 * own.length + rival.length),
            own.hsp->score);
    };
    if (claim(one, other) != claim(other, one)) return claim(one, other) > claim(other, one);
    return std::tie(one.input_position, one.hsp->subject.begin) <=
           std::tie(other.input_position, other.hsp->subject.begin);
}

std::vector<bool> cull(std::span<const Footprint> footprints, unsigned limit) {
    std::vector<Entrant> entrants;
    // What dominates another holds its middle, and has more than half its score.
    for (const Footprint& one : footprints) {
        const std::int64_t middle = one.begin + one.length / 2;
        entrants.push_back(
            {{one.begin, one.end(), 0, 2.0 * one.hsp->score + 1}, {middle, middle, 0, 1.0 * one.hsp->score}});
    }
    return survivors(entrants, limit, [&](std::size_t one, std::size_t other) {
        return dominates(footprints[one], footprints[other]);
    });
}

std::vector<bool> keep_best_hits(std::span<const Footprint> footprints, BestHitRule rule) {
    std::vector<Entrant> entrants;
    for (const Footprint& one : footprints) {
        const auto length = static_cast<double>(one.length);
        const auto overhang = static_cast<std::int64_t>(length * rule.overhang);
        const double evalue = std::isnan(one.hsp->evalue) ? 0 : one.hsp->evalue,
                     density = one.hsp->score / length;
        entrants.push_back(
            {{one.begin - overhang, one.end() + overhang, evalue, density * (1 - rule.score_edge)},
             {one.begin, one.end(), evalue, density}});
    }
    return survivors(entrants, 1);
}

// Who survives depends on the order of entry. BLAST has two rounds: a lenient one as the subjects are
// searched, and one for the rest, best first.
template <class Round>
void play_two_rounds(QueryResult& result, SearchMode mode, Tracks tracks, const Round& round) {
    std::ranges::sort(result.hits, {}, &Hit::input_position);
    for (const bool is_lenient : {true, false}) {
        const std::vector<bool> stays = round(footprints_of(result, mode, tracks), is_lenient);
        auto next = stays.begin();
        for (Hit& hit : result.hits)
            next = erase_losers(hit.hsps, next, is_lenient ? Remnants::share_fate : Remnants::stand_alone);
        std::erase_if(result.hits, [](const Hit& hit) { return hit.hsps.empty(); });
        sort_hits(result.hits);
    }
}

}  // namespace

void winnow(QueryResult& result, const SearchOptions& options) {
    constexpr unsigned kSpareLives = 3;
    if (const unsigned limit = options.culling_limit; limit != 0)
        play_two_rounds(result, options.mode, Tracks::by_frame, [&](const auto& footprints, bool is_lenient) {
            return cull(footprints, is_lenient && limit > 1 ? std::max(limit, limit + kSpareLives) : limit);
        });
    if (const std::optional<BestHitRule> rule = options.best_hit)
        play_two_rounds(
            result, options.mode, Tracks::by_direction, [&](const auto& footprints, bool is_lenient) {
                return keep_best_hits(footprints, {is_lenient ? 0 : rule->overhang, rule->score_edge});
            });
}

void drop_covered(std::vector<Hsp>& hsps, SearchMode mode) {
    const std::int64_t slack = translates_query(mode) ? 3 * 3 : 3;
    // An alignment of DNA meets those of its own strand first.
    for (const bool is_by_strand : {true, false}) {
        if (is_by_strand && mode != SearchMode::blastn) continue;
        std::vector<Entrant> entrants;
        for (const Hsp& hsp : hsps) {
            const std::int64_t track = kTrackLength * (is_by_strand ? hsp.subject_frame : hsp.query_frame),
                               begin = track + hsp.query.begin, end = track + hsp.query.end;
            const double strength = -static_cast<double>(entrants.size());
            entrants.push_back({{begin - slack, end + slack, 0, strength}, {begin, end, 0, strength}});
        }
        const std::vector<bool> stays = survivors(entrants, 1);
        erase_losers(hsps, stays.begin(), Remnants::share_fate);
    }
}

}  // namespace strandline
