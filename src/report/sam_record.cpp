#include "report/sam_record.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <vector>

#include "report/cigar.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

constexpr std::uint32_t kLongestOperation = (1 << 28) - 1;
constexpr std::uint8_t kUnknownQuality = 255;

void check(int status) {
    if (status < 0) throw Error(Fault::output, "an alignment is too large for a SAM or BAM record");
}

// Lengthens the last operation where it can, and splits one that is too long for its 28 bits.
void append_operation(std::vector<std::uint32_t>& cigar, std::uint32_t operation, std::uint32_t length) {
    while (length > 0) {
        if (cigar.empty() || bam_cigar_op(cigar.back()) != operation ||
            bam_cigar_oplen(cigar.back()) == kLongestOperation)
            cigar.push_back(operation);
        const std::uint32_t part = std::min(length, kLongestOperation - bam_cigar_oplen(cigar.back()));
        cigar.back() += part << BAM_CIGAR_SHIFT;
        length -= part;
    }
}

// Along the reference's forward strand.
std::vector<std::uint32_t> make_cigar(const SamRead& read, const Hsp& hsp, std::uint32_t clip) {
    const Interval aligned = read.is_query ? hsp.query : hsp.subject;
    const bool is_reverse = hsp.subject_frame < 0;
    std::vector<std::uint32_t> cigar;
    append_operation(cigar, clip, is_reverse ? read.length - aligned.end : aligned.begin);
    for (const auto [operation, length] :
         forward_cigar_of(hsp, read.is_query ? AlignmentSide::subject : AlignmentSide::query))
        append_operation(cigar, bam_cigar_table[static_cast<unsigned char>(operation)], length);
    append_operation(cigar, clip, is_reverse ? aligned.begin : read.length - aligned.end);
    return cigar;
}

std::vector<Letter> without_gaps(const std::string& row) {
    std::string text = row;
    std::erase(text, '-');
    return encode(text, Alphabet::dna);
}

// SAM counts an ambiguous base as a difference, even opposite itself.
std::uint32_t edit_distance(const Hsp& hsp) {
    std::uint32_t distance = 0;
    for (std::size_t column = 0; column < hsp.length(); ++column) {
        const char base = hsp.query_row[column];
        const bool is_plain = base == 'A' || base == 'C' || base == 'G' || base == 'T';
        distance += !is_plain || base != hsp.subject_row[column];
    }
    return distance;
}

// A soft clip cannot be split, and a record cannot hold a whole large chromosome.
bool holds_all_letters(const SamRead& read) {
    return !read.letters.empty() && read.length <= kLongestOperation;
}

}  // namespace

SamRecord::SamRecord(bool with_letters) : with_letters_(with_letters), record_(bam_init1(), bam_destroy1) {
    if (!record_) throw std::bad_alloc();
}

void SamRecord::set_aligned(const SamRead& read, const Hsp& hsp, std::int32_t reference, bool is_primary) {
    const bool is_whole = with_letters_ && is_primary && holds_all_letters(read);
    const bool is_reverse = hsp.subject_frame < 0;
    std::vector<Letter> bases;
    if (is_whole)
        bases.assign(read.letters.begin(), read.letters.end());
    else if (with_letters_)
        bases = without_gaps(read.is_query ? hsp.query_row : hsp.subject_row);
    if (is_reverse && read.is_query) reverse_complement(bases);
    const std::string letters = decode(bases, Alphabet::dna);
    const std::vector<std::uint32_t> cigar =
        make_cigar(read, hsp, is_whole ? BAM_CSOFT_CLIP : BAM_CHARD_CLIP);
    const std::uint16_t flags = (is_reverse ? BAM_FREVERSE : 0) | (is_primary ? 0 : BAM_FSECONDARY);
    const hts_pos_t position = (read.is_query ? hsp.subject : hsp.query).begin;
    check(bam_set1(get(), read.name.size(), read.name.data(), flags, reference, position, kUnknownQuality,
                   cigar.size(), cigar.data(), -1, -1, 0, letters.size(), letters.data(), nullptr, 0));
    add_tags(hsp);
}

void SamRecord::set_unaligned(const SamRead& read) {
    const std::string letters =
        with_letters_ && holds_all_letters(read) ? decode(read.letters, Alphabet::dna) : "";
    check(bam_set1(get(), read.name.size(), read.name.data(), BAM_FUNMAP, -1, -1, 0, 0, nullptr, -1, -1, 0,
                   letters.size(), letters.data(), nullptr, 0));
}

void SamRecord::add_tags(const Hsp& hsp) {
    check(bam_aux_update_int(get(), "AS", hsp.score));
    check(bam_aux_update_int(get(), "NM", edit_distance(hsp)));
    check(bam_aux_update_float(get(), "PI", static_cast<float>(percent_of_columns(hsp.identities, hsp))));
    if (std::isnan(hsp.evalue)) return;
    check(bam_aux_update_float(get(), "BS", static_cast<float>(hsp.bits)));
    check(bam_aux_update_float(get(), "EV", static_cast<float>(hsp.evalue)));
    // A float ends near 1e-45, so the E-value is also given as text.
    check(bam_aux_update_str(get(), "XE", -1, evalue_text(hsp.evalue, Precision::table).c_str()));
}

}  // namespace strandline
