#include "hmmer/packed_twin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "api/excerpt.hpp"
#include "api/sequence_input.hpp"
#include "sequence/input/decompression.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kSmallFileBytes = 4 << 20;
// Each record of a sample costs a seek in the database.
constexpr std::uint64_t kSamples = 32, kSampleBytes = 8 << 10, kTailBytes = 64 << 10, kFirstRecords = 200;

std::vector<std::string> twin_names(const std::string& fasta) {
    std::vector<fs::path> stems = {fasta};
    const auto drop_ending = [&] { stems.push_back(fs::path(stems.back()).replace_extension()); };
    for (const std::string_view ending : input::kCompressedEndings)
        if (fasta.ends_with(ending)) drop_ending();
    if (stems.back().has_extension()) drop_ending();
    std::vector<std::string> names;
    for (const char* const ending : {".sdb", ".db"})
        for (const fs::path& stem : stems) names.push_back(stem.string() + ending);
    return names;
}

// Whole records that begin after `offset`, until they have so many bytes.
std::vector<Sequence> records_after(const std::string& fasta, std::uint64_t offset, std::uint64_t bytes) {
    std::ifstream file(fasta, std::ios::binary);
    std::string line, text;
    std::getline(file.seekg(static_cast<std::streamoff>(offset)), line);
    while (std::getline(file, line) && (text.size() < bytes || !line.starts_with('>')))
        if (!text.empty() || line.starts_with('>')) text.append(line).append(1, '\n');
    std::istringstream stream(text);
    const SequenceInput input = read_stream(stream, {.alphabet = Alphabet::protein});
    std::vector<Sequence> records;
    for (Sequence record; input.next(record);) records.push_back(record);
    return records;
}

bool has_at(const Database& database, std::uint64_t position, const Sequence& record) {
    if (position >= database.totals().count) return false;
    const Sequence subject = whole_subject(database, database.subject_at(position));
    return subject.title == record.title && subject.letters == record.letters;
}

// One after the other, from that position on.
bool has_run_at(const Database& database, std::uint64_t position, const std::vector<Sequence>& records) {
    return std::ranges::all_of(records,
                               [&](const Sequence& record) { return has_at(database, position++, record); });
}

bool has_run(const Database& database, const std::vector<Sequence>& records) {
    return records.empty() ||
           std::ranges::any_of(database.find(id_of(records.front().title)), [&](std::uint64_t subject) {
               return has_run_at(database, database.input_position(subject), records);
           });
}

bool has_samples(const Database& database, const std::string& fasta, std::uint64_t size) {
    const std::vector<Sequence> tail = records_after(fasta, size - kTailBytes, kTailBytes);
    if (!has_run_at(database, database.totals().count - tail.size(), tail)) return false;
    for (std::uint64_t i = 1; i < kSamples; ++i)
        if (!has_run(database, records_after(fasta, size / kSamples * i, kSampleBytes))) return false;
    return true;
}

bool has_same_records(const Database& database, const std::string& fasta) {
    const std::uint64_t size = fs::file_size(fasta);
    const SequenceInput input = read_file(fasta, {.alphabet = Alphabet::protein});
    Sequence record;
    for (std::uint64_t position = 0; position < kFirstRecords || size <= kSmallFileBytes; ++position) {
        if (!input.next(record)) return position == database.totals().count;
        if (!has_at(database, position, record)) return false;
    }
    if (std::ifstream(fasta).peek() == '>') return has_samples(database, fasta, size);
    // A compressed file can be read only from its start. The title that makedb gives stands in for the rest.
    return fs::path(database.info().title).filename() == fs::path(fasta).filename();
}

// Empty if there is none.
std::string objection_to(const std::string& twin, const std::string& fasta) try {
    if (fs::last_write_time(twin) < fs::last_write_time(fasta))
        return fmt::format("{}: is older than {}", twin, fasta);
    const auto database = open_strandline({Source::Kind::strandline, twin, Alphabet::protein});
    return has_same_records(*database, fasta)
               ? ""
               : fmt::format("{}: was not made from {} as it is now", twin, fasta);
} catch (const Error& error) {
    return error.what();
} catch (const fs::filesystem_error& error) {
    return error.what();
}

}  // namespace

std::optional<std::string> find_packed_twin(const std::string& fasta, const MessageSink& warn) {
    if (fasta == "-" || !is_file(fasta)) return std::nullopt;
    std::vector<std::string> objections;
    for (const std::string& twin : twin_names(fasta)) {
        // Many programs end their files in .db.
        if (twin.ends_with(".sdb") ? !is_file(twin) : !is_database_file(twin)) continue;
        objections.push_back(objection_to(twin, fasta));
        if (objections.back().empty()) return twin;
    }
    for (const std::string& objection : objections) warn(objection + "; the FASTA file is read instead");
    return std::nullopt;
}

}  // namespace strandline
