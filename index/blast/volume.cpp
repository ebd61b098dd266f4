#include "index/blast/volume.hpp"

#include <endian.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "index/blast/file_names.hpp"
#include "index/blast/letter_codes.hpp"
#include "index/format.hpp"
#include "index/packing.hpp"
#include "support/words.hpp"
#include "taxonomy/links.hpp"

namespace strandline::blast {
namespace {

// Letters are converted in steps that stay in the cache.
constexpr std::uint64_t kStepLetters = 64 << 10;

void add_links(const Defline& defline, std::uint32_t header, TaxonLinks& links) {
    if (defline.taxon != kNoTaxon || links.empty() || links.back().header != header)
        links.push_back({header, defline.taxon});
    for (const TaxonId taxon : defline.further_taxa) links.push_back({header, taxon});
}

}  // namespace

// A defline is nearly always one header. But empty ones at the start join the next, and one whose own text
// has a Ctrl-A counts as several.
SubjectHeaders headers_of(const std::vector<Defline>& deflines) {
    std::string title;
    TaxonLinks taxa;
    std::uint32_t header = 0;
    for (const Defline& defline : deflines) {
        if (!title.empty()) {
            title += '\x01';
            ++header;
        }
        const std::size_t start = title.size();
        title += defline.id;
        if (!defline.id.empty() && !defline.text.empty()) title += ' ';
        title += defline.text;
        add_links(defline, header, taxa);
        for (std::size_t at = start; (at = title.find('\x01', at)) != std::string::npos; ++at)
            add_links(defline, ++header, taxa);
    }
    std::ranges::replace_if(
        title, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    drop_if_blank(taxa);
    return {std::string(trimmed(title, " ")), std::move(taxa)};
}

Volume::Volume(VolumeHead head, std::uint64_t cache_bytes)
    : head_(std::move(head)),
      index_(blast_file(head_.prefix, head_.alphabet, "in")),
      headers_(blast_file(head_.prefix, head_.alphabet, "hr")),
      sequences_(blast_file(head_.prefix, head_.alphabet, "sq")),
      table_(head_, index_, sequences_, cache_bytes) {
    check_sizes();
    info_ = {head_.title, true};
    if (head_.sequence_count == 0) return;
    const std::string word = deflines(0).front().id;
    info_.parse_ids = !word.empty();
    first_id_ = parse_seq_id(word, head_.alphabet);
}

void Volume::check_sizes() const {
    for (const auto& [table, file] :
         {std::pair{VolumeHead::header_starts, &headers_}, {VolumeHead::sequence_starts, &sequences_}})
        if (index_.number_at(head_.place_of(table, head_.sequence_count)) != file->size())
            throw_damaged(file->path(),
                          "its size is not the one in " + index_.path() + "; is the file truncated?");
    // A zero byte stands before the first protein and after each.
    const bool has_its_letters = head_.alphabet == Alphabet::dna
                                     ? head_.letter_count <= letter_end()
                                     : head_.letter_count + head_.sequence_count + 1 == letter_end();
    if (head_.sequence_count > 0 && !has_its_letters)
        throw_damaged(index_.path(), "its number of letters does not fit " + sequences_.path());
}

std::uint64_t Volume::file_bytes() const { return index_.size() + headers_.size() + sequences_.size(); }

std::uint64_t Volume::fingerprint() const {
    return format::hash(
        format::bytes_of(std::array{index_.fingerprint(), headers_.fingerprint(), sequences_.fingerprint()}));
}

SubjectTotals Volume::totals() const {
    return {head_.sequence_count, head_.letter_count, std::min(head_.longest, 1U), head_.longest};
}

LengthRun Volume::run_from(std::uint64_t subject) const {
    const auto [first_byte, length] = table_.extent_of(subject);
    return {subject, first_byte * letters_per_byte(), 1, length};
}

Volume::StoredHeaders Volume::stored_headers(Range subjects) const {
    StoredHeaders stored{std::vector<std::uint32_t>(subjects.size() + 1), {}};
    std::vector<std::uint32_t>& starts = stored.starts;
    index_.read(head_.place_of(VolumeHead::header_starts, subjects.begin), 4 * starts.size(), starts.data());
    for (std::uint32_t& start : starts) start = be32toh(start);
    if (!std::ranges::is_sorted(starts) || starts.back() > headers_.size())
        throw_damaged(index_.path(),
                      fmt::format("a header is out of place, from sequence {} on", subjects.begin + 1));
    const std::uint32_t first = starts.front();
    stored.bytes = headers_.read(first, starts.back() - first);
    for (std::uint32_t& start : starts) start -= first;
    return stored;
}

std::vector<Defline> Volume::deflines(std::uint64_t subject) const {
    auto deflines = decode_deflines(stored_headers({subject, subject + 1}).bytes, head_.alphabet);
    if (!deflines) malformed_header(subject);
    return *std::move(deflines);
}

std::vector<TaxonLinks> Volume::taxa(Range subjects) const {
    const auto [starts, bytes] = stored_headers(subjects);
    std::vector<TaxonLinks> taxa(subjects.size());
    for (std::size_t i = 0; i < taxa.size(); ++i) {
        const auto deflines =
            decode_taxa(std::string_view(bytes).substr(starts[i], starts[i + 1] - starts[i]));
        if (!deflines) malformed_header(subjects.begin + i);
        for (std::uint32_t number = 0; number < deflines->size(); ++number)
            add_links((*deflines)[number], number, taxa[i]);
    }
    return taxa;
}

std::string Volume::title(std::uint64_t subject) const { return headers_of(deflines(subject)).title; }

Range Volume::bytes_of(Range letters) const {
    const std::uint64_t each = letters_per_byte();
    return {letters.begin / each, (letters.end + each - 1) / each};
}

void Volume::read(Range letters, Letter* out) const {
    for (std::uint64_t begin = letters.begin; begin < letters.end; begin += kStepLetters) {
        const Range step{begin, std::min(letters.end, begin + kStepLetters)};
        if (head_.alphabet == Alphabet::protein)
            read_residues(step, out + (begin - letters.begin));
        else
            read_bases(step, out + (begin - letters.begin));
    }
}

// An interrupted copy may leave blocks of zeros. That is also the code of a gap, but not of whole neighbours.
void Volume::check_not_wiped(std::span<const SequencePlace> places, Range bytes,
                             const std::uint8_t* codes) const {
    constexpr std::uint64_t kFewestBytes = 1024;
    std::uint64_t wiped_bytes = 0;
    for (const SequencePlace& place : places) {
        const bool is_wiped =
            place.begin >= bytes.begin && place.end <= bytes.end &&
            std::all_of(codes + (place.begin - bytes.begin), codes + (place.end - bytes.begin),
                        [](std::uint8_t code) { return code == 0; });
        const std::uint64_t with_this = wiped_bytes + (place.end - place.begin);
        if (is_wiped && wiped_bytes > 0 && with_this >= kFewestBytes)
            throw_damaged(sequences_.path(),
                          fmt::format("sequence {} and those before it are only zeros", place.number + 1));
        wiped_bytes = is_wiped ? with_this : 0;
    }
}

// The zero bytes around each sequence are the one sign that the index fits the file, so a byte more is read
// on either side.
void Volume::read_residues(Range letters, Letter* out) const {
    const Range wider{std::max<std::uint64_t>(letters.begin, 1) - 1, std::min(letters.end + 1, letter_end())};
    const auto codes = std::make_unique_for_overwrite<std::uint8_t[]>(wider.size());
    sequences_.read(wider.begin, wider.size(), codes.get());
    const std::vector<SequencePlace> places = table_.places_within(wider);
    for (const SequencePlace& place : places)
        if (place.end <= wider.end && codes[place.end - 1 - wider.begin] != 0) malformed(place.number);
    check_not_wiped(places, wider, codes.get());
    if (decode_residues({codes.get() + (letters.begin - wider.begin), letters.size()}, out)) return;
    const std::uint64_t at = letters.begin + (std::find(out, out + letters.size(), kNotALetter) - out);
    const auto owner = std::ranges::upper_bound(places, at, {}, &SequencePlace::end);
    malformed(owner == places.end() ? 0 : owner->number);
}

void Volume::read_bases(Range letters, Letter* out) const {
    const Range bytes = bytes_of(letters);
    const auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(bytes.size());
    sequences_.read(bytes.begin, bytes.size(), packed.get());
    decode_bases({packed.get(), bytes.size()}, {letters.begin % 4, letters.begin % 4 + letters.size()}, out);
    for (const AmbiguityRun& run : ambiguities(letters, packed.get()))
        std::fill_n(out + (run.first_letter - letters.begin), run.length, run.letter);
}

void Volume::read_packed(Range letters, std::byte* out) const {
    if (head_.alphabet == Alphabet::dna) {
        const Range bytes = bytes_of(letters);
        sequences_.read(bytes.begin, bytes.size(), out);
        const std::vector<AmbiguityRun> runs = ambiguities(letters, out);
        reorder_bases({out, bytes.size()});
        // BLAST stores a random base in the place of an ambiguous one.
        for (const AmbiguityRun& run : runs)
            for (std::uint64_t at = run.first_letter - letters.begin, end = at + run.length; at < end; ++at)
                out[at / 4] &= ~(std::byte{3} << at % 4 * 2);
        return;
    }
    const std::size_t most = in_whole_units(std::min(kStepLetters, letters.size()));
    std::vector<Letter> residues(most);
    std::vector<std::byte> packed(packed_bytes(most, Alphabet::protein) + kPackingSlack);
    for (std::uint64_t begin = letters.begin; begin < letters.end; begin += kStepLetters) {
        const std::uint64_t count = std::min(kStepLetters, letters.end - begin);
        read_residues({begin, begin + count}, residues.data());
        std::ranges::fill(std::span(residues).subspan(count), 0);
        pack_groups(residues.data(), in_whole_units(count) / kGroupLetters, Alphabet::protein, packed.data());
        out = std::copy_n(packed.data(), packed_bytes(count, Alphabet::protein), out);
    }
}

std::vector<AmbiguityRun> Volume::ambiguities(Range letters) const { return ambiguities(letters, nullptr); }

std::vector<AmbiguityRun> Volume::ambiguities(Range letters, const void* at_hand) const {
    std::vector<AmbiguityRun> runs;
    if (head_.alphabet == Alphabet::dna)
        for (const SequencePlace& place : table_.places_within(bytes_of(letters)))
            if (place.end < place.next) add_ambiguities(place, letters, at_hand, runs);
    return runs;
}

void Volume::add_ambiguities(const SequencePlace& place, Range letters, const void* at_hand,
                             std::vector<AmbiguityRun>& runs) const {
    KeptRuns& kept = kept_runs_[place.number % kept_runs_.size()];
    const std::lock_guard lock(kept.mutex);
    if (kept.subject != place.number) {
        const Range bytes = bytes_of(letters);
        const std::size_t size = place.next - place.end;
        const std::string stored =
            at_hand != nullptr && bytes.begin <= place.end && place.next <= bytes.end
                ? std::string(static_cast<const char*>(at_hand) + (place.end - bytes.begin), size)
                : sequences_.read(place.end, size);
        auto decoded = decode_ambiguities(stored, table_.extent_of(place.number).length);
        if (!decoded) malformed(place.number);
        kept.subject = place.number;
        kept.runs = *std::move(decoded);
    }
    const std::uint64_t first = place.begin * letters_per_byte();
    const auto end_of = [&](const AmbiguityRun& run) { return first + run.first_letter + run.length; };
    for (auto run = std::ranges::upper_bound(kept.runs, letters.begin, {}, end_of);
         run != kept.runs.end() && first + run->first_letter < letters.end; ++run) {
        const std::uint64_t begin = std::max(first + run->first_letter, letters.begin);
        runs.push_back(
            {begin, static_cast<std::uint32_t>(std::min(end_of(*run), letters.end) - begin), run->letter});
    }
}

void Volume::prefetch(Range letters) const {
    const Range bytes = bytes_of(letters);
    if (bytes.begin < sequences_.size())
        sequences_.prefetch(bytes.begin, std::min(bytes.end, sequences_.size()) - bytes.begin);
}

void Volume::verify() const {
    std::uint64_t letter_count = 0;
    for (std::uint32_t subject = 0; subject < head_.sequence_count; ++subject) {
        std::ignore = deflines(subject);
        letter_count += run_from(subject).length;
    }
    if (letter_count != head_.letter_count)
        throw_damaged(sequences_.path(), fmt::format("it holds {} letters, but {} says {}", letter_count,
                                                     index_.path(), head_.letter_count));
    std::vector<Letter> letters(kStepLetters);
    for (std::uint64_t begin = 0; begin < letter_end(); begin += kStepLetters)
        read({begin, std::min(letter_end(), begin + kStepLetters)}, letters.data());
}

void Volume::malformed(std::uint64_t subject) const {
    throw_damaged(sequences_.path(), fmt::format("sequence {} is malformed", subject + 1));
}

void Volume::malformed_header(std::uint64_t subject) const {
    throw_damaged(headers_.path(), fmt::format("the header of sequence {} is malformed", subject + 1));
}

}  // namespace strandline::blast
