#include "report/table_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/labels.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"

namespace strandline {
namespace {

std::size_t digits_of(std::uint64_t number) { return std::to_string(number).size(); }

std::string percent_text(std::uint64_t part, std::uint64_t whole) {
    const unsigned percent = whole_percent(part, whole);
    return percent == 0 && part > 0 ? "<1%" : fmt::format("{}%", percent);
}

NumberColumn score_column(const QueryResult& result) {
    if (std::isnan(result.hits.front().hsps.front().bits))
        return {"Score", 6, [](const TableRow& row) { return std::to_string(row.hsp->score); }};
    return {"Bits", 6, [](const TableRow& row) {
                const double bits = row.hsp->bits;
                return bits < 99'999 ? bits_text(bits) : fmt::format("{:.0f}k", bits / 1000);
            }};
}

NumberColumn evalue_column() {
    return {"E-value", 8,
            [](const TableRow& row) { return evalue_text(row.hsp->evalue, Precision::pairwise); }};
}

NumberColumn identity_column() {
    return {"Ident", 6,
            [](const TableRow& row) { return percent_text(row.hsp->identities, row.hsp->length()); }};
}

NumberColumn query_cover_column(const QueryResult& result) {
    return {"Cover", 6, [&result](const TableRow& row) {
                return percent_text(covered_query_letters(*row.hit), result.query.letters.size());
            }};
}

NumberColumn subject_cover_column() {
    return {"Subj.cov", 9,
            [](const TableRow& row) { return percent_text(row.hsp->subject.size(), row.hit->length); }};
}

NumberColumn mismatch_column(std::size_t table_width) {
    constexpr std::size_t kWidthForWholeWord = 60;
    const std::string_view heading = table_width < kWidthForWholeWord ? "Mism" : "Mismatches";
    return {heading, heading.size(),
            [](const TableRow& row) { return std::to_string(mismatches_of(*row.hsp)); }};
}

NumberColumn gap_column() {
    return {"Gaps", 5, [](const TableRow& row) { return std::to_string(row.hsp->gaps); }};
}

// Of one side, where the other is read forwards.
NumberColumn strand_column() {
    return {"Strand", 6, [](const TableRow& row) { return std::string(1, relative_strand(*row.hsp)); }};
}

// From 1 and inclusive, the lower end first.
NumberColumn range_column(const QueryResult& result, AlignmentSide side) {
    const auto text = [side](const Hsp& hsp) {
        const Interval range = side == AlignmentSide::query ? hsp.query : hsp.subject;
        return fmt::format("{}-{}", range.begin + 1, range.end);
    };
    std::uint32_t highest = 0;
    for (const Hit& hit : result.hits)
        for (const Hsp& hsp : hit.hsps)
            highest = std::max(highest, (side == AlignmentSide::query ? hsp.query : hsp.subject).end);
    const std::string_view heading = side == AlignmentSide::query ? "On query" : "On subject";
    return {heading, std::max(heading.size(), 2 * digits_of(highest) + 1),
            [text](const TableRow& row) { return text(*row.hsp); }};
}

// A column that is shown if it leaves the subject's title so much room.
struct ColumnOffer {
    NumberColumn column;
    std::size_t least_room = 0;
};

// What a column has to leave, by how much it is missed.
constexpr std::size_t kVital = 0, kUseful = 10, kWelcome = 24, kExtra = 36, kSpare = 44;

// Each list is in the order of the table, from the left.
std::vector<ColumnOffer> subject_offers(const QueryResult& result, std::size_t width) {
    constexpr std::size_t kWidthForShares = 72;
    std::vector<ColumnOffer> offers = {{score_column(result)}, {evalue_column()}};
    if (width >= kWidthForShares)
        offers.insert(offers.end(), {{identity_column()}, {query_cover_column(result)}});
    return offers;
}

std::vector<ColumnOffer> locus_offers(const QueryResult& result, SearchMode mode) {
    std::vector<ColumnOffer> offers = {{range_column(result, AlignmentSide::query), kVital},
                                       {identity_column(), kUseful},
                                       {subject_cover_column(), kUseful},
                                       {score_column(result), kExtra},
                                       {evalue_column(), kWelcome},
                                       {range_column(result, AlignmentSide::subject), kSpare}};
    if (mode != SearchMode::blastp) offers.insert(offers.begin() + 1, {strand_column(), kVital});
    return offers;
}

std::vector<ColumnOffer> site_offers(const QueryResult& result, SearchMode mode, std::size_t width) {
    std::vector<ColumnOffer> offers = {{range_column(result, AlignmentSide::subject)}};
    if (mode != SearchMode::blastp) offers.push_back({strand_column()});
    offers.push_back({mismatch_column(width)});
    bool has_gaps = false, has_parts = false;
    for (const Hit& hit : result.hits) {
        for (const Hsp& hsp : hit.hsps) {
            has_gaps |= hsp.gaps > 0;
            has_parts |= hsp.query.size() < result.query.letters.size();
        }
    }
    // Without these, few mismatches would make any alignment look like a match of the whole query.
    if (has_gaps) offers.push_back({gap_column(), kUseful});
    if (has_parts) offers.push_back({range_column(result, AlignmentSide::query), kUseful});
    return offers;
}

// Takes the most needed first, and their widths from `room`.
std::vector<NumberColumn> accept_offers(std::vector<ColumnOffer> offers, std::size_t& room) {
    std::vector<ColumnOffer*> by_need;
    by_need.reserve(offers.size());
    for (ColumnOffer& offer : offers) by_need.push_back(&offer);
    std::ranges::stable_sort(by_need, {}, &ColumnOffer::least_room);
    for (ColumnOffer* offer : by_need) {
        if (room > offer->column.width + offer->least_room)
            room -= offer->column.width + 1;
        else
            offer->column.width = 0;
    }
    std::vector<NumberColumn> columns;
    for (ColumnOffer& offer : offers)
        if (offer.column.width > 0) columns.push_back(std::move(offer.column));
    return columns;
}

// No row's number is higher.
std::size_t highest_row_number(const QueryResult& result, TableLayout layout) {
    return layout == TableLayout::loci ? result.alignment_count() : result.hits.size();
}

}  // namespace

TableColumns table_columns(const QueryResult& result, TableLayout layout, SearchMode mode,
                           std::size_t width) {
    constexpr std::size_t kRoomForOrganisms = 20, kWidestOrganism = 32;
    TableColumns columns{.layout = layout};
    if (result.hits.empty()) return columns;
    const bool has_organisms =
        std::ranges::any_of(result.hits, [](const Hit& hit) { return !hit.taxa.empty(); });
    columns.rank_width = std::max<std::size_t>(3, digits_of(highest_row_number(result, layout)));
    std::size_t room = width - columns.rank_width - kTableGap.size();
    if (layout == TableLayout::subjects) {
        columns.bar_width = std::clamp<std::size_t>(width / (has_organisms ? 10 : 5), 8, 32);
        room -= kTableGap.size() + columns.bar_width;
    }
    columns.numbers = accept_offers(layout == TableLayout::subjects ? subject_offers(result, width)
                                    : layout == TableLayout::loci   ? locus_offers(result, mode)
                                                                    : site_offers(result, mode, width),
                                    room);
    if (has_organisms && room >= kRoomForOrganisms) {
        columns.organism_width = std::min(room / 2 - 1, kWidestOrganism);
        room -= kTableGap.size() + columns.organism_width;
    }
    columns.subject_width = room;
    return columns;
}

}  // namespace strandline
