#include "api/inner_ids.hpp"

#include "scan/subject_set.hpp"
#include "sequence/seq_id.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

std::vector<std::string> inner_keys(std::string_view title, const IdKeys& id_keys) {
    std::vector<std::string> keys = id_keys.of_title(title);
    const std::string_view id = id_of(title);
    const std::size_t bar = id.find('|');
    // "ENA|AB000001|AB000001.1" is read as one local ID, which is its own key.
    if (bar != std::string_view::npos && equal_but_for_case(keys.front(), id) &&
        parse_seq_id(id, id_keys.alphabet).is_local)
        keys.push_back(lower_case(id.substr(bar + 1, id.find('|', bar + 1) - bar - 1)));
    return keys;
}

}  // namespace

InnerIds::InnerIds(const Database& database, std::span<const std::string> wanted)
    : database_(database), id_keys_{.alphabet = database.alphabet(), .parse_ids = true} {
    if (wanted.empty() || database.info().parse_ids) return;
    for (const std::string& id : wanted)
        for (const std::string& key : id_keys_.of_query(id))
            if (!key.empty()) subjects_.try_emplace(key);
    const SubjectSet all(database);
    for (std::uint64_t position = 0; const auto subject = all.next_in_input(position);)
        for (const std::string& key : inner_keys(database.title(*subject), id_keys_))
            if (const auto found = subjects_.find(key); found != subjects_.end())
                found->second.push_back(*subject);
}

std::vector<std::uint64_t> InnerIds::find(const std::string& id) const {
    for (const std::string& key : id_keys_.of_query(id)) {
        const auto found = subjects_.find(key);
        if (found == subjects_.end()) continue;
        std::vector<std::uint64_t> subjects = found->second;
        // Keys have no case, but a whole ID that differs in case is another ID.
        std::erase_if(subjects, [&](std::uint64_t subject) {
            return equal_but_for_case(id_of(database_.title(subject)), id);
        });
        if (!subjects.empty()) return subjects;
    }
    return {};
}

}  // namespace strandline
