#include "api/sequence_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <sstream>
#include <utility>

#include "api/excerpt.hpp"
#include "scan/subject_set.hpp"
#include "sequence/reader.hpp"

namespace strandline {
namespace {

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

SequenceInput read_database(const Source& source) {
    // Little of the file need stay resident, since each sequence is read once.
    const std::shared_ptr<const Database> database = open_in_place(source, 64 << 20);
    const SubjectSet subjects(*database);
    auto next = [database, subjects, position = std::uint64_t{0}](Sequence& sequence) mutable {
        while (const std::optional<std::uint64_t> subject = subjects.next_in_input(position)) {
            sequence = whole_subject(*database, *subject);
            if (!sequence.letters.empty()) return true;
        }
        return false;
    };
    return {database->alphabet(), std::move(next), database->info().title, database->info().parse_ids,
            share_of(subjects.totals().count)};
}

SequenceInput input_of(const std::shared_ptr<SequenceReader>& reader, const std::string& title) {
    return {reader->alphabet(), [reader](Sequence& sequence) { return reader->next(sequence); }, title};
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

SequenceInput read_sequence_file(const Source& source, const MessageSink& warn) {
    ReaderOptions options{.alphabet = source.alphabet, .warn = warn};
    options.warn_of_repeated_ids = source.role == Source::Role::queries;
    if (source.role != Source::Role::subjects && source.role != Source::Role::queries) {
        options.trust_alphabet = true;
        options.unnamed_prefix = source.role == Source::Role::blast_queries ? "Query_" : "Subject_";
        options.manner =
            source.role == Source::Role::makeblastdb_input ? Manner::makeblastdb : Manner::blast_search;
    }
    const auto reader = std::make_shared<SequenceReader>(source.path, options);
    SequenceInput input = input_of(reader, source.name());
    const double size = size_of(source);
    if (size > 0) input.share_read = [reader, size](std::uint64_t) { return reader->bytes_read() / size; };
    // Names such as /dev/stdin may share their position with the first reader.
    if (size > 0 && !source.path.starts_with("/dev/"))
        input.count_letters = [path = source.path, alphabet = input.alphabet](const std::stop_token& stop) {
            return count_letters(path, {.alphabet = alphabet}, stop);
        };
    return input;
}

SequenceInput read_named_stream(std::istream& stream, const std::string& name, const InputOptions& options) {
    return input_of(
        std::make_shared<SequenceReader>(stream, name, ReaderOptions{options.alphabet, options.warn}), name);
}

class Concatenation {
public:
    Concatenation(std::vector<Source> sources, MessageSink warn)
        : sources_(std::move(sources)), warn_(std::move(warn)) {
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
        return true;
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
    bool open_next() {
        if (opened_ == sources_.size()) return false;
        const Source& source = sources_[opened_++];
        current_ = read_source(source, warn_);
        current_sequences_ = 0;
        if (!alphabet_) alphabet_ = current_.alphabet;
        if (alphabet_ && current_.alphabet) require_same_type(source, *current_.alphabet, *alphabet_);
        return true;
    }

    std::vector<Source> sources_;
    std::vector<double> bytes_before_ = {0};  // Each source, and the end.
    MessageSink warn_;
    std::size_t opened_ = 0;
    SequenceInput current_;
    std::uint64_t current_sequences_ = 0;
    std::optional<Alphabet> alphabet_;
};

}  // namespace

SequenceInput read_file(const std::string& name, const InputOptions& options) {
    return read_source(locate(name, options.alphabet), options.warn);
}

SequenceInput read_stream(std::istream& stream, const InputOptions& options) {
    return read_named_stream(stream, "stream", options);
}

SequenceInput read_sequences(const std::vector<NamedSequence>& sequences, const InputOptions& options) {
    const auto fasta = std::make_shared<std::stringstream>();
    for (std::size_t i = 0; i < sequences.size(); ++i) {
        const auto& [title, letters] = sequences[i];
        if (title.find_first_of("\r\n") != std::string::npos)
            throw Error(Fault::input, fmt::format("sequence {}: its title has a line break", i + 1));
        // They would begin another record, or a comment.
        if (const std::size_t at = letters.find_first_of(">;#"); at != std::string::npos)
            throw Error(Fault::input, fmt::format("sequence {}: '{}' is not a letter", i + 1, letters[at]));
        *fasta << '>' << title << '\n' << letters << '\n';
    }
    SequenceInput input = read_named_stream(*fasta, "sequences", options);
    input.next = [fasta, next = std::move(input.next)](Sequence& sequence) { return next(sequence); };
    return input;
}

SequenceInput read_source(const Source& source, const MessageSink& warn) {
    return source.kind == Source::Kind::sequence_file ? read_sequence_file(source, warn)
                                                      : read_database(source);
}

SequenceInput read_sources(std::vector<Source> sources, const MessageSink& warn) {
    if (sources.size() == 1) return read_source(sources.front(), warn);
    const std::string title = names_of(sources);
    const auto all = std::make_shared<Concatenation>(std::move(sources), warn);
    SequenceInput input{all->current().alphabet, [all](Sequence& sequence) { return all->next(sequence); },
                        title, all->current().parse_ids};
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
