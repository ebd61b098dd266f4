#include "gpu/tape.hpp"

#include <algorithm>
#include <map>

#include "gpu/gpu_scanner.hpp"
#include "scan/segments.hpp"

namespace strandline::gpu {
namespace {

// Short bands make many small jobs, which share out evenly; much shorter ones would pack badly.
constexpr std::uint32_t kBandTiles = 4;
// Neighbouring strips report their rows together, as one region.
constexpr std::uint32_t kRegionRows = 256;

std::uint32_t divided_up(std::uint32_t count, std::uint32_t unit) { return (count + unit - 1) / unit; }

struct Placement {
    const Piece* piece;
    std::uint32_t first_strip, tape;  // Strips count along the tape.
};

struct Packing {
    TapeShape shape;
    std::vector<Placement> placements = {};
    std::vector<Band> bands = {};

    [[nodiscard]] std::uint32_t tiles() const { return bands.back().end_tile; }

    // In rows of one tape. Each step has a fixed cost, and pairing subjects costs a shuffle more for each
    // row.
    [[nodiscard]] double cost() const {
        constexpr double kStepCost = 4, kSubjectPairCost = 1.35 / 2;
        return tiles() * (shape.rows + kStepCost) *
               (shape.pairing == Pairing::subjects ? kSubjectPairCost : 1);
    }
};

// Opens a band for the longest piece left, and fills each of its tapes with the longest that still fit.
Packing pack(std::span<const Piece> pieces, TapeShape shape) {
    std::multimap<std::uint32_t, const Piece*, std::greater<>> waiting;  // By their number of strips.
    std::uint32_t strips_left = 0;
    for (const Piece& piece : pieces)
        strips_left += waiting.emplace(divided_up(piece.window.size(), shape.rows), &piece)->first;

    Packing packing{shape};
    const std::uint32_t tapes = tapes_of(shape.pairing);
    for (std::uint32_t tile = 0; !waiting.empty();) {
        const std::uint32_t tiles = std::max(divided_up(waiting.begin()->first, kLanes),
                                             std::min(kBandTiles, divided_up(strips_left, tapes * kLanes)));
        std::uint32_t used = 0;
        for (std::uint32_t tape = 0; tape < tapes; ++tape) {
            std::uint32_t strip = 0;
            for (auto fit = waiting.begin();
                 (fit = waiting.lower_bound(tiles * kLanes - strip)) != waiting.end();) {
                packing.placements.push_back({fit->second, tile * kLanes + strip, tape});
                strip += fit->first;
                waiting.erase(fit);
            }
            strips_left -= strip;
            used = std::max(used, divided_up(strip, kLanes));
        }
        packing.bands.push_back({tile, tile + used});
        tile += used;
    }
    return packing;
}

Packing cheapest_packing(std::span<const Piece> pieces, std::optional<int> forced) {
    static_assert(std::size(kTapeShapes) == kTapeShapeCount);

    if (forced) return pack(pieces, kTapeShapes[*forced]);
    std::array<Packing, kTapeShapeCount> packings;
    std::ranges::transform(kTapeShapes, packings.begin(),
                           [&](TapeShape shape) { return pack(pieces, shape); });
    return std::move(*std::ranges::min_element(packings, {}, &Packing::cost));
}

// `first_row` is the place of the piece's scores, if it has them by position.
void write_strips(const Placement& place, std::optional<std::uint32_t> first_row, const TapeRecipe& recipe,
                  Tape& tape) {
    const Interval window = place.piece->window;
    const std::uint32_t rows = tape.shape.rows, together = kRegionRows / rows;
    const std::uint32_t silent = window.begin > 0 ? recipe.warm_up / rows : 0;
    const Letters letters = recipe.strands[place.piece->strand].profile.letters();
    const auto index_of = [&](std::uint32_t strip) { return (place.first_strip + strip) * 2 + place.tape; };
    for (std::uint32_t i = 0; i < divided_up(window.size(), rows); ++i) {
        std::uint32_t* out =
            &tape.rows[std::size_t{(place.first_strip + i) * tapes_of(tape.shape.pairing) + place.tape} *
                       rows];
        for (std::uint32_t row = i * rows; row < std::min((i + 1) * rows, window.size()); ++row)
            *out++ = first_row ? *first_row + row : letters[window.begin + row];
        Strip& strip = tape.strips[index_of(i)];
        strip.is_whole = letters.size() <= recipe.whole_length;
        strip.strand = place.piece->strand - tape.first_strand;
        strip.top = i > 0 ? Strip::Top::strip : window.begin > 0 ? Strip::Top::warm_up : Strip::Top::edge;
        if (i >= silent) {
            const std::uint32_t leader = i - (i - silent) % together;
            strip.leader = index_of(leader);
            strip.rows = {window.begin + leader * rows,
                          window.begin + std::min((leader + together) * rows, window.size())};
        }
        if (tape.shape.pairing == Pairing::subjects) tape.strips[index_of(i) + 1] = strip;
    }
}

void add_letters(std::span<const Piece> pieces, const TapeRecipe& recipe, Tape& tape) {
    for (std::uint32_t strand = tape.first_strand; strand <= pieces.back().strand; ++strand) {
        const Letters letters = recipe.strands[strand].profile.letters();
        const std::uint32_t begin = tape.letters.size();
        if (letters.size() <= recipe.whole_length)
            tape.letters.insert(tape.letters.end(), letters.begin(), letters.end());
        tape.strands.push_back({begin, static_cast<std::uint32_t>(tape.letters.size())});
    }
}

// Returns the place of each piece. The pieces of one strand adjoin, and share the places of their overlaps.
std::vector<std::uint32_t> add_scores(std::span<const Piece> pieces, const TapeRecipe& recipe, Tape& tape) {
    std::vector<const ScoreRow*> rows(kScoreRun);
    std::vector<std::uint32_t> firsts;
    for (std::size_t next = 0; next < pieces.size();) {
        const auto [strand, first_window] = pieces[next];
        const std::uint32_t begin = rows.size();
        for (; next < pieces.size() && pieces[next].strand == strand; ++next)
            firsts.push_back(begin + pieces[next].window.begin - first_window.begin);
        const Profile& whole = recipe.strands[strand].profile;
        for (const ScoreRow& row :
             whole.part({first_window.begin, pieces[next - 1].window.end}).distinct_rows())
            rows.push_back(&row);
        tape.strands.push_back({begin, begin + (whole.length() <= recipe.whole_length ? whole.length() : 0)});
        rows.resize(divided_up(rows.size(), kScoreRun) * kScoreRun);
    }
    tape.scores.assign(rows.size() * kMaxProfileLetters, -kMaxBoundScore);
    for (std::size_t run = 0; run < rows.size(); run += kScoreRun)
        for (Letter letter = 0; letter < recipe.padding; ++letter)
            for (std::size_t place = run; place < run + kScoreRun && rows[place] != nullptr; ++place)
                tape.scores[letter * rows.size() + place] = static_cast<std::int8_t>((*rows[place])[letter]);
    return firsts;
}

}  // namespace

std::vector<std::vector<Piece>> share_among_tapes(std::span<const QueryStrand> strands,
                                                  std::uint32_t whole_length, std::uint32_t warm_up,
                                                  std::uint64_t rows) {
    const auto padded = [](Interval window) { return window.size() + kMaxStripRows; };
    std::vector<std::vector<Piece>> tapes;
    std::uint64_t room = 0;
    for (std::uint32_t strand = 0; strand < strands.size(); ++strand) {
        const std::uint32_t length = strands[strand].profile.length();
        const std::vector<Interval> windows = windows_of(length, {kQueryWindow, warm_up});
        for (const Interval window : windows) {
            const bool opens_whole = length <= whole_length && window.begin == 0;
            if (room < (opens_whole ? windows.size() : 1) * padded(window)) {
                tapes.emplace_back();
                room = rows;
            }
            tapes.back().push_back({strand, window});
            room -= padded(window);
        }
    }
    return tapes;
}

Tape lay_out(std::span<const Piece> pieces, const TapeRecipe& recipe) {
    Packing packing = cheapest_packing(pieces, recipe.shape);
    Tape tape;
    tape.shape = packing.shape;
    tape.padding = recipe.padding;
    tape.first_strand = pieces.front().strand;
    tape.strips.resize(std::size_t{packing.tiles()} * kLanes * 2);
    const bool is_by_position = recipe.strands.front().profile.matrix() == nullptr;
    std::vector<std::uint32_t> firsts;
    if (is_by_position)
        firsts = add_scores(pieces, recipe, tape);
    else
        add_letters(pieces, recipe, tape);
    tape.rows.assign(std::size_t{packing.tiles()} * kLanes * tapes_of(tape.shape.pairing) * tape.shape.rows,
                     is_by_position ? 0 : recipe.padding);
    for (const Placement& place : packing.placements)
        write_strips(place,
                     is_by_position ? std::optional(firsts[place.piece - pieces.data()]) : std::nullopt,
                     recipe, tape);
    tape.bands = std::move(packing.bands);
    tape.longest_whole = std::ranges::max(tape.strands, {}, &StrandLetters::size).size();
    for (const Piece& piece : pieces)
        tape.counted_rows += piece.window.size() - (piece.window.begin > 0 ? recipe.warm_up : 0);
    return tape;
}

}  // namespace strandline::gpu
