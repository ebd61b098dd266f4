#include "api/sequence_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <sstream>
#include <utility>

#include "api/excerpt.hpp"
#include "profile/files/profile_reader.hpp"
#include "scan/subject_set.hpp"
#include "sequence/reader.hpp"
#include "taxonomy/taxonomy_join.hpp"

namespace strandline {
namespace {

using input::TextFile;

// 0 unless it is a regular file.
double size_of(const Source& source) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(source.path, error);
    return error || source.path == "-" || source.kind == Source::Kind::blast ? 0 : static_cast<double>(size);
}

auto share_of(std::uint64_t all_sequences) {
    return
        [all_sequences](std::uint64_t sequences) { return static_cast<double>(sequences) / all_sequences; };
}

SequenceInput read_database(const Source& source, KeptTaxa kept = KeptTaxa::all,
                            const MessageSink& warn = nullptr) {
    // Little of the file need stay resident, since each sequence is read once.
    const std::shared_ptr<const Database> database = open_in_place(source, 64 << 20);
    const SubjectSet subjects(*database);
    const bool keeps_taxa = kept == KeptTaxa::all ||
                            (kept == KeptTaxa::numbered_by_ncbi && !database->info().has_own_taxon_numbers);
    if (!keeps_taxa && kept != KeptTaxa::none && warn)
        warn(source.name() + ": its lineages are dropped, since they do not have NCBI's numbers");
    auto next = [database, subjects, keeps_taxa, position = std::uint64_t{0}](Sequence& sequence) mutable {
        while (const std::optional<std::uint64_t> subject = subjects.next_in_input(position)) {
            sequence = whole_subject(*database, *subject);
            if (!keeps_taxa) sequence.taxa.clear();
            if (!sequence.letters.empty()) return true;
        }
        return false;
    };
    SequenceInput input{database->alphabet(), std::move(next), database->info().title,
                        database->info().parse_ids, share_of(subjects.totals().count)};
    if (keeps_taxa)
        input.taxonomy = [database] {
            return std::shared_ptr<const Taxonomy>(database, &database->taxonomy());
        };
    return input;
}

// `size` is that of the file, or 0 if that is unknown.
template <class Reader>
SequenceInput input_of(const std::shared_ptr<Reader>& reader, std::optional<Alphabet> alphabet,
                       const std::string& title, double size) {
    SequenceInput input{alphabet, [reader](Sequence& sequence) { return reader->next(sequence); }, title};
    if (size > 0) input.share_read = [reader, size](std::uint64_t) { return reader->bytes_read() / size; };
    return input;
}

SequenceInput read_plain(std::unique_ptr<TextFile> file, const ReaderOptions& options,
                         const std::string& title, double size = 0) {
    const auto reader = std::make_shared<SequenceReader>(std::move(file), options);
    return input_of(reader, reader->alphabet(), title, size);
}

SequenceInput read_families(std::unique_ptr<TextFile> file, ProfileFormat format,
                            const ProfileReaderOptions& options, const std::string& title, double size) {
    SequenceInput input = input_of(std::make_shared<ProfileReader>(std::move(file), format, options),
                                   Alphabet::protein, title, size);
    input.has_profiles = true;
    return input;
}

SequenceInput read_by_content(std::unique_ptr<TextFile> file, const ReaderOptions& options,
                              const std::string& title, double size = 0) {
    const auto format =
        options.alphabet == Alphabet::dna ? std::nullopt : detect_profile_format(*file, !options.alphabet);
    if (!format) return read_plain(std::move(file), options, title, size);
    return read_families(std::move(file), *format,
                         {.is_protein = options.alphabet.has_value(), .warn = options.warn}, title, size);
}

std::optional<std::uint64_t> count_letters(const std::string& path, const ReaderOptions& options,
                                           const std::stop_token& stop) try {
    SequenceReader reader(path, options);
    std::uint64_t letters = 0;
    for (Sequence sequence; reader.next(sequence); letters += sequence.letters.size())
        if (stop.stop_requested()) return std::nullopt;
    return letters;
} catch (const std::exception&) {
    return std::nullopt;  // The input's own reader will meet the same fault and report it.
}

SequenceInput read_aligned(std::unique_ptr<TextFile> file, const ProfileInputOptions& options,
                           const std::string& title, double size) {
    const ProfileFormat format = detect_profile_format(*file, true).value_or(ProfileFormat::aligned_fasta);
    return read_families(std::move(file), format,
                         {.master = options.master,
                          .ignore_master = options.ignore_master,
                          .is_protein = true,
                          .warn = options.warn},
                         title, size);
}

ReaderOptions reader_options(const Source& source, const MessageSink& warn) {
    ReaderOptions options{.alphabet = source.alphabet, .warn = warn};
    options.warn_of_repeated_ids = source.role == Source::Role::queries;
    if (source.role != Source::Role::subjects && source.role != Source::Role::queries) {
        options.trust_alphabet = true;
        options.unnamed_prefix = source.role == Source::Role::blast_queries ? "Query_" : "Subject_";
        options.manner =
            source.role == Source::Role::makeblastdb_input ? Manner::makeblastdb : Manner::blast_search;
    }
    return options;
}

SequenceInput read_sequence_file(const Source& source, const MessageSink& warn, bool takes_profiles) {
    const ReaderOptions options = reader_options(source, warn);
    const double size = size_of(source);
    const auto read = takes_profiles ? read_by_content : read_plain;
    SequenceInput input = read(std::make_unique<TextFile>(source.path), options, source.name(), size);
    // Names such as /dev/stdin may share their position with the first reader.
    if (size > 0 && !input.has_profiles && !source.path.starts_with("/dev/"))
        input.count_letters = [path = source.path, alphabet = input.alphabet](const std::stop_token& stop) {
            return count_letters(path, {.alphabet = alphabet}, stop);
        };
    return input;
}

class Concatenation {
public:
    Concatenation(std::vector<Source> sources, MessageSink warn, KeptTaxa kept)
        : sources_(std::move(sources)), warn_(std::move(warn)), kept_(kept) {
        for (const Source& source : sources_) bytes_before_.push_back(bytes_before_.back() + size_of(source));
        // Files without a sequence have no type. They are read to their end for the sake of warnings.
        Sequence none;
        while (open_next() && !current_.alphabet) current_.next(none);
    }

    [[nodiscard]] const SequenceInput& current() const { return current_; }

    bool next(Sequence& sequence) {
        while (!current_.next(sequence))
            if (!open_next()) return false;
        ++current_sequences_;
        if (!sequence.taxa.empty()) renumbering().apply(sequence.taxa);
        return true;
    }

    [[nodiscard]] std::shared_ptr<const Taxonomy> taxonomy() const {
        return std::make_shared<Taxonomy>(taxonomies_.sources());
    }

    [[nodiscard]] bool all_have_a_size() const {
        return std::ranges::adjacent_find(bytes_before_) == bytes_before_.end();
    }

    // Each source counts by its size, so all must have one.
    [[nodiscard]] double share_read() const {
        if (opened_ == 0) return 0;
        const double of_current = current_.share_read ? current_.share_read(current_sequences_) : 0;
        return std::lerp(bytes_before_[opened_ - 1], bytes_before_[opened_], of_current) /
               bytes_before_.back();
    }

private:
    // Of the current source, which has taxa.
    const Renumbering& renumbering() {
        if (renumbering_) return *renumbering_;
        const std::shared_ptr<const Taxonomy> taxonomy = current_.taxonomy();
        const bool has_own_numbers = taxonomy->traits().has_own_numbers;
        if (std::exchange(has_own_numbers_, has_own_numbers) == !has_own_numbers)
            throw Error(Fault::input, fmt::format("{}: {}", sources_[opened_ - 1].name(), kMixedTaxa));
        return renumbering_.emplace(taxonomies_.add(taxonomy));
    }

    bool open_next() {
        if (opened_ == sources_.size()) return false;
        const Source& source = sources_[opened_++];
        current_ = read_source(source, warn_, kept_);
        renumbering_.reset();
        current_sequences_ = 0;
        if (!alphabet_) alphabet_ = current_.alphabet;
        if (alphabet_ && current_.alphabet) require_same_type(source, *current_.alphabet, *alphabet_);
        return true;
    }

    std::vector<Source> sources_;
    std::vector<double> bytes_before_ = {0};  // Each source, and the end.
    MessageSink warn_;
    KeptTaxa kept_;
    std::size_t opened_ = 0;
    SequenceInput current_;
    std::uint64_t current_sequences_ = 0;
    std::optional<Alphabet> alphabet_;
    TaxonomyJoin taxonomies_;
    std::optional<Renumbering> renumbering_;
    std::optional<bool> has_own_numbers_;  // Of the taxa so far.
};

}  // namespace

SequenceInput read_file(const std::string& name, const InputOptions& options) {
    const Source source = locate(name, options.alphabet);
    return source.kind == Source::Kind::sequence_file ? read_sequence_file(source, options.warn, true)
                                                      : read_database(source);
}

SequenceInput read_stream(std::istream& stream, const InputOptions& options) {
    const std::string name = "stream";
    return read_by_content(std::make_unique<TextFile>(stream, name), {options.alphabet, options.warn}, name);
}

SequenceInput read_profiles(const std::string& path, const ProfileInputOptions& options) {
    const Source source{Source::Kind::sequence_file, path};
    return read_aligned(std::make_unique<TextFile>(path), options, source.name(), size_of(source));
}

SequenceInput read_profiles(std::istream& stream, const std::string& path,
                            const ProfileInputOptions& options) {
    return read_aligned(std::make_unique<TextFile>(stream, path), options, path, 0);
}

void append_record(std::string& fasta, const NamedSequence& sequence, std::uint64_t number) {
    const auto& [title, letters] = sequence;
    if (title.find_first_of("\r\n") != std::string::npos)
        throw Error(Fault::input, fmt::format("sequence {}: its title has a line break", number));
    // They would begin another record, or a comment.
    if (const std::size_t at = letters.find_first_of(">;#"); at != std::string::npos)
        throw Error(Fault::input, fmt::format("sequence {}: '{}' is not a letter", number, letters[at]));
    fasta.append(">").append(title).append("\n").append(letters).append("\n");
}

SequenceInput read_sequences(const std::vector<NamedSequence>& sequences, const InputOptions& options) {
    std::string text;
    for (std::size_t i = 0; i < sequences.size(); ++i) append_record(text, sequences[i], i + 1);
    const auto fasta = std::make_shared<std::istringstream>(std::move(text));
    const std::string name = "sequences";
    SequenceInput input =
        read_plain(std::make_unique<TextFile>(*fasta, name), {options.alphabet, options.warn}, name);
    input.next = [fasta, next = std::move(input.next)](Sequence& sequence) { return next(sequence); };
    return input;
}

SequenceInput read_source(const Source& source, const MessageSink& warn, KeptTaxa kept) {
    return source.kind == Source::Kind::sequence_file
               ? read_sequence_file(source, warn, source.role == Source::Role::queries)
               : read_database(source, kept, warn);
}

SequenceInput read_source(std::istream& stream, const Source& source, const MessageSink& warn) {
    const auto read = source.role == Source::Role::queries ? read_by_content : read_plain;
    return read(std::make_unique<TextFile>(stream, source.path), reader_options(source, warn), source.path,
                0);
}

SequenceInput read_sources(std::vector<Source> sources, const MessageSink& warn, KeptTaxa kept) {
    if (sources.size() == 1) return read_source(sources.front(), warn, kept);
    const std::string title = names_of(sources);
    const auto all = std::make_shared<Concatenation>(std::move(sources), warn, kept);
    SequenceInput input{all->current().alphabet, [all](Sequence& sequence) { return all->next(sequence); },
                        title, all->current().parse_ids};
    input.taxonomy = [all] { return all->taxonomy(); };
    if (all->all_have_a_size()) input.share_read = [all](std::uint64_t) { return all->share_read(); };
    return input;
}

SequenceInput never_empty(SequenceInput input) {
    input.next = [next = std::move(input.next), name = input.title,
                  is_empty = true](Sequence& sequence) mutable {
        const bool found = next(sequence);
        is_empty = is_empty && !found;
        if (is_empty) throw Error(Fault::input, name + ": holds no sequence");
        return found;
    };
    return input;
}

}  // namespace strandline
