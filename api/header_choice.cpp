#include "api/header_choice.hpp"

#include <vector>

#include "support/words.hpp"

namespace strandline {

HeaderChoice::HeaderChoice(Alphabet alphabet, const std::optional<IdList>& kept,
                           const std::optional<IdList>& excluded) {
    if (kept && kept->chooses_headers) kept_.emplace(kept->ids, IdKeys{alphabet, true});
    if (excluded && excluded->chooses_headers) excluded_.emplace(excluded->ids, IdKeys{alphabet, true});
}

std::optional<std::string> HeaderChoice::chosen_of(std::string_view title) const {
    if ((!kept_ && !excluded_) || title.find('\x01') == std::string_view::npos) return std::nullopt;
    std::vector<std::string> headers = split(title, "\x01");
    std::erase_if(headers, [&](const std::string& header) {
        return (kept_ && !kept_->names(header)) || (excluded_ && excluded_->names(header));
    });
    return headers.empty() ? std::nullopt : std::optional(join(headers, "\x01"));
}

}  // namespace strandline
