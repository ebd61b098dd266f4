#include "report/blast_record.hpp"

#include "report/labels.hpp"

namespace strandline {
namespace {

std::string title_of(const Label& label, Alphabet alphabet) {
    return label.title().empty() && alphabet == Alphabet::protein ? "unnamed protein product"
                                                                  : std::string(label.title());
}

RecordName subject_record_name(const Label& label, const Hit& hit, const ReportContext& context) {
    RecordName name{std::string(label.seqid()), title_of(label, subject_alphabet(context.options.mode))};
    if (label.is_parsed()) {
        // Here "gnl|DATABASE|NAME" has the accession NAME.
        name.accession =
            name.id.starts_with("gnl|") ? name.id.substr(name.id.rfind('|') + 1) : label.accession();
    } else if (context.is_subject_file) {
        name.accession = "Subject_" + std::to_string(hit.input_position + 1);
    } else {
        name.accession =
            std::to_string(context.is_blast_program ? context.subjects->catalog().input_position(hit.subject)
                                                    : hit.input_position);
        name.id = "gnl|BL_ORD_ID|" + name.accession;
    }
    return name;
}

}  // namespace

RecordName query_record_name(const QueryResult& result, const ReportContext& context) {
    const Label label = tidied(query_label(result, context), context);
    const std::string id =
        label.is_parsed() ? std::string(label.versioned()) : "Query_" + std::to_string(result.number + 1);
    return {id, title_of(label, query_alphabet(context.options.mode))};
}

std::vector<RecordName> subject_record_names(const Hit& hit, const ReportContext& context) {
    const std::vector<Label> labels = all_subject_labels(hit, context);
    std::vector<RecordName> names;
    names.reserve(labels.size());
    for (const Label& label : labels)
        names.push_back(
            subject_record_name(context.is_subject_file ? tidied(label, context) : label, hit, context));
    return names;
}

RecordParameters record_parameters(const SearchOptions& options) {
    const Scoring& scoring = options.scoring;
    const auto [open, extend] = shown_gap_costs(scoring);
    const bool is_dna = options.mode == SearchMode::blastn;
    const bool is_megablast = is_dna && open == 0 && extend == scoring.match / 2.0 - scoring.mismatch;
    std::string filter =
        (is_dna ? options.masks.dust.has_value() : options.masks.seg.has_value()) ? "L;" : "";
    if (is_dna) filter += "m;";  // The mask only chooses hits, and does not change their alignments.
    return {static_cast<int>(open), is_megablast ? 0 : static_cast<int>(extend),
            filter.empty() ? "F" : filter};
}

}  // namespace strandline
