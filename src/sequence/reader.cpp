#include "sequence/reader.hpp"

#include <fmt/format.h>

#include "sequence/input/format_detection.hpp"
#include "sequence/input/seen_ids.hpp"
#include "sequence/input/text_file.hpp"
#include "sequence/input/type_detection.hpp"

namespace strandline {

using namespace input;

struct SequenceReader::State {
    std::unique_ptr<TextFile> file;
    ReaderOptions options;
    Format format = Format::fasta;
    Notes notes;
    std::unique_ptr<RecordParser> parser;  // Null before the first record and after the last.
    std::optional<Alphabet> alphabet;
    SeenIds seen_ids;
    std::uint64_t records = 0, sequences = 0;  // Empty records are no sequences.

    [[nodiscard]] std::string place() const {
        const std::string& name = file->name();
        if (!parser) return name + ": ";
        const std::string line =
            format == Format::bam ? name : fmt::format("{}:{}", name, file->text().line());
        const std::string_view id = id_of(parser->title());
        return fmt::format("{}: record {}: ", line, id.empty() ? std::to_string(records + 1) : quote(id));
    }

    void open() {
        TextStream& text = file->text();
        refuse_foreign_format(text);
        format = find_first_record(text, notes);
        alphabet = choose_alphabet();
        parser = make_parser(format, text, notes,
                             {.alphabet = alphabet.value_or(Alphabet::protein),
                              .drop_foreign = options.alphabet && options.trust_alphabet,
                              .max_length = std::min(options.max_length, kMaxSequenceLength),
                              .keep_dashes = options.manner == Manner::makeblastdb,
                              .bang_comments = options.manner != Manner::native,
                              .keep_final_stops = options.manner != Manner::native});
        if (Sequence first; !alphabet && next(first))
            throw BadInput("there are no letters near the start to tell DNA from protein; state the type");
    }

    std::optional<Alphabet> choose_alphabet() {
        if (format == Format::sam || format == Format::bam) {
            if (options.alphabet == Alphabet::protein)
                throw BadInput("SAM and BAM files hold DNA, but protein was asked for");
            return Alphabet::dna;
        }
        if (options.alphabet && options.trust_alphabet) return options.alphabet;
        const LetterCounts counts = sample_letters(format, file->text());
        if (options.alphabet == Alphabet::protein && counts.clearly_dna())
            throw BadInput("the sequences are DNA, but protein was asked for");
        return options.alphabet ? options.alphabet : counts.likely();
    }

    bool next(Sequence& sequence) {
        // The letters of one chromosome need not wait in memory while the next is read.
        if (sequence.letters.capacity() > LetterBuffer::kLongRecord) sequence.letters = std::vector<Letter>();
        while (parser && parser->next()) {
            const bool empty = parser->letters().size() == 0;
            if (empty)
                notes.add(Note::empty_record, parser->first_line(), 1, id_of(parser->title()));
            else
                take_record(sequence);
            ++records;
            if (!empty) return true;
        }
        if (parser) finish();
        return false;
    }

    void take_record(Sequence& sequence) {
        parser->letters().move_to(sequence);
        sequence.taxa.clear();
        ++sequences;
        const bool as_written = options.manner == Manner::makeblastdb;
        sequence.title = as_written ? parser->title_as_written() : parser->title();
        if (!as_written && (sequence.title.empty() || sequence.title[0] == '\x01')) {
            sequence.title.insert(0, options.unnamed_prefix + std::to_string(records + 1));
            note(Note::no_id, sequence);
        }
        if (options.warn_of_repeated_ids && seen_ids.repeats(id_of(sequence.title)))
            note(Note::repeated_id, sequence);
        if (alphabet == Alphabet::protein && is_dna_in_protein_codes(sequence.letters))
            note(Note::like_dna, sequence);
    }

    void note(Note kind, const Sequence& sequence) {
        notes.add(kind, parser->first_line(), 1, id_of(sequence.title));
    }

    void finish() {
        parser.reset();
        file->close();
        if (records > 0 && sequences == 0 && format == Format::fasta && !options.trust_alphabet)
            throw BadInput("no record has a sequence; it must start on the line below its '>' header");
        if (options.manner != Manner::native)
            notes.forget({Note::comment, Note::no_header, Note::no_id, Note::word, Note::like_dna});
        if (options.manner == Manner::makeblastdb) notes.forget({Note::empty_record});
        std::string summary = notes.summary();
        if (records == 0) summary = "the file holds no sequences";
        if (!summary.empty() && options.warn) options.warn(fmt::format("{}: {}", file->name(), summary));
    }
};

SequenceReader::SequenceReader(const std::string& path, ReaderOptions options)
    : SequenceReader(std::make_unique<TextFile>(path), std::move(options)) {}

SequenceReader::SequenceReader(std::unique_ptr<TextFile> file, ReaderOptions options)
    : state_(std::make_unique<State>()) {
    state_->file = std::move(file);
    state_->options = std::move(options);
    located([&] { return state_->place(); }, [&] { state_->open(); });
}

SequenceReader::~SequenceReader() = default;

std::optional<Alphabet> SequenceReader::alphabet() const { return state_->alphabet; }

std::uint64_t SequenceReader::bytes_read() const { return state_->file->bytes_read(); }

bool SequenceReader::next(Sequence& sequence) {
    return located([&] { return state_->place(); }, [&] { return state_->next(sequence); });
}

}  // namespace strandline
