#include "index/blast_database.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "index/blast/aliases.hpp"
#include "index/blast/volume.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

using blast::Defline;
using blast::Selection;

// The number of its last bit, then a bit for each sequence of a volume, from the highest bit of each byte.
class Mask {
public:
    explicit Mask(const std::string& path) {
        const RandomAccessFile file(path);
        blast::FileWindow window(file);
        count_ = std::uint64_t{window.number_at(0)} + 1;
        bits_ = window.view(4, (count_ + 7) / 8);
    }

    [[nodiscard]] bool has(std::uint32_t number) const {
        return number < count_ && (bits_[number / 8] >> (7 - number % 8) & 1) != 0;
    }

private:
    std::uint64_t count_;
    std::string bits_;
};

// Ctrl-A separates the headers of a sequence that has several, as in NCBI's FASTA files.
std::string title_of(const std::vector<Defline>& deflines) {
    std::string title;
    for (const Defline& defline : deflines) {
        if (!title.empty()) title += '\x01';
        title += defline.id;
        if (!defline.id.empty() && !defline.text.empty()) title += ' ';
        title += defline.text;
    }
    std::ranges::replace_if(
        title, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    title.erase(title.find_last_not_of(' ') + 1);
    return title;
}

// Reads the selected sequences of one volume.
class VolumeReader {
public:
    VolumeReader(const blast::SelectedVolume& selected, Alphabet alphabet, std::uint64_t sequences_before)
        : volume_(selected.prefix, alphabet),
          selections_(selected.selections),
          sequences_before_(sequences_before) {
        for (const Selection& selection : selections_)
            for (const std::string& path : selection.mask_files) masks_.try_emplace(path, path);
    }

    [[nodiscard]] std::uint64_t sequences_up_to_end() const {
        return sequences_before_ + volume_.sequence_count();
    }

    bool next(Sequence& sequence) {
        while (next_number_ < volume_.sequence_count()) {
            const std::uint32_t number = next_number_++;
            const std::vector<Defline> deflines = selected_deflines(number);
            skipped_any_ |= deflines.empty();
            if (deflines.empty()) continue;
            volume_.read_letters(number, sequence.letters);
            if (sequence.letters.empty()) continue;
            sequence.title = title_of(deflines);
            sequence.lowercase.clear();
            return true;
        }
        if (!skipped_any_) volume_.check_letter_count();
        return false;
    }

private:
    [[nodiscard]] bool takes(const Selection& selection, std::uint32_t number) const {
        const std::uint64_t ordinal = sequences_before_ + number + 1;
        return ordinal >= selection.first && ordinal <= selection.last &&
               std::ranges::all_of(selection.mask_files,
                                   [&](const std::string& path) { return masks_.at(path).has(number); });
    }

    std::vector<Defline> selected_deflines(std::uint32_t number) {
        membership_bits_.clear();
        for (const Selection& selection : selections_)
            if (takes(selection, number)) membership_bits_.push_back(selection.membership_bit);
        if (membership_bits_.empty()) return {};
        std::vector<Defline> deflines = volume_.deflines(number);
        std::erase_if(deflines, [&](const Defline& defline) {
            return std::ranges::none_of(
                membership_bits_, [&](std::uint64_t bit) { return bit == 0 || defline.is_member(bit); });
        });
        return deflines;
    }

    blast::Volume volume_;
    std::vector<Selection> selections_;
    std::uint64_t sequences_before_;
    std::map<std::string, Mask> masks_;
    std::vector<std::uint64_t> membership_bits_;
    std::uint32_t next_number_ = 0;
    bool skipped_any_ = false;
};

// Keeps one volume open at a time, since a database may have more files than a process may open.
SequenceStream stream_of(std::vector<blast::SelectedVolume> volumes, Alphabet alphabet) {
    return [volumes = std::move(volumes), alphabet, opened = std::size_t{0},
            reader = std::shared_ptr<VolumeReader>()](Sequence& sequence) mutable {
        while (!reader || !reader->next(sequence)) {
            if (opened == volumes.size()) return false;
            const std::uint64_t sequences_before = reader ? reader->sequences_up_to_end() : 0;
            reader = std::make_shared<VolumeReader>(volumes[opened++], alphabet, sequences_before);
        }
        return true;
    };
}

std::optional<Alphabet> alphabet_of(const std::string& prefix, std::optional<Alphabet> wanted) {
    const bool protein = wanted != Alphabet::dna && blast::database_exists(prefix, Alphabet::protein);
    const bool dna = wanted != Alphabet::protein && blast::database_exists(prefix, Alphabet::dna);
    if (protein && dna)
        throw Error(Fault::database,
                    prefix + ": a protein and a nucleotide BLAST database have this name; state the type");
    if (!protein && !dna) return std::nullopt;
    return protein ? Alphabet::protein : Alphabet::dna;
}

}  // namespace

std::optional<BlastDatabase> open_blast_database(const std::string& prefix,
                                                 std::optional<Alphabet> alphabet) {
    alphabet = alphabet_of(prefix, alphabet);
    if (!alphabet) return std::nullopt;
    blast::VolumeList list = blast::list_volumes(prefix, *alphabet);
    BlastDatabase database;
    database.alphabet = *alphabet;
    database.parse_ids = true;
    database.title = list.title;
    for (const blast::SelectedVolume& selected : list.volumes) {
        blast::Volume volume(selected.prefix, *alphabet);
        database.most_sequences += volume.sequence_count();
        if (database.date.empty()) database.date = volume.date();
        if (volume.sequence_count() > 0 && volume.deflines(0).front().id.empty()) database.parse_ids = false;
    }
    database.next = stream_of(std::move(list.volumes), *alphabet);
    return database;
}

}  // namespace strandline
