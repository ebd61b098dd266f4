// What a search finds, complete enough to be reported without the database.
#pragma once
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "scoring/karlin.hpp"
#include "sequence/sequence.hpp"

namespace strandline {

// What was done about composition, as BLAST's pairwise report tells them apart.
enum class Correction : std::uint8_t { none, rescaled, adjusted_matrix };

// The bits and the E-value of a scoring without statistics.
inline constexpr double kNoStatistics = std::numeric_limits<double>::quiet_NaN();

// One alignment (a "high-scoring segment pair").
struct Hsp {
    int score = 0;                // Raw and unscaled.
    double bits = 0, evalue = 0;  // Both NaN if the scoring has no statistics.
    Correction correction = Correction::none;
    // On the forward strand, in the sequence's own letters: bases for a translated side.
    Interval query, subject;
    // 0 for a protein, and -3 ... 3 for a translated side. DNA against DNA has query frame 1, and subject
    // frame -1 if the subject's row is its reverse complement.
    int query_frame = 0, subject_frame = 0;
    std::string query_row, subject_row;  // The aligned letters, in upper case, with '-' for gaps.
    std::uint32_t identities = 0, positives = 0;
    std::uint32_t gaps = 0, gap_opens = 0;  // Letters and runs, of both rows together.
    int cut_by = 0;                         // As in Alignment, but unscaled.
    Interval firm_columns = {};             // In iterated search: those that may enter a profile.

    [[nodiscard]] std::size_t length() const { return query_row.size(); }
};

struct Hit {
    std::uint64_t input_position = 0;  // Of the subject among those searched, from 0.
    std::string title;
    std::uint32_t length = 0;
    std::vector<Hsp> hsps;       // Best first; never empty.
    bool capped = false;         // The limit on the alignments of a pair was reached.
    std::uint64_t subject = 0;   // Its number in the database.
    bool has_parsed_id = false;  // As in SubjectCatalog.
    bool was_included = false;   // In the round before.
    TaxonLinks taxa = {};
};

struct QueryResult {
    std::uint64_t number = 0;  // The query's position in the input, from 0.
    Sequence query;
    std::vector<Hit> hits;   // Best first.
    bool cut = false;        // The list is full, and further subjects reached the threshold.
    bool capped = false;     // A hit is capped; or, if the list is not cut, any subject.
    bool too_short = false;  // Not even a perfect match could reach the threshold.
    std::uint32_t length_adjustment = 0;
    double effective_space = 0;
    KarlinParameters parameters = {};  // Of its bits and E-values; all 0 if its scores have no statistics.

    unsigned round = 1;
    bool is_last_round = true;
    bool converged = false;  // This round, which is not the first, included no subject that the last did not.
    // With Rounds::reports_all, `query` has the family that this round searched with, and this is the one
    // that its hits make. It is empty if none is included.
    Family next_family = {};

    [[nodiscard]] std::uint64_t alignment_count() const {
        std::uint64_t count = 0;
        for (const Hit& hit : hits) count += hit.hsps.size();
        return count;
    }
};

}  // namespace strandline
