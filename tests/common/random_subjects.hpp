// A random set of the subjects of several databases, and all that a scan could know of them.
#pragma once
#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "index/joined_database.hpp"

namespace strandline::testing {

struct RandomSubjects {
    Sequences letters;  // Of every subject, by its number.
    std::vector<std::uint64_t> members;
    std::unique_ptr<Database> database;
    std::optional<SubjectSet> set;

    // One subject in three has up to `longest` letters, and the others have a few.
    RandomSubjects(std::mt19937& random, Alphabet alphabet, int most_subjects, int longest) {
        std::vector<std::shared_ptr<const Database>> databases;
        for (int left = between(random, 1, 3); left > 0; --left) {
            Sequences some(between(random, 1, most_subjects));
            for (auto& one : some)
                one = random_letters(random, alphabet, between(random, 1, random() % 3 ? 8 : longest));
            databases.push_back(database_of(some, alphabet));
            letters.insert(letters.end(), some.begin(), some.end());
        }
        database = std::make_unique<JoinedDatabase>(std::move(databases), "");
        const int percent = std::array{100, 90, 50, 5}[random() % 4];
        for (std::uint64_t subject = 0; subject < letters.size(); ++subject)
            if (between(random, 1, 100) <= percent) members.push_back(subject);
        set = SubjectSet(*database).only(members);
    }
};

}  // namespace strandline::testing
