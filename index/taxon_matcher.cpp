#include "index/taxon_matcher.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "sequence/seq_id.hpp"
#include "support/ascii.hpp"
#include "support/big_endian.hpp"

namespace strandline {
namespace {

// A record of the sort is a stem, a version, the whole ID if it has bars, one of these, and a taxon or a
// header's place. Zero bytes end the first three.
enum Kind : char { kRow, kHeaderOfOneVersion, kHeaderOfAnyVersion };

struct SplitId {
    std::string_view stem, version;
};

SplitId split_version(std::string_view id) {
    const std::size_t dot = id.rfind('.');
    if (dot == std::string_view::npos || !ascii::is_number(id.substr(dot + 1))) return {id, {}};
    return {id.substr(0, dot), id.substr(dot + 1)};
}

bool has_bars(std::string_view id) { return id.find('|') != std::string_view::npos; }

void begin_record(std::string& record, SplitId key, std::string_view id, Kind kind) {
    record.clear();
    for (const std::string_view part : {key.stem, key.version, has_bars(id) ? id : ""})
        record.append(part).append(1, '\0');
    record += static_cast<char>(kind);
}

// Four bits of one word, so that a look-up reads memory once. The word is chosen by the hash's low bits.
std::uint64_t filter_bits(std::uint64_t hash) {
    std::uint64_t bits = 0;
    for (int shift = 40; shift < 64; shift += 6) bits |= std::uint64_t{1} << (hash >> shift & 63);
    return bits;
}

// Takes the sorted records. Those of one ID adjoin, the rows first; so do those of a version, and of a stem.
class Join {
public:
    explicit Join(RecordSorter& matches) : matches_(matches) {}

    void take(std::string_view record) {
        const std::size_t stem_end = record.find('\0') + 1, version_end = record.find('\0', stem_end) + 1,
                          id_end = record.find('\0', version_end) + 1;
        const std::size_t shared = std::ranges::mismatch(id_, record).in1 - id_.begin();
        if (shared < id_end) of_id_.clear();
        if (shared < version_end) end_version();
        if (shared < stem_end) end_stem();
        id_ = record.substr(0, id_end);
        const std::string_view rest = record.substr(id_end + 1);
        if (record[id_end] == kRow)
            of_version_.insert(of_id_.emplace_back(big_endian(rest)));
        else if (!add_matches(rest, of_id_))
            without_id_.emplace_back(record.substr(id_end));
    }

    void finish() {
        end_version();
        end_stem();
    }

private:
    void end_version() {
        for (const std::string_view header : without_id_)
            if (!add_matches(header.substr(1), of_version_) && header.front() == kHeaderOfAnyVersion)
                without_version_.emplace_back(header.substr(1));
        without_id_.clear();
        if (!of_version_.empty()) of_stem_ = std::exchange(of_version_, {});
    }

    void end_stem() {
        for (const std::string& place : without_version_) add_matches(place, of_stem_);
        without_version_.clear();
        of_stem_.clear();
    }

    // False if there are none.
    template <class Taxa>
    bool add_matches(std::string_view place, const Taxa& taxa) {
        for (const TaxonId taxon : taxa) {
            append_big_endian(match_.assign(place), taxon);
            matches_.add(match_);
        }
        return !taxa.empty();
    }

    RecordSorter& matches_;
    std::string id_, match_;
    std::vector<TaxonId> of_id_;
    std::set<TaxonId> of_version_, of_stem_;  // The second has those of the last version that had any.
    // The headers that wait for the end of their version, each with its Kind, and for that of their stem.
    std::vector<std::string> without_id_, without_version_;
};

// Each of the two sorts and the filter get a third. A sorter's buffers may grow to twice what they hold.
std::size_t sorter_memory(std::uint64_t memory) {
    return std::clamp<std::size_t>(memory / 6, 1 << 16, 1 << 28);
}

}  // namespace

TaxonMatcher::TaxonMatcher(Alphabet alphabet, std::uint64_t memory, const std::shared_ptr<Scratch>& scratch)
    : alphabet_(alphabet),
      memory_(memory),
      scratch_(scratch),
      by_id_(scratch, sorter_memory(memory)),
      hashes_(scratch) {}

void TaxonMatcher::add_header(std::uint64_t position, std::uint32_t header, std::string_view id) {
    if (id.empty()) return;
    const SeqId parsed = parse_seq_id(id, alphabet_);
    const SplitId key = split_version(has_bars(id) ? parsed.versioned : id);
    const bool takes_any = key.version.empty() || parsed.accession != parsed.versioned;
    begin_record(record_, key, id, takes_any ? kHeaderOfAnyVersion : kHeaderOfOneVersion);
    append_big_endian(record_, position);
    append_big_endian(record_, header);
    by_id_.add(record_);
    hashes_.put(format::hash(key.stem));
}

void TaxonMatcher::make_filter() {
    constexpr std::uint64_t kIdsPerWord = 2;
    hashes_.finish();
    const std::uint64_t wanted = std::bit_ceil(hashes_.size() / sizeof(std::uint64_t) / kIdsPerWord + 1);
    filter_.resize(std::min(wanted, std::bit_floor(memory_ / 3 / sizeof(std::uint64_t) + 1)));
    for (SpoolReader reader(hashes_); !reader.done();) {
        const auto hash = reader.get<std::uint64_t>();
        filter_[hash & (filter_.size() - 1)] |= filter_bits(hash);
    }
}

void TaxonMatcher::add_row(std::string_view id, TaxonId taxon) {
    if (taxon == kNoTaxon || id.empty()) return;
    if (filter_.empty()) make_filter();
    const std::string accession = has_bars(id) ? parse_seq_id(id, alphabet_).versioned : std::string();
    const SplitId key = split_version(accession.empty() ? id : accession);
    const std::uint64_t hash = format::hash(key.stem);
    if ((filter_bits(hash) & ~filter_[hash & (filter_.size() - 1)]) != 0) return;
    begin_record(record_, key, id, kRow);
    append_big_endian(record_, taxon);
    by_id_.add(record_);
}

void TaxonMatcher::write_matches(Spool& out) {
    filter_ = std::vector<std::uint64_t>();
    RecordSorter by_place(scratch_, sorter_memory(memory_));
    Join join(by_place);
    by_id_.drain([&](std::string_view record) { join.take(record); });
    join.finish();
    by_place.drain([&](std::string_view match) {
        out.put(format::PlacedLink{big_endian<std::uint64_t>(match), big_endian(match.substr(8)),
                                   big_endian(match.substr(12))});
    });
    out.finish();
}

}  // namespace strandline
