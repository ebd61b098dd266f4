#include "job/typed_sequence.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace strandline {
namespace {

bool consists_of(const std::string& text, std::string_view letters) {
    return !text.empty() && text.find_first_not_of(letters) == std::string::npos;
}

// Ambiguity codes are letters of proteins too, so they may be one in ten at most.
bool spells_dna(const std::string& text) {
    constexpr std::string_view kPlain = "ACGTUNacgtun";
    const std::size_t plain =
        std::ranges::count_if(text, [&](char c) { return kPlain.find(c) != kPlain.npos; });
    return consists_of(text, "ACGTUNRYSWKMBDHVacgtunryswkmbdhv") && 10 * plain >= 9 * text.size();
}

std::optional<SequenceInput> typed_sequence(const std::string& text, std::optional<Alphabet> type,
                                            const std::string& name) {
    if (!spells_sequence(text)) return std::nullopt;
    const Alphabet alphabet = type.value_or(spells_dna(text) ? Alphabet::dna : Alphabet::protein);
    for (const char letter : text)
        if (letter_codes(alphabet)[static_cast<unsigned char>(letter)] == kNotALetter)
            throw Error(Fault::input, "sequence " + name + " holds '" + letter +
                                          "', which is not a letter of " + std::string(name_of(alphabet)));
    auto next = [sequence = Sequence{name, encode(text, alphabet)}](Sequence& out) mutable {
        out = std::exchange(sequence, {});
        return !out.letters.empty();
    };
    return SequenceInput{alphabet, std::move(next), name};
}

}  // namespace

bool spells_sequence(const std::string& text) {
    std::error_code ignored;
    return (spells_dna(text) || consists_of(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ*")) &&
           !std::filesystem::exists(text, ignored);
}

JobSteps align_steps() {
    JobSteps steps;
    steps.open_queries = [](const SearchJob& given, const Observer& observer) {
        auto typed = typed_sequence(given.queries, given.query_type, "A");
        return typed ? std::move(*typed) : open_named_queries(given, observer);
    };
    steps.open_subjects = [](const SearchJob& given, const Observer& observer) {
        const std::string& name = given.databases.front();
        const auto typed = typed_sequence(name, given.database_type, "B");
        return typed ? pack(*typed, given.hardware)
                     : open_sources({locate(name, given.database_type)}, given.hardware, observer);
    };
    return steps;
}

}  // namespace strandline
