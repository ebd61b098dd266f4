#include "index/database_fixtures.hpp"

namespace strandline::testing {
namespace {

constexpr std::array kAlphabets = {Alphabet::protein, Alphabet::dna};

TEST(Database, GivesBackWhatWentIn) {
    ThreadPool pool(3);
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Alphabet alphabet = kAlphabets[seed % 2];
        const auto sequences = random_sequences(random, alphabet, between(random, 1, 150), 2000);
        const auto database = build_temporary_database(
            stream_of(sequences), {.alphabet = alphabet, .memory = seed % 4 < 2 ? 0U : 100'000U}, pool);
        EXPECT_EQ(database->alphabet(), alphabet);
        expect_holds(*database, sequences);
        database->verify(pool);
    }
}

}  // namespace
}  // namespace strandline::testing
