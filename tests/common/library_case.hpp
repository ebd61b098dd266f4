// Searches of every kind through the library, over subjects that can be split and chosen.
#pragma once
#include <string>
#include <vector>

#include "api/strandline.hpp"
#include "common/planted_hits.hpp"
#include "common/scratch_folder.hpp"
#include "index/blast/write/database_writer.hpp"
#include "index/joined_database.hpp"
#include "report/labels.hpp"

namespace strandline::testing {

using NamedSequences = std::vector<NamedSequence>;

struct LibraryCase {
    Alphabet query_type, subject_type;
    NamedSequences queries, subjects;  // The subjects are in no order of length.
    SearchRequest request;

    LibraryCase(SearchMode mode, unsigned seed, std::size_t long_length)
        : query_type(query_alphabet(mode)), subject_type(subject_alphabet(mode)) {
        std::mt19937 random(seed);
        PlantedSearch planted = plant_hits(mode, seed, long_length);
        // Unrelated ones make gaps of all sizes between those that are chosen.
        for (const int longest : {2, 2, 40, 40, 900, 900, 3000, 3000})
            planted.subjects.push_back(random_letters(random, subject_type, between(random, 1, longest)));
        std::ranges::shuffle(planted.subjects, random);
        for (const auto& letters : planted.queries)
            queries.push_back({"q" + std::to_string(queries.size()), decode(letters, query_type)});
        for (const auto& letters : planted.subjects)
            subjects.push_back({"s" + std::to_string(subjects.size()), decode(letters, subject_type)});
        request = {.top = 7, .translate_both = mode == SearchMode::tblastx};
    }

    [[nodiscard]] std::shared_ptr<const Database> packed(const NamedSequences& some) const {
        SequenceInput input = read_sequences(some, {subject_type});
        input.title = "subjects";
        return pack(input, {.threads = 1});
    }

    // The subjects as three databases.
    [[nodiscard]] std::shared_ptr<const Database> joined() const {
        const auto cut = subjects.begin() + std::ssize(subjects) / 2;
        return std::make_shared<JoinedDatabase>(
            std::vector{packed({subjects.begin(), cut}), packed({cut, cut + 1}),
                        packed({cut + 1, subjects.end()})},
            "subjects");
    }

    // The subjects as a BLAST database of several volumes, whose files are in the folder.
    [[nodiscard]] std::shared_ptr<const Database> in_blast_format(const ScratchFolder& folder) const {
        std::uint64_t letters = 0;
        for (const NamedSequence& subject : subjects) letters += subject.letters.size();
        blast::writing::write_database(read_sequences(subjects, {subject_type}).next,
                                       {.name = folder.path("subjects"),
                                        .alphabet = subject_type,
                                        .title = "subjects",
                                        .file_bytes = letters / 10 + 500});
        return open_databases({folder.path("subjects")});
    }

    // XML shows all of a result, with the subjects' positions and the database's size.
    [[nodiscard]] std::string report(Searcher& searcher, const SearchRequest& asked,
                                     const std::string& format = "5") const {
        std::string bytes;
        Search search(searcher, read_sequences(queries, {query_type}), asked);
        write_report(search, format, [&](std::string_view more) { bytes += more; });
        return bytes;
    }

    // Returns about so many per cent of the subjects, and sets the request's lists to choose them.
    NamedSequences choose(std::mt19937& random, int percent, SearchRequest& asked) const {
        NamedSequences chosen;
        const int way = between(random, 0, 2);
        if (way != 0) asked.ids.emplace();
        if (way != 1) asked.excluded_ids.emplace();
        for (const NamedSequence& subject : subjects) {
            const bool is_chosen = between(random, 1, 100) <= percent;
            const bool is_excluded = !is_chosen && (way == 0 || (way == 2 && random() % 2 == 0));
            if (is_chosen) chosen.push_back(subject);
            if (is_excluded) asked.excluded_ids->ids.push_back(subject.title);
            if (asked.ids && (is_chosen || is_excluded)) asked.ids->ids.push_back(subject.title);
        }
        return chosen;
    }
};

}  // namespace strandline::testing
