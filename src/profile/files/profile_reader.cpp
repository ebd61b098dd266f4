#include "profile/files/profile_reader.hpp"

#include <fmt/format.h>

#include "profile/files/checkpoint.hpp"
#include "profile/files/query_columns.hpp"
#include "sequence/input/format_detection.hpp"
#include "sequence/input/type_detection.hpp"

namespace strandline {
namespace {

void refuse_dna(const Family& family, bool is_protein) {
    constexpr std::size_t kSampledRows = 100;
    input::LetterCounts counts;
    for (std::size_t row = 0; row < std::min(family.relatives.size(), kSampledRows); ++row)
        counts.add(family.relatives[row].letters);
    if (is_protein ? counts.clearly_dna() : counts.likely() == Alphabet::dna)
        throw input::BadInput("this is an alignment of DNA or RNA, and profiles are made only of proteins");
}

}  // namespace

ProfileReader::ProfileReader(std::unique_ptr<input::TextFile> file, ProfileFormat format,
                             ProfileReaderOptions options)
    : file_(std::move(file)), format_(format), options_(std::move(options)), lines_(file_->text()) {
    if (format_ == ProfileFormat::a3m || format_ == ProfileFormat::aligned_fasta)
        input::located([&] { return place(); }, [&] { skip_title(); });
}

bool ProfileReader::next(Sequence& query) {
    if (has_ended_) return false;
    query = {};  // A large family need not wait in memory while the next is read.
    if (!input::located([&] { return place(); }, [&] { return read_query(query); })) {
        finish();
        return false;
    }
    ++queries_;
    name(query);
    return true;
}

std::string ProfileReader::place() const {
    if (format_ == ProfileFormat::checkpoint)
        return fmt::format("{}:{}: ", file_->name(), file_->text().line());
    if (lines_.number() == 0) return file_->name() + ": ";
    const std::string row =
        lines_.row_name.empty() ? "" : fmt::format("row {}: ", input::quote(lines_.row_name));
    return fmt::format("{}:{}: {}", file_->name(), lines_.number(), row);
}

void ProfileReader::skip_title() {
    input::refuse_foreign_format(file_->text());
    if (input::find_first_record(file_->text(), notes_) != input::Format::fasta)
        throw input::BadInput("this file holds reads, not an alignment of proteins");
}

bool ProfileReader::read_query(Sequence& query) {
    if (lines_.peek() == input::TextStream::kEnd) return false;
    first_line_ = file_->text().line();
    if (format_ != ProfileFormat::checkpoint) return read_alignment(query);
    query = read_checkpoint(file_->text());
    return true;
}

bool ProfileReader::read_alignment(Sequence& query) {
    constexpr std::array kParsers = {input::parse_stockholm, input::parse_clustal, input::parse_a3m,
                                     input::parse_aligned_fasta};
    input::WrittenAlignment alignment{input::AlignedRows(options_.limits), options_.master};
    if (!kParsers[static_cast<std::size_t>(format_)](lines_, alignment)) return false;

    lines_.blame(first_line_);
    query = input::query_of(std::move(alignment));
    refuse_dna(query.family, options_.is_protein);
    if (options_.ignore_master) {
        std::vector<Relative>& relatives = query.family.relatives;
        relatives.erase(relatives.begin());
        if (relatives.empty()) throw input::BadInput("without the query's row, the alignment has no letters");
    }
    return true;
}

void ProfileReader::name(Sequence& query) {
    if (id_of(query.title).empty()) {
        query.title.insert(0, fmt::format("profile_{}", queries_));
        notes_.add(input::Note::no_id, first_line_, 1, id_of(query.title));
    }
    if (seen_ids_.repeats(id_of(query.title)))
        notes_.add(input::Note::repeated_id, first_line_, 1, id_of(query.title));
}

void ProfileReader::finish() {
    has_ended_ = true;
    const std::string summary = queries_ == 0 ? "the file holds no alignments" : notes_.summary();
    if (!summary.empty() && options_.warn) options_.warn(fmt::format("{}: {}", file_->name(), summary));
}

}  // namespace strandline
