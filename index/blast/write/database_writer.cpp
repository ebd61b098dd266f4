#include "index/blast/write/database_writer.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <limits>
#include <memory>

#include "index/blast/write/accession_files.hpp"
#include "index/blast/write/encode_headers.hpp"
#include "index/blast/write/taxon_files.hpp"
#include "index/blast/write/taxon_lookup.hpp"
#include "index/blast/write/volume_writer.hpp"
#include "sequence/input/text_stream.hpp"

namespace strandline::blast::writing {
namespace {

// NCBI's programs count sequences, and the letters of one, in signed numbers.
constexpr std::uint64_t kMostCounted = std::numeric_limits<std::int32_t>::max();

// "Mar 7, 2024  4:05 PM".
std::string present_date() {
    const std::tm now = fmt::localtime(std::time(nullptr));
    return fmt::format("{0:%b} {1}, {0:%Y}  {2}:{0:%M %p}", now, now.tm_mday, (now.tm_hour + 11) % 12 + 1);
}

std::string alias_text(std::string title, const std::string& date, const std::vector<std::string>& volumes) {
    std::ranges::replace_if(
        title, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    std::string text = fmt::format("#\n# Alias file created: {}\n#\nTITLE {}\nDBLIST", date, title);
    for (const std::string& volume : volumes)
        text += volume.find_first_of(" \t") == volume.npos ? ' ' + volume : " \"" + volume + '"';
    return text + '\n';
}

bool has_taxon(const Header& header) { return header.taxon != kNoTaxon || !header.further_taxa.empty(); }

class DatabaseWriter {
public:
    DatabaseWriter(const DatabaseOptions& options, Draft& draft)
        : options_(options), draft_(draft), accessions_(draft), taxa_(draft) {
        if (options.taxon_map) taxon_map_.emplace(*options.taxon_map, options.alphabet);
        begin_volume();
    }

    void add(const Sequence& sequence, std::uint32_t ordinal) {
        entry_.ordinal = ordinal;
        entry_.letters = sequence.letters;
        encode_letters(sequence.letters, options_.alphabet, entry_.letter_record);
        make_headers(sequence);
        if (!volume_->has_room_for(entry_)) {
            finish_volume();
            begin_volume();
            make_headers(sequence);  // An ordinal ID counts within its volume.
        }
        volume_->add(entry_);
        if (taxon_map_ && std::ranges::none_of(entry_.headers, has_taxon) && unmapped_count_++ == 0)
            first_unmapped_ = id_of(sequence.title);
        if (options_.version == 4) return;
        if (options_.parse_ids) accessions_.add(entry_.headers, ordinal);
        taxa_.add(entry_.headers, ordinal);
    }

    void finish() {
        finish_volume();
        if (options_.version == 5) {
            taxa_.write(draft_);
            accessions_.write(draft_, volume_sizes_);
        }
        if (volume_sizes_.size() > 1)
            draft_.add("al").write(alias_text(options_.title, date_, draft_.volume_names()));
    }

    void warn_of_unmapped(const MessageSink& warn) const {
        if (unmapped_count_ > 0 && warn)
            warn(fmt::format("{}: has no taxon for {} of the {} sequences (the first is {})",
                             options_.taxon_map.value_or(""), unmapped_count_, entry_.ordinal + 1,
                             input::quote(first_unmapped_)));
    }

private:
    void make_headers(const Sequence& sequence) {
        entry_.headers =
            options_.parse_ids
                ? parsed_headers(sequence.title, options_.alphabet, entry_.ordinal, sequence.taxa)
                : unparsed_headers(sequence.title, volume_->sequence_count(), sequence.taxa);
        for (Header& header : entry_.headers) {
            if (taxon_map_) header.taxon = taxon_map_->taxon_of(header);
            if (options_.taxon != kNoTaxon) header.taxon = options_.taxon;
        }
        encode_headers(entry_.headers, entry_.header_record);
    }

    void begin_volume() {
        volume_ = std::make_unique<VolumeWriter>(options_, date_, volume_sizes_.size(), draft_);
    }

    void finish_volume() {
        volume_->finish();
        volume_sizes_.push_back(volume_->sequence_count());
        volume_.reset();
    }

    const DatabaseOptions& options_;
    Draft& draft_;
    std::string date_ = present_date();
    AccessionFiles accessions_;
    TaxonFiles taxa_;
    std::unique_ptr<VolumeWriter> volume_;
    std::vector<std::uint32_t> volume_sizes_;
    Entry entry_;
    std::optional<TaxonLookup> taxon_map_;
    std::uint64_t unmapped_count_ = 0;
    std::string first_unmapped_;
};

}  // namespace

DatabaseTotals write_database(const SequenceStream& next, const DatabaseOptions& options,
                              const ReplacementCheck& check, const MessageSink& warn) {
    Draft draft(options.name, options.alphabet, check);
    DatabaseWriter writer(options, draft);
    std::uint64_t count = 0;
    for (Sequence sequence; next(sequence); ++count) {
        if (count == kMostCounted)
            throw Error(Fault::input,
                        fmt::format("a BLAST database holds at most {} sequences", kMostCounted));
        if (sequence.letters.size() > kMostCounted && warn)
            warn(fmt::format("sequence '{}' has more than {} letters, so NCBI's programs cannot read it",
                             id_of(sequence.title), kMostCounted));
        writer.add(sequence, count);
    }
    if (count == 0) return {};
    writer.finish();
    writer.warn_of_unmapped(warn);
    return {count, draft.publish()};
}

}  // namespace strandline::blast::writing
