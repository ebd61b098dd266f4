#include "commands/sources.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "commands/blast_files.hpp"
#include "commands/excerpt.hpp"
#include "commands/packing_progress.hpp"
#include "index/blast/aliases.hpp"
#include "program/text.hpp"
#include "sequence/reader.hpp"

namespace strandline {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

// A search needs up to a gigabyte for queries, candidates and the GPU's buffers. The rest holds database.
std::uint64_t resident_share(std::uint64_t memory) {
    return std::max(memory / 4, memory - std::min(memory, 1024 * kMebibyte));
}

// The rest is for the program itself and for the reader's buffers.
std::uint64_t builder_share(std::uint64_t memory) { return memory - std::min(memory / 4, 256 * kMebibyte); }

std::string shown(const std::string& path) { return path == "-" ? "stdin" : path; }

// Stdin, or anything but a folder. What cannot be looked at counts, so that opening it tells why.
bool is_readable_name(const std::string& name) {
    struct stat status {};
    if (name == "-") return true;
    return stat(name.c_str(), &status) == 0 ? !S_ISDIR(status.st_mode) : errno != ENOENT;
}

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

std::unique_ptr<Database> open_typed(const Source& source, std::uint64_t memory) {
    auto database = open_database(source.path, {.memory = resident_share(memory)});
    if (source.alphabet && *source.alphabet != database->alphabet())
        throw Error(Fault::database, fmt::format("{}: is a {} database, not a {} one", source.path,
                                                 name_of(database->alphabet()), name_of(*source.alphabet)));
    return database;
}

SequenceInput read_database(const Source& source) {
    // Little of the file need stay resident, since each sequence is read once.
    const std::shared_ptr<const Database> database = open_typed(source, 256 * kMebibyte);
    return read_subjects(database, database->input_order());
}

SequenceInput read_file(const Source& source, Console& console) {
    ReaderOptions options{.alphabet = source.alphabet, .warn = console.warnings()};
    options.warn_of_repeated_ids = source.role == Source::Role::queries;
    if (source.role != Source::Role::subjects && source.role != Source::Role::queries) {
        options.trust_alphabet = true;
        options.unnamed_prefix = source.role == Source::Role::blast_queries ? "Query_" : "Subject_";
        options.manner =
            source.role == Source::Role::makeblastdb_input ? Manner::makeblastdb : Manner::blast_search;
    }
    const auto reader = std::make_shared<SequenceReader>(source.path, options);
    SequenceInput input{reader->alphabet(), [reader](Sequence& sequence) { return reader->next(sequence); },
                        shown(source.path)};
    if (const double size = size_of(source); size > 0)
        input.share_read = [reader, size](std::uint64_t) { return reader->bytes_read() / size; };
    return input;
}

class Concatenation {
public:
    Concatenation(std::vector<Source> sources, Console& console)
        : sources_(std::move(sources)), console_(&console) {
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

    // Each source counts by its size, so all must have one.
    [[nodiscard]] double share_read() const {
        double read = 0, all = 0;
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            const double size = size_of(sources_[i]);
            all += size;
            if (i + 1 < opened_) read += size;
            if (i + 1 == opened_ && current_.share_read)
                read += size * current_.share_read(current_sequences_);
        }
        return read / all;
    }

private:
    bool open_next() {
        if (opened_ == sources_.size()) return false;
        const Source& source = sources_[opened_++];
        current_ = read_source(source, *console_);
        current_sequences_ = 0;
        if (!alphabet_) alphabet_ = current_.alphabet;
        if (alphabet_ && current_.alphabet && current_.alphabet != alphabet_)
            throw Error(Fault::input,
                        fmt::format("{}: holds {}, but the input before it holds {}", shown(source.path),
                                    name_of(*current_.alphabet), name_of(*alphabet_)));
        return true;
    }

    std::vector<Source> sources_;
    Console* console_;
    std::size_t opened_ = 0;
    SequenceInput current_;
    std::uint64_t current_sequences_ = 0;
    std::optional<Alphabet> alphabet_;
};

std::vector<std::string> files_of(const Source& source) {
    if (source.kind != Source::Kind::blast || !source.alphabet) return {source.path};
    std::vector<std::string> files = {blast_file(source.path, *source.alphabet, "al")};
    for (const blast::SelectedVolume& volume : blast::list_volumes(source.path, *source.alphabet).volumes)
        for (const char* const ending : {"in", "hr", "sq"})
            files.push_back(blast_file(volume.prefix, *source.alphabet, ending));
    return files;
}

// The device and inode of a regular file.
std::optional<std::pair<dev_t, ino_t>> identity(const std::string& path, int standard_stream) {
    struct stat status {};
    const int failed = path == "-" ? fstat(standard_stream, &status) : stat(path.c_str(), &status);
    if (failed != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

std::optional<Alphabet> alphabet_named(const std::optional<std::string>& name) {
    if (!name) return std::nullopt;
    return *name == "protein" ? Alphabet::protein : Alphabet::dna;
}

Source locate(const std::string& name, std::optional<Alphabet> alphabet) {
    if (name.empty()) throw Error(Fault::usage, "the name of a file or database is empty");
    if (name == "-") return {Source::Kind::sequence_file, name, alphabet};
    if (is_database_file(name)) return {Source::Kind::strandline, name, alphabet};
    const auto found =
        is_readable_name(name) ? find_blast_owner(name, alphabet) : find_blast_name(name, alphabet);
    return found.value_or(Source{Source::Kind::sequence_file, name, alphabet});
}

Source locate_database(const std::string& name, std::optional<Alphabet> alphabet) {
    Source source = locate(name, alphabet);
    if (source.kind == Source::Kind::sequence_file && !is_readable_name(name)) {
        std::error_code ignored;
        const bool is_folder = std::filesystem::is_directory(name, ignored);
        throw Error(Fault::database,
                    name + (is_folder ? ": is a folder, not a database"
                                      : ": no such file, and no BLAST database of that name"));
    }
    return source;
}

SequenceInput read_source(const Source& source, Console& console) {
    if (source.kind == Source::Kind::strandline) return read_database(source);
    if (source.kind == Source::Kind::sequence_file) return read_file(source, console);
    BlastDatabase database = open_blast(source);
    return {database.alphabet, std::move(database.next), database.title, database.parse_ids,
            share_of(database.most_sequences)};
}

SequenceInput read_sources(std::vector<Source> sources, Console& console) {
    if (sources.size() == 1) return read_source(sources.front(), console);
    std::vector<std::string> names;
    names.reserve(sources.size());
    for (const Source& source : sources) names.push_back(shown(source.path));
    const bool has_size =
        std::ranges::all_of(sources, [](const Source& source) { return size_of(source) > 0; });
    const auto all = std::make_shared<Concatenation>(std::move(sources), console);
    SequenceInput input{all->current().alphabet, [all](Sequence& sequence) { return all->next(sequence); },
                        join(names, " "), all->current().parse_ids};
    if (has_size) input.share_read = [all](std::uint64_t) { return all->share_read(); };
    return input;
}

SequenceInput read_subjects(const std::shared_ptr<const Database>& database,
                            std::vector<std::uint64_t> subjects) {
    const auto share = share_of(subjects.size());
    auto next = [database, order = std::move(subjects), done = std::size_t{0}](Sequence& sequence) mutable {
        if (done == order.size()) return false;
        sequence = whole_subject(*database, order[done++]);
        return true;
    };
    return {database->alphabet(), std::move(next), database->info().title, database->info().parse_ids, share};
}

BlastDatabase open_blast(const Source& source) {
    std::optional<BlastDatabase> database = open_blast_database(source.path, source.alphabet);
    if (!database) throw Error(Fault::database, source.path + ": no BLAST database of that name");
    return std::move(*database);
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

BuildOptions build_options(const SequenceInput& input, std::uint64_t memory, Console& console) {
    return {.alphabet = input.alphabet.value_or(Alphabet::protein),
            .title = input.title,
            .parse_ids = input.parse_ids,
            .memory = builder_share(memory),
            .on_writing = writing_progress(console)};
}

std::unique_ptr<Database> pack(const SequenceInput& input, std::uint64_t memory, ThreadPool& pool,
                               Console& console, const MessageSink& warn) {
    BuildOptions options = build_options(input, memory, console);
    options.memory = resident_share(memory);
    options.warn = warn;
    return build_temporary_database(reading_progress(input, console), options, pool);
}

std::unique_ptr<Database> open_source(const Source& source, std::uint64_t memory, ThreadPool& pool,
                                      Console& console) {
    if (source.kind == Source::Kind::strandline) return open_typed(source, memory);
    return pack(never_empty(read_source(source, console)), memory, pool, console, console.warnings());
}

void refuse_overwriting(const std::string& output, const std::vector<Source>& inputs) {
    const auto written = identity(output, STDOUT_FILENO);
    if (!written) return;
    const auto is_written = [&](const std::string& path) { return identity(path, STDIN_FILENO) == written; };
    for (const Source& input : inputs)
        if (std::ranges::any_of(files_of(input), is_written))
            throw Error(Fault::usage, fmt::format("{}: is an input, so it cannot be the output too",
                                                  output == "-" ? shown(input.path) : output));
}

}  // namespace strandline
