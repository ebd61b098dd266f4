// Sequences and comparisons for the tests of databases.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "common/errors.hpp"
#include "common/random_sequences.hpp"
#include "common/scratch_folder.hpp"
#include "index/builder.hpp"
#include "scan/subject_set.hpp"
#include "sequence/reader.hpp"

namespace strandline::testing {

inline std::string committed(const std::string& name) {
    return STRANDLINE_SOURCE_DIR "/tests/databases/" + name;
}

// What the committed databases were made from.
inline std::vector<Sequence> committed_sequences(Alphabet alphabet) {
    SequenceReader reader(committed(alphabet == Alphabet::protein ? "proteins.fa" : "bases.fa"),
                          {.alphabet = alphabet});
    std::vector<Sequence> sequences;
    for (Sequence sequence; reader.next(sequence);) sequences.push_back(sequence);
    return sequences;
}

inline SequenceStream stream_of(const std::vector<Sequence>& sequences) {
    return [&sequences, next = std::size_t{0}](Sequence& sequence) mutable {
        if (next == sequences.size()) return false;
        sequence = sequences[next++];
        return true;
    };
}

// With lower case, runs of one letter, and many equal lengths.
inline std::vector<Sequence> random_sequences(std::mt19937& random, Alphabet alphabet, int count,
                                              int longest) {
    std::vector<Sequence> sequences(count);
    for (int i = 0; i < count; ++i) {
        Sequence& sequence = sequences[i];
        const int length = between(random, 1, random() % 3 ? std::min(longest, 70) : longest);
        sequence.title = "s" + std::to_string(i) + " " + std::string(between(random, 1, 30), 't');
        sequence.letters = random_letters(random, alphabet, length);
        if (random() % 4 == 0)
            std::fill_n(sequence.letters.begin(), between(random, 1, length),
                        letters_of(alphabet).size() - 1);
        for (int begin = between(random, 0, 60); begin < length; begin += between(random, 21, 400))
            sequence.lowercase.push_back(
                {static_cast<std::uint32_t>(begin),
                 static_cast<std::uint32_t>(std::min(length, begin + between(random, 1, 20)))});
    }
    return sequences;
}

inline Sequence sequence_of(const Database& database, std::uint64_t subject) {
    const Range letters = database.letters_of(subject);
    Sequence sequence{database.title(subject), std::vector<Letter>(letters.size()),
                      database.lowercase(letters)};
    database.read(letters, sequence.letters.data());
    return sequence;
}

inline void expect_holds(const Database& database, const std::vector<Sequence>& sequences) {
    const std::vector<std::uint64_t> order = SubjectSet(database).in_input_order();
    ASSERT_EQ(order.size(), sequences.size());
    for (std::size_t position = 0; position < order.size(); ++position) {
        const Sequence stored = sequence_of(database, order[position]);
        ASSERT_EQ(stored.title, sequences[position].title);
        ASSERT_EQ(stored.letters, sequences[position].letters) << stored.title;
        ASSERT_EQ(stored.lowercase, sequences[position].lowercase) << stored.title;
        ASSERT_EQ(database.input_position(order[position]), position);
        ASSERT_EQ(std::ranges::count(database.find(id_of(stored.title)), order[position]), 1) << stored.title;
    }
}

}  // namespace strandline::testing
