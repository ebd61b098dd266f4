#include "search/context.hpp"

#include <algorithm>

#include "search/composition/corrector.hpp"
#include "search/profile_scores.hpp"

namespace strandline {
namespace {

std::optional<GeneticCode> code_if(bool translates, int number) {
    return translates ? std::optional<GeneticCode>(number) : std::nullopt;
}

}  // namespace

SearchContext::SearchContext(const SearchOptions& search_options, const ChunkSource& letters,
                             const SubjectSet& searched, bool exact_scan)
    : options(search_options),
      source(letters),
      subjects(searched),
      scan_is_exact(exact_scan),
      matrix_statistics(find_statistics(options.scoring)),
      space{options.database_letters.value_or(subjects.size_for_statistics().letters),
            subjects.size_for_statistics().count, options.search_space},
      query_code(code_if(translates_query(options.mode), options.query_code)),
      subject_code(code_if(translates_subjects(options.mode), options.subject_code)),
      whole_pair_limit(whole_pair_limit_of(options.mode)),
      candidate_evalue(options.composition == CompositionMode::adjust_matrix
                           ? realignment_evalue(options.evalue)
                           : raw_evalue_for(options.evalue)),
      shortest_aligned(aligned_length(subjects.totals().shortest, 3)),
      longest_aligned(aligned_length(subjects.totals().longest, 1)),
      least_scores(candidate_evalue,
                   {{shortest_aligned, longest_aligned}, {1, aligned_length(kMaxSequenceLength, 1)}}) {
    if (subject_code) space.letters = std::max<std::uint64_t>(space.letters / 3, 1);
    if (options.has_profiles && !subject_code)
        space.trials = static_cast<double>(space.letters) * space.sequences /
                       std::max<std::uint64_t>(subjects.size_for_statistics().letters, 1);
}

double SearchContext::best_evalue(double raw) const {
    return options.sums_alignments() ? best_profile_evalue(raw) : raw;
}

double SearchContext::raw_evalue_for(double reported) const {
    return options.sums_alignments() ? worst_raw_evalue(reported) : reported;
}

std::uint32_t SearchContext::aligned_length(std::uint32_t stored, int frame) const {
    return subject_code ? std::max(frame_length(stored, frame), 1U) : stored;
}

}  // namespace strandline
