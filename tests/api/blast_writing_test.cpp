#include "api/blast_writing.hpp"

#include <gtest/gtest.h>

#include <random>

#include "common/scratch_folder.hpp"

namespace strandline {
namespace {

// Runs of any letter, some longer than either layout of ambiguous bases holds in one entry.
std::string letters_in_runs(std::mt19937& random, Alphabet alphabet) {
    const std::string_view all = letters_of(alphabet);
    std::string letters = "A";
    for (unsigned runs = random() % 12; runs > 0; --runs)
        letters.append(1 + random() % (random() % 20 == 0 ? 9000 : 17), all[random() % all.size()]);
    return letters + 'C';
}

TEST(BlastWriting, SequencesComeBackAsTheyWereWritten) {
    const testing::ScratchFolder folder;
    for (unsigned seed = 0; seed < 16; ++seed) {
        std::mt19937 random(seed);
        const BlastDatabaseOptions options{.name = folder.path(std::to_string(seed)),
                                           .alphabet = seed % 2 == 0 ? Alphabet::protein : Alphabet::dna,
                                           .title = "A title",
                                           .version = 4 + seed / 2 % 2,
                                           .parse_ids = seed / 4 % 2 == 1,
                                           .file_bytes = seed < 8 ? 5000U : 1'000'000U};
        std::vector<NamedSequence> written;
        for (unsigned i = 0; i < 60; ++i)
            written.push_back({"s" + std::to_string(i) + " é", letters_in_runs(random, options.alphabet)});
        const SequenceInput input{
            options.alphabet, [&, i = 0U](Sequence& sequence) mutable {
                if (i == written.size()) return false;
                sequence = {written[i].title, encode(written[i].letters, options.alphabet)};
                ++i;
                return true;
            }};
        ASSERT_EQ(make_blast_database(input, options).sequences, written.size());

        const SequenceInput read = read_file(options.name);
        EXPECT_EQ(read.title, options.title);
        EXPECT_EQ(read.parse_ids, options.parse_ids);
        Sequence sequence;
        for (const auto& [title, letters] : written) {
            ASSERT_TRUE(read.next(sequence)) << "seed " << seed;
            ASSERT_EQ(sequence.title, title) << "seed " << seed;
            ASSERT_EQ(decode(sequence.letters, options.alphabet), letters) << "seed " << seed;
        }
        EXPECT_FALSE(read.next(sequence)) << "seed " << seed;
    }
}

}  // namespace
}  // namespace strandline
