#include "search/hsp.hpp"

#include <algorithm>
#include <vector>

#include "sequence/translation.hpp"

namespace strandline {
namespace {

bool reaches(double part, double whole, double per_cent) { return 100 * part >= per_cent * whole; }

void reverse_complement_row(std::string& row) {
    std::ranges::reverse(row);
    const auto& codes = letter_codes(Alphabet::dna);
    for (char& base : row)
        if (base != '-') base = kDnaLetters[complement(codes[static_cast<unsigned char>(base)])];
}

// A hit of a DNA query's reverse complement is shown as the query against the subject's.
void place(Hsp& hsp, const AlignedPair& pair, SearchMode mode) {
    const auto [query_frame, query_length] = pair.query_side;
    hsp.query_frame = query_frame;
    hsp.subject_frame = pair.subject_side.frame;
    if (translates_query(mode)) hsp.query = bases_of(hsp.query, query_length, query_frame);
    if (translates_subjects(mode))
        hsp.subject = bases_of(hsp.subject, pair.subject_side.length, hsp.subject_frame);
    if (mode != SearchMode::blastn) return;
    hsp.query_frame = 1;
    hsp.subject_frame = query_frame;
    if (query_frame > 0) return;
    hsp.query = {query_length - hsp.query.end, query_length - hsp.query.begin};
    reverse_complement_row(hsp.query_row);
    reverse_complement_row(hsp.subject_row);
}

}  // namespace

Hsp describe(const Alignment& alignment, const AlignedPair& pair, const SearchOptions& options) {
    const SearchMode mode = options.mode;
    Hsp hsp;
    hsp.query = alignment.query;
    hsp.subject = alignment.subject;
    std::size_t columns = 0;
    for (const EditRun run : alignment.path) columns += run.length;
    hsp.query_row.assign(columns, '-');
    hsp.subject_row.assign(columns, '-');

    const std::string_view characters = letters_of(pair.query.alphabet());
    std::vector<Letter> buffer;
    const Letter* subject = view_letters(pair.subject, alignment.subject, buffer).data();
    // Characters may alias anything, so the loops work on copies.
    const Profile query(pair.query.letters(), options.scoring.matrix);
    char *query_row = hsp.query_row.data(), *subject_row = hsp.subject_row.data();
    const auto spell = [characters](Letter letter) { return characters[letter]; };
    std::uint32_t i = alignment.query.begin, identities = 0, positives = 0;
    for (const auto [edit, length] : alignment.path) {
        const Letter* letters = query.letters().data() + i;
        if (edit == Edit::pair) {
            for (std::uint32_t k = 0; k < length; ++k) {
                const bool same = letters[k] == subject[k], scores = query.row(i + k)[subject[k]] > 0;
                identities += same;
                positives += static_cast<unsigned>(same) | static_cast<unsigned>(scores);
            }
        } else {
            hsp.gaps += length;
            ++hsp.gap_opens;
        }
        if (edit != Edit::subject_only) {
            std::transform(letters, letters + length, query_row, spell);
            i += length;
        }
        if (edit != Edit::query_only) {
            std::transform(subject, subject + length, subject_row, spell);
            subject += length;
        }
        query_row += length;
        subject_row += length;
    }
    hsp.identities = identities;
    hsp.positives = mode == SearchMode::blastn ? identities : positives;
    place(hsp, pair, mode);
    return hsp;
}

bool has_identity(const Hsp& hsp, const Filters& filters) {
    return reaches(hsp.identities, hsp.length(), filters.identity);
}

bool has_cover(const Hsp& hsp, const AlignedPair& pair, const Filters& filters) {
    return reaches(hsp.query.size(), pair.query_side.length, filters.query_cover) &&
           reaches(hsp.subject.size(), pair.subject_side.length, filters.subject_cover);
}

}  // namespace strandline
