#include "index/blast/taxa/name_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "index/blast/volume_file.hpp"
#include "index/format.hpp"
#include "support/big_endian.hpp"

namespace strandline::blast {
namespace {

constexpr std::uint32_t kMark = 0x8739;
constexpr std::uint64_t kHeadBytes = 24, kEntryBytes = 8;

constexpr std::uint64_t place_of(std::uint64_t entry) { return kHeadBytes + kEntryBytes * entry; }

// False unless there are four, with tabs between.
bool take_names(std::string_view text, TaxonRecord& record) {
    for (std::string* name : {&record.name, &record.common_name, &record.blast_name}) {
        const std::size_t tab = text.find('\t');
        if (tab == std::string_view::npos) return false;
        *name = text.substr(0, tab);
        text.remove_prefix(tab + 1);
    }
    record.superkingdom = text;
    return text.find('\t') == std::string_view::npos;
}

}  // namespace

NameTable::NameTable(const std::string& index_path, const std::string& text_path)
    : index_(index_path, cache_), text_(text_path, cache_) {
    if (number_at(0) != kMark) index_.damaged("it is not BLAST's index of taxa's names");
    count_ = number_at(4);
    if (index_.size() != place_of(count_))
        index_.damaged("its size does not fit its number of taxa; is the file truncated?");
}

std::string NameTable::bytes_at(const CachedFile& file, std::uint64_t offset, std::uint64_t count) const {
    const std::lock_guard lock(mutex_);
    return file.read(offset, count);
}

std::uint32_t NameTable::number_at(std::uint64_t offset) const {
    return big_endian(bytes_at(index_, offset, 4));
}

std::uint64_t NameTable::fingerprint() const {
    return format::hash(format::bytes_of(
        std::array{VolumeFile(index_.path()).fingerprint(), VolumeFile(text_.path()).fingerprint()}));
}

std::optional<TaxonRecord> NameTable::find(TaxonId id) const {
    std::optional<TaxonRecord> found;
    for (Range left{0, count_}; left.size() > 0;) {
        const std::uint64_t middle = left.begin + left.size() / 2;
        const TaxonId there = number_at(place_of(middle));
        if (there == id) read({middle, middle + 1}, [&](TaxonRecord& record) { found = std::move(record); });
        if (there >= id) left.end = middle;
        if (there <= id) left.begin = std::min(middle + 1, left.end);
    }
    return found;
}

void NameTable::for_each(const Visitor& visit) const {
    constexpr std::uint64_t kEntriesAtOnce = 4096;
    for (std::uint64_t first = 0; first < count_; first += kEntriesAtOnce)
        read({first, std::min(count_, first + kEntriesAtOnce)}, visit);
}

// A taxon's text ends where that of the next begins.
void NameTable::read(Range entries, const Visitor& visit) const {
    const std::uint64_t stored = std::min(entries.end + 1, count_) - entries.begin;
    const std::string bytes = bytes_at(index_, place_of(entries.begin), kEntryBytes * stored);
    const auto number = [&](std::uint64_t at) { return big_endian(std::string_view(bytes).substr(at)); };
    const auto start_of = [&](std::uint64_t i) -> std::uint64_t {
        return i < stored ? number(kEntryBytes * i + 4) : text_.size();
    };
    for (std::uint64_t i = 0; i < entries.size(); ++i) {
        const TaxonId id = number(kEntryBytes * i);
        if (id > kMaxTaxon || (i + 1 < stored && number(kEntryBytes * (i + 1)) <= id))
            index_.damaged(fmt::format("taxon {} is out of order", id));
        if (start_of(i) > start_of(i + 1))
            index_.damaged(fmt::format("the names of taxon {} are out of place in {}", id, text_.path()));
    }
    const std::string text = bytes_at(text_, start_of(0), start_of(entries.size()) - start_of(0));
    TaxonRecord record;
    for (std::uint64_t i = 0; i < entries.size(); ++i) {
        record.id = number(kEntryBytes * i);
        const std::string_view names =
            std::string_view(text).substr(start_of(i) - start_of(0), start_of(i + 1) - start_of(i));
        if (!take_names(names, record))
            text_.damaged(fmt::format("the names of taxon {} are malformed", record.id));
        if (record.id != kNoTaxon) visit(record);
    }
}

}  // namespace strandline::blast
