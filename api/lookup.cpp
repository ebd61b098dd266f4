#include "api/lookup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_set>

#include "api/inner_ids.hpp"
#include "report/numbers.hpp"

namespace strandline {
namespace {

// "ID" or "ID:FROM-TO", and the subjects that it names.
struct Lookup {
    std::string word;
    bool is_listed = false;
    std::vector<std::uint64_t> subjects = {};
    bool names_a_part = false;

    // Both are the whole word if it has no colon.
    [[nodiscard]] std::string before_colon() const { return word.substr(0, word.rfind(':')); }
    [[nodiscard]] std::string after_colon() const { return word.substr(word.rfind(':') + 1); }
    [[nodiscard]] bool has_colon() const { return word.find(':') != std::string::npos; }

    // An ID may hold a colon, so the whole word is tried first.
    template <class Finder>
    void try_in(const Finder& finder) {
        if (!subjects.empty()) return;
        subjects = finder.find(word);
        names_a_part = subjects.empty() && has_colon();
        if (names_a_part) subjects = finder.find(before_colon());
    }
};

std::vector<Lookup> lookups_of(const std::vector<std::string>& words,
                               const std::vector<std::string>& listed) {
    std::vector<Lookup> lookups;
    lookups.reserve(words.size() + listed.size());
    for (const std::string& word : words) lookups.push_back({word});
    std::unordered_set<std::string> seen;
    for (const std::string& word : listed)
        if (seen.insert(word).second) lookups.push_back({word, true});
    return lookups;
}

void find_subjects(const Database& database, std::vector<Lookup>& lookups) {
    std::vector<std::string> unknown;
    for (Lookup& lookup : lookups) {
        lookup.try_in(database);
        if (!lookup.subjects.empty()) continue;
        unknown.push_back(lookup.word);
        if (lookup.has_colon()) unknown.push_back(lookup.before_colon());
    }
    const InnerIds inner_ids(database, unknown);
    for (Lookup& lookup : lookups) lookup.try_in(inner_ids);
}

// Empty if there is none.
std::string fault_of(Positions positions, std::uint64_t length, Alphabet alphabet) {
    if (std::max(positions.from, positions.to) > length)
        return "the sequence has only " + counted(length, "letter");
    if (positions.from > positions.to && alphabet != Alphabet::dna)
        return "FROM is above TO, but a protein has no minus strand";
    return {};
}

FoundParts answers_to(const Lookup& lookup, const Database& database) {
    std::optional<Positions> positions =
        lookup.names_a_part ? parse_positions(lookup.after_colon()) : std::nullopt;
    if (lookup.subjects.empty())
        return {
            {},
            {fmt::format("no sequence has the ID '{}'", positions ? lookup.before_colon() : lookup.word)}};
    if (lookup.names_a_part && !positions)
        return {{}, {lookup.word + ": a part is FROM-TO or FROM-, and positions count from 1"}};
    FoundParts answers;
    for (const std::uint64_t subject : lookup.subjects) {
        const std::uint64_t length = database.letters_of(subject).size();
        if (positions && lookup.word.ends_with('-')) positions->to = std::max(positions->from, length);
        const std::string fault = positions ? fault_of(*positions, length, database.alphabet()) : "";
        if (fault.empty())
            answers.parts.push_back({subject, positions});
        else
            answers.failures = {lookup.word + ": " + fault};
    }
    return answers;
}

}  // namespace

FoundParts look_up(const Database& database, const std::vector<std::string>& words,
                   const std::vector<std::string>& listed) {
    std::vector<Lookup> lookups = lookups_of(words, listed);
    find_subjects(database, lookups);
    FoundParts all{{}, {}, lookups.size()};
    std::set<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> given;
    for (const Lookup& lookup : lookups) {
        const FoundParts answers = answers_to(lookup, database);
        for (const SubjectPart& part : answers.parts) {
            const auto [from, to] = part.positions.value_or(Positions{});
            if (given.emplace(part.subject, from, to).second || !lookup.is_listed) all.parts.push_back(part);
        }
        all.failures.insert(all.failures.end(), answers.failures.begin(), answers.failures.end());
    }
    return all;
}

std::optional<PartText> text_of(const Database& database, const SubjectPart& part) {
    const std::uint64_t length = database.letters_of(part.subject).size();
    if (length == 0) return std::nullopt;
    const auto [from, to] = part.positions.value_or(Positions{1, length});
    Sequence sequence = excerpt(
        database, part.subject,
        {static_cast<std::uint32_t>(std::min(from, to) - 1), static_cast<std::uint32_t>(std::max(from, to))});
    if (part.positions) sequence.title.insert(id_of(sequence.title).size(), fmt::format(":{}-{}", from, to));
    return PartText{sequence.title, text_of(sequence, database.alphabet(), from > to)};
}

}  // namespace strandline
