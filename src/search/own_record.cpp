#include "search/own_record.hpp"

#include "search/subject_frame.hpp"
#include "sequence/seq_id.hpp"

namespace strandline {

bool is_own_record(const SubjectCandidates& subject, const SearchContext& context) {
    const Sequence& query = subject.query->sequence();
    const bool are_of_one_type = context.query_code.has_value() == context.subject_code.has_value();
    if (!are_of_one_type || subject.letters.size() != query.letters.size()) return false;

    const SubjectCatalog& catalog = context.subjects.catalog();
    const std::uint64_t number = subject.candidates.front().subject;
    // A database of parsed IDs may spell one differently from the file that it was made of.
    const auto id_in = [&](std::string_view header) {
        const std::string_view id = id_of(header);
        return catalog.has_parsed_id(number) ? parse_seq_id(id, catalog.alphabet()).versioned
                                             : std::string(id);
    };
    const std::string own_id = id_in(query.title);
    bool has_own_id = false;
    for_each_header(catalog.title(number),
                    [&](std::uint32_t, std::string_view header) { has_own_id |= id_in(header) == own_id; });
    const SubjectFrame stored(context.source, subject.letters, nullptr, 0);
    return has_own_id && read_letters(stored, {0, stored.length()}) == query.letters;
}

}  // namespace strandline
