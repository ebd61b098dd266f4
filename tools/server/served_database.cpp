#include "server/served_database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "api/databases.hpp"
#include "api/excerpt.hpp"
#include "api/search.hpp"
#include "report/text.hpp"
#include "sequence/input/decompression.hpp"
#include "support/words.hpp"

namespace strandline::server {
namespace {

struct NamedPath {
    std::string name, path;
};

// "data/uniprot.fa.gz" is named "uniprot". A BLAST database is no file, and so keeps its dots.
NamedPath named(const std::string& given) {
    std::error_code ignored;
    const bool is_file = std::filesystem::exists(given, ignored);
    if (const std::size_t sign = given.find('='); !is_file && sign > 0 && sign < given.find('/'))
        return {given.substr(0, sign), given.substr(sign + 1)};
    std::filesystem::path name = std::filesystem::path(given).filename();
    for (const std::string_view ending : input::kCompressedEndings)
        if (name.extension() == ending) name = name.stem();
    return {is_file ? name.stem() : name, given};
}

// A sequence file would have its path for a title, which clients need not see.
std::shared_ptr<const Database> open_under(const std::string& name, const std::string& path,
                                           const Hardware& hardware, const Observer& observer) {
    const Source source = locate_database(path);
    if (source.kind != Source::Kind::sequence_file) return open_sources({source}, hardware, observer);
    SequenceInput input = never_empty(read_source(source, observer.warn));
    input.title = name;
    return pack(input, hardware, observer);
}

// Part of the subject in the middle of the database, or of the first that has letters.
NamedSequence example_of(const Database& database) {
    constexpr std::uint32_t kMostLetters = 400;
    const SubjectSet subjects(database);
    std::optional<LengthRun> run = subjects.next_run(database.totals().count / 2);
    if (!run) run = subjects.next_run(0);
    if (!run) throw Error(Fault::input, database.info().title + ": holds no sequence");
    const std::uint32_t length = std::min(run->length, kMostLetters), begin = (run->length - length) / 2;
    const Sequence part = excerpt(database, run->first_subject, {begin, begin + length});
    return {fmt::format("example from {}", printable(id_of(part.title))),
            decode(part.letters, database.alphabet())};
}

}  // namespace

ServedDatabase::ServedDatabase(std::string its_name, std::shared_ptr<const Database> database,
                               const Hardware& hardware, const Observer& observer)
    : name(std::move(its_name)), searcher(std::move(database), hardware) {
    constexpr std::size_t kLineLength = 60, kLettersToWarmUp = 32;
    NamedSequence query = example_of(searcher.database());
    write_fasta(query.title, query.letters, kLineLength, [&](std::string_view bytes) { example += bytes; });

    query.letters.resize(std::min(query.letters.size(), kLettersToWarmUp));
    Search first(searcher, read_sequences({query}, {.alphabet = searcher.database().alphabet()}),
                 {.top = 1, .max_hsps = 1}, {.note = observer.note});
    totals = first.subjects().totals();
    device = first.device().device;
    if (first.device().is_gpu) std::ignore = first.results();
}

ServedDatabases::ServedDatabases(const std::vector<std::string>& given, const Hardware& hardware,
                                 const Observer& observer) {
    std::vector<NamedPath> sources;
    for (const std::string& word : given) {
        NamedPath source = named(word);
        if (std::ranges::count(sources, source.name, &NamedPath::name) > 0)
            throw Error(Fault::usage, fmt::format("two databases are named '{}'; give one as NAME={}",
                                                  source.name, source.path));
        std::ignore = locate_database(source.path);  // The last must not fail after the first has loaded.
        sources.push_back(std::move(source));
    }
    for (const auto& [name, path] : sources)
        all_.emplace_back(name, open_under(name, path, hardware, observer), hardware, observer);
}

ServedDatabase& ServedDatabases::find(const std::optional<std::string>& name) {
    std::vector<std::string> names;
    for (ServedDatabase& database : all_) {
        if (name ? database.name == *name : all_.size() == 1) return database;
        names.push_back(database.name);
    }
    throw Error(Fault::usage, fmt::format("{}; the databases are {}",
                                          name ? "no database is named '" + *name + "'" : "db is required",
                                          join(names, ", ")));
}

}  // namespace strandline::server
