// Finds sequences and their parts by the words that `strandline get` takes: "ID" or "ID:FROM-TO".
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/excerpt.hpp"

namespace strandline {

struct SubjectPart {
    std::uint64_t subject = 0;
    std::optional<Positions> positions = std::nullopt;  // FROM is above TO on the minus strand.
};

struct FoundParts {
    std::vector<SubjectPart> parts;
    std::vector<std::string> failures;  // A message for each word that cannot be answered in full.
    std::uint64_t words = 0;            // Those that were looked up.
};

// Each of `words` is answered, and then those of `listed`. A list is a set, as it is to a search: it gives a
// sequence once, under however many names it has it.
[[nodiscard]] FoundParts look_up(const Database& database, const std::vector<std::string>& words,
                                 const std::vector<std::string>& listed);

struct PartText {
    std::string title, letters;
};

// The title of a part has its positions after the ID. Empty for a subject without letters.
[[nodiscard]] std::optional<PartText> text_of(const Database& database, const SubjectPart& part);

}  // namespace strandline
