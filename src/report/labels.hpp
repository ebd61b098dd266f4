// What reports call the sequences, the database and the program. All text here is printable.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/reporter.hpp"
#include "sequence/seq_id.hpp"

namespace strandline {

struct Taxon;

// The release of BLAST+ whose formats these are. Parsers look for it.
inline constexpr std::string_view kBlastVersion = "2.12.0+";

[[nodiscard]] std::string_view program_name(SearchMode mode);  // "blastp"
// The same, or "psiblast" or "psitblastn" where BLAST's report would be theirs.
[[nodiscard]] std::string_view reporting_program(const ReportContext& context);
[[nodiscard]] std::string blast_banner(const ReportContext& context);  // "BLASTP 2.12.0+"

// Whether each round of a query has a part of the report, as in psiblast's.
[[nodiscard]] inline bool shows_rounds(const ReportContext& context) {
    return context.options.rounds.reports_all;
}
// What ends such a part in the formats of plain text. It is empty unless the search converged there.
[[nodiscard]] std::string_view convergence_lines(const QueryResult& result, const ReportContext& context);

// Stands where BLAST cites its papers.
inline constexpr std::string_view kProducer =
    "Strandline " STRANDLINE_VERSION ", a sequence search that writes the formats of NCBI BLAST+.";

[[nodiscard]] constexpr Alphabet query_alphabet(SearchMode mode) {
    return mode == SearchMode::blastn || translates_query(mode) ? Alphabet::dna : Alphabet::protein;
}
[[nodiscard]] constexpr Alphabet subject_alphabet(SearchMode mode) {
    return mode == SearchMode::blastn || translates_subjects(mode) ? Alphabet::dna : Alphabet::protein;
}

// "350 aa" or "1,050 nt".
[[nodiscard]] std::string length_text(std::uint64_t letters, Alphabet alphabet);

class Label {
public:
    // Reads the ID as one of NCBI's if `parse_as` is given. The header is not empty.
    Label(std::string_view header, std::optional<Alphabet> parse_as);

    [[nodiscard]] std::string_view header() const { return header_; }
    [[nodiscard]] std::string_view word() const { return header().substr(0, word_length_); }
    [[nodiscard]] std::string_view description() const;  // What follows the word.

    // Each of these is the word, unless IDs are parsed.
    [[nodiscard]] bool is_parsed() const { return id_.has_value(); }
    [[nodiscard]] std::string_view seqid() const { return id_ ? id_->seqid : word(); }
    [[nodiscard]] std::string_view accession() const { return id_ ? id_->accession : word(); }
    [[nodiscard]] std::string_view versioned() const { return id_ ? id_->versioned : word(); }
    [[nodiscard]] std::uint64_t gi() const { return id_ ? id_->gi : 0; }
    [[nodiscard]] bool is_local() const { return id_ && id_->is_local; }

    // BLAST's title: the description if IDs are parsed, and otherwise the whole header.
    [[nodiscard]] std::string_view title() const { return id_ ? description() : header(); }
    // The header, with a parsed ID in its short form.
    [[nodiscard]] std::string display() const;

    // BLAST takes . , ; and ~ from the end of a title in some places, and in others only from an ID that is
    // the whole title.
    void drop_final_punctuation();
    void drop_final_punctuation_from_word();

private:
    [[nodiscard]] std::size_t length_without_final_punctuation() const;

    std::string header_;
    std::size_t word_length_;
    std::optional<SeqId> id_;
};

// A sequence without a header is named after its position.
[[nodiscard]] Label query_label(const QueryResult& result, const ReportContext& context);
[[nodiscard]] Label subject_label(const Hit& hit, const ReportContext& context);
// `input_position` is as in Hit.
[[nodiscard]] Label subject_label(std::uint64_t subject, std::uint64_t input_position,
                                  const ReportContext& context);
// Without its final punctuation under BLAST's names.
[[nodiscard]] Label tidied(Label label, const ReportContext& context);

// With parsed IDs, one for each of the headers that Ctrl-A joins in a non-redundant database.
[[nodiscard]] std::vector<Label> all_subject_labels(const Hit& hit, const ReportContext& context);
// One for each of those.
[[nodiscard]] std::vector<TaxonId> taxa_of_labels(const Hit& hit, const ReportContext& context);

// Null if the database knows nothing of it but its number.
[[nodiscard]] const Taxon* find_taxon(TaxonId id, const ReportContext& context);
// "Escherichia coli", or "taxon 562" for want of a name, and " +2" if it has further taxa. It may be empty.
[[nodiscard]] std::string organism_label(const Hit& hit, const ReportContext& context);

// `name`, or BLAST's phrase for a -subject file.
[[nodiscard]] std::string database_label(const std::string& name, const ReportContext& context);
// The label of the database's title, or of its name if it has none.
[[nodiscard]] std::string database_title(const ReportContext& context);

// BLAST's programs give that of the whole database, whatever a list of IDs leaves of it.
[[nodiscard]] SubjectCount shown_size(const ReportContext& context);

// "BLOSUM62", or BLAST's "blastn matrix 2 -3".
[[nodiscard]] std::string matrix_label(const Scoring& scoring);

// Unscaled, and 0 for a search without gaps.
struct ShownGapCosts {
    double open = 0, extend = 0;
};
[[nodiscard]] ShownGapCosts shown_gap_costs(const Scoring& scoring);

}  // namespace strandline
