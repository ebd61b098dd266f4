#include "report/labels.hpp"

#include <algorithm>
#include <array>

#include "report/numbers.hpp"
#include "report/text.hpp"
#include "taxonomy/links.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {
namespace {

Label first_label(std::string_view title, std::uint64_t input_position, bool is_parsed,
                  const ReportContext& context) {
    if (title.empty() || id_of(title.substr(0, 1)).empty())
        return {("Subject_" + std::to_string(input_position + 1)).append(title), std::nullopt};
    if (is_parsed) return {title.substr(0, title.find('\x01')), subject_alphabet(context.options.mode)};
    Label label(title, std::nullopt);
    if (context.is_blast_program && !context.is_subject_file) label.drop_final_punctuation_from_word();
    return label;
}

// Visits the number and the text of each header, after the first, that has a label of its own.
template <class Visitor>
void for_each_further_header(const Hit& hit, const ReportContext& context, Visitor visit) {
    if (!hit.has_parsed_id || context.is_subject_file) return;
    for_each_header(hit.title, [&](std::uint32_t number, std::string_view header) {
        if (number > 0 && !id_of(header).empty()) visit(number, header);
    });
}

}  // namespace

std::string_view program_name(SearchMode mode) {
    constexpr std::array<std::string_view, 5> kNames = {"blastp", "blastn", "blastx", "tblastn", "tblastx"};
    return kNames.at(static_cast<std::size_t>(mode));
}

std::string_view reporting_program(const ReportContext& context) {
    const SearchMode mode = context.options.mode;
    if (!shows_rounds(context) && !(context.is_blast_program && context.options.has_profiles))
        return program_name(mode);
    return mode == SearchMode::tblastn ? "psitblastn" : "psiblast";
}

std::string blast_banner(const ReportContext& context) {
    std::string banner(reporting_program(context));
    for (char& c : banner) c = static_cast<char>(c - 'a' + 'A');
    return banner.append(" ").append(kBlastVersion);
}

std::string_view convergence_lines(const QueryResult& result, const ReportContext& context) {
    return shows_rounds(context) && result.converged && !result.hits.empty() ? "\nSearch has CONVERGED!\n"
                                                                             : "";
}

std::string length_text(std::uint64_t letters, Alphabet alphabet) {
    return with_commas(letters) + (alphabet == Alphabet::dna ? " nt" : " aa");
}

Label::Label(std::string_view header, std::optional<Alphabet> parse_as)
    : header_(printable(header)), word_length_(std::min(header_.find(' '), header_.size())) {
    if (parse_as) id_ = parse_seq_id(word(), *parse_as);
}

std::string_view Label::description() const {
    return header().substr(std::min(header_.find_first_not_of(' ', word_length_), header_.size()));
}

std::string Label::display() const {
    if (!id_) return header_;
    return description().empty() ? short_id(*id_) : short_id(*id_) + ' ' + std::string(description());
}

std::size_t Label::length_without_final_punctuation() const {
    return header_.size() - title().size() + without_final_punctuation(title()).size();
}

void Label::drop_final_punctuation() {
    drop_final_punctuation_from_word();
    header_.erase(length_without_final_punctuation());
}

void Label::drop_final_punctuation_from_word() {
    word_length_ = std::min(word_length_, length_without_final_punctuation());
}

Label query_label(const QueryResult& result, const ReportContext& context) {
    const std::string& title = result.query.title;
    if (id_of(title).empty()) return {"Query_" + std::to_string(result.number + 1) + title, std::nullopt};
    if (!context.parse_query_ids) return {title, std::nullopt};
    return {title, query_alphabet(context.options.mode)};
}

Label subject_label(const Hit& hit, const ReportContext& context) {
    return first_label(hit.title, hit.input_position, hit.has_parsed_id, context);
}

Label subject_label(std::uint64_t subject, std::uint64_t input_position, const ReportContext& context) {
    const SubjectCatalog& catalog = context.subjects->catalog();
    return first_label(catalog.title(subject), input_position, catalog.has_parsed_id(subject), context);
}

Label tidied(Label label, const ReportContext& context) {
    if (context.is_blast_program) label.drop_final_punctuation();
    return label;
}

std::vector<Label> all_subject_labels(const Hit& hit, const ReportContext& context) {
    std::vector<Label> labels = {subject_label(hit, context)};
    for_each_further_header(hit, context, [&](std::uint32_t, std::string_view header) {
        labels.push_back(first_label(header, hit.input_position, true, context));
    });
    return labels;
}

std::vector<TaxonId> taxa_of_labels(const Hit& hit, const ReportContext& context) {
    std::vector<TaxonId> taxa = {hit.has_parsed_id ? main_taxon(hit.taxa, 0) : first_taxon(hit.taxa)};
    for_each_further_header(hit, context, [&](std::uint32_t number, std::string_view) {
        taxa.push_back(main_taxon(hit.taxa, number));
    });
    return taxa;
}

// BLAST's files of names are opened only once a taxon is met.
const Taxon* find_taxon(TaxonId id, const ReportContext& context) {
    return id == kNoTaxon ? nullptr : context.subjects->catalog().taxonomy().find(id);
}

std::string organism_label(const Hit& hit, const ReportContext& context) {
    if (hit.taxa.empty()) return {};
    std::vector<TaxonId> taxa = distinct_taxa(hit.taxa);
    std::erase(taxa, kNoTaxon);
    if (taxa.empty()) return {};
    const TaxonId first = first_taxon(hit.taxa), shown = first != kNoTaxon ? first : taxa.front();
    const Taxon* taxon = find_taxon(shown, context);
    return (taxon && !taxon->name.empty() ? printable(taxon->name) : "taxon " + std::to_string(shown)) +
           (taxa.size() > 1 ? " +" + std::to_string(taxa.size() - 1) : "");
}

std::string database_label(const std::string& name, const ReportContext& context) {
    if (!context.is_subject_file) return printable(name);
    return "User specified sequence set (Input: " + printable(context.database_name) + ")";
}

std::string database_title(const ReportContext& context) {
    return database_label(context.database_title.empty() ? context.database_name : context.database_title,
                          context);
}

SubjectCount shown_size(const ReportContext& context) {
    const SubjectCount searched = context.subjects->reported_size();
    return context.is_blast_program ? context.subjects->catalog().stated_size().reported.value_or(searched)
                                    : searched;
}

std::string matrix_label(const Scoring& scoring) {
    if (!scoring.matrix_name.empty()) return printable(scoring.matrix_name);
    return "blastn matrix " + std::to_string(scoring.match) + ' ' + std::to_string(scoring.mismatch);
}

ShownGapCosts shown_gap_costs(const Scoring& scoring) {
    if (scoring.gaps == kNoGaps) return {};
    const double scale = scoring.scale;
    return {scoring.gaps.open / scale, scoring.gaps.extend / scale};
}

}  // namespace strandline
