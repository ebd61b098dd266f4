// What BLAST's two structured formats, XML and JSON, say alike.
#pragma once
#include <string>
#include <vector>

#include "report/measures.hpp"
#include "report/reporter.hpp"

namespace strandline {

// Printable, and not yet escaped. Without parsed IDs, `id` is made up and `title` is the whole header.
struct RecordName {
    std::string id, title, accession = {};
};

[[nodiscard]] RecordName query_record_name(const QueryResult& result, const ReportContext& context);
// One for each header of an entry of a non-redundant database.
[[nodiscard]] std::vector<RecordName> subject_record_names(const Hit& hit, const ReportContext& context);

struct RecordParameters {
    int gap_open, gap_extend;  // Both 0 for megablast's linear costs.
    std::string filter;
};

[[nodiscard]] RecordParameters record_parameters(const SearchOptions& options);

// Only a DNA search gives a minus strand from its higher end; a translated side has its frame to tell.
[[nodiscard]] constexpr Ends record_ends(Interval range, int frame, SearchMode mode) {
    return ends_of(range, mode == SearchMode::blastn ? frame : 1);
}

}  // namespace strandline
