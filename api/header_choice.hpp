// BLAST's lists of IDs choose not only subjects, but also among the headers that Ctrl-A joins in the title of
// a non-redundant database.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "api/id_list.hpp"
#include "index/id_set.hpp"

namespace strandline {

class HeaderChoice {
public:
    // Lists that do not choose headers are passed over.
    HeaderChoice(Alphabet alphabet, const std::optional<IdList>& kept, const std::optional<IdList>& excluded);

    // Of a title with several headers and parsed IDs: those that are chosen, if any is.
    [[nodiscard]] std::optional<std::string> chosen_of(std::string_view title) const;

private:
    std::optional<IdSet> kept_, excluded_;
};

}  // namespace strandline
