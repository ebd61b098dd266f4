// strandline get: sequences and their parts, by ID.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_set>

#include "api/databases.hpp"
#include "api/excerpt.hpp"
#include "api/id_list.hpp"
#include "api/inner_ids.hpp"
#include "api/overwriting.hpp"
#include "commands/commands.hpp"
#include "job/progress.hpp"
#include "program/text.hpp"
#include "support/output_file.hpp"

namespace strandline {
namespace {

constexpr std::size_t kFastaLineLength = 60;

// "ID" or "ID:FROM-TO", and the subjects that it names.
struct Lookup {
    std::string word;
    bool is_listed = false;  // It comes from --ids.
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

std::vector<Lookup> read_lookups(const Arguments& arguments) {
    std::vector<Lookup> lookups;
    for (const std::string& word : std::span(arguments.operands()).subspan(1)) lookups.push_back({word});
    if (const auto path = arguments.text("ids")) {
        std::unordered_set<std::string> seen;
        for (const std::string& word : read_id_list(*path).ids)
            if (seen.insert(word).second) lookups.push_back({word, true});
    }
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

struct GetRequest {
    std::uint64_t subject = 0;
    std::optional<Positions> positions = std::nullopt;
};

// What can be printed, and a message for each word that cannot be answered in full.
struct Answers {
    std::vector<GetRequest> requests;
    std::vector<std::string> failures;
};

// Empty if there is none.
std::string fault_of(Positions positions, std::uint64_t length, Alphabet alphabet) {
    if (std::max(positions.from, positions.to) > length)
        return "the sequence has only " + counted(length, "letter");
    if (positions.from > positions.to && alphabet != Alphabet::dna)
        return "FROM is above TO, but a protein has no minus strand";
    return {};
}

Answers answers_to(const Lookup& lookup, const Database& database) {
    std::optional<Positions> positions =
        lookup.names_a_part ? parse_positions(lookup.after_colon()) : std::nullopt;
    if (lookup.subjects.empty())
        return {
            {},
            {fmt::format("no sequence has the ID '{}'", positions ? lookup.before_colon() : lookup.word)}};
    if (lookup.names_a_part && !positions)
        return {{}, {lookup.word + ": a part is FROM-TO or FROM-, and positions count from 1"}};
    Answers answers;
    for (const std::uint64_t subject : lookup.subjects) {
        const std::uint64_t length = database.letters_of(subject).size();
        if (positions && lookup.word.ends_with('-')) positions->to = std::max(positions->from, length);
        const std::string fault = positions ? fault_of(*positions, length, database.alphabet()) : "";
        if (fault.empty())
            answers.requests.push_back({subject, positions});
        else
            answers.failures = {lookup.word + ": " + fault};
    }
    return answers;
}

// A list is a set, as it is to a search: it gives a sequence once, under however many names it has it.
Answers all_answers(const std::vector<Lookup>& lookups, const Database& database) {
    Answers all;
    std::set<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> given;
    for (const Lookup& lookup : lookups) {
        const Answers answers = answers_to(lookup, database);
        for (const GetRequest& request : answers.requests) {
            const auto [from, to] = request.positions.value_or(Positions{});
            if (given.emplace(request.subject, from, to).second || !lookup.is_listed)
                all.requests.push_back(request);
        }
        all.failures.insert(all.failures.end(), answers.failures.begin(), answers.failures.end());
    }
    return all;
}

void write_request(const Database& database, const GetRequest& request, OutputFile& out) {
    const std::uint64_t length = database.letters_of(request.subject).size();
    if (length == 0) return;
    const auto [from, to] = request.positions.value_or(Positions{1, length});
    const Interval part{static_cast<std::uint32_t>(std::min(from, to) - 1),
                        static_cast<std::uint32_t>(std::max(from, to))};
    Sequence sequence = excerpt(database, request.subject, part);
    if (request.positions)
        sequence.title.insert(id_of(sequence.title).size(), fmt::format(":{}-{}", from, to));
    write_fasta(sequence.title, text_of(sequence, database.alphabet(), from > to), kFastaLineLength,
                out.sink());
}

}  // namespace

void get_command(const Arguments& arguments, Session& session) {
    const std::vector<std::string>& words = arguments.operands();
    const std::optional<std::string> list = arguments.text("ids");
    if (arguments.has("all") == (words.size() > 1 || list))
        throw Error(Fault::usage,
                    "give either IDs or --all; --ids FILE takes IDs from a file, and --ids - from stdin");
    if (list == "-" && words.front() == "-")
        throw Error(Fault::usage, "the list of IDs and the sequences cannot both come from stdin");
    const Source source = locate_database(words.front());
    const std::string output = arguments.text("output").value_or("-");
    refuse_overwriting(output, {source});
    if (list) refuse_overwriting(output, {{.path = *list}});
    const auto database = open_sources({source}, {.threads = 1}, observer_for(session.console));
    OutputFile out(output);

    std::vector<Lookup> lookups = read_lookups(arguments);
    find_subjects(*database, lookups);
    const auto [requests, failures] = all_answers(lookups, *database);
    for (const GetRequest& request : requests) write_request(*database, request, out);
    if (arguments.has("all")) {
        const SubjectSet subjects(*database);
        for (std::uint64_t position = 0; const auto subject = subjects.next_in_input(position);)
            write_request(*database, {*subject}, out);
    }
    // Nothing but failures is no reason to replace an older file.
    if (!requests.empty() || failures.empty()) out.commit();

    if (failures.empty()) return;
    if (failures.size() == 1) throw Error(Fault::input, failures.front());
    for (const std::string& failure : failures) session.console.error(failure);
    throw Error(Fault::input, fmt::format("{} of {} gave no sequence", with_commas(failures.size()),
                                          counted(lookups.size(), "ID")));
}

}  // namespace strandline
