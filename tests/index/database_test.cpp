#include <sys/stat.h>

#include "index/database_fixtures.hpp"
#include "index/joined_database.hpp"
#include "index/packing.hpp"

namespace strandline::testing {
namespace {

constexpr std::array kAlphabets = {Alphabet::protein, Alphabet::dna};

std::vector<Sequence> titled(const std::vector<std::string>& titles) {
    std::vector<Sequence> sequences;
    sequences.reserve(titles.size());
    for (const std::string& title : titles)
        sequences.push_back({title, std::vector<Letter>(sequences.size() + 1)});
    return sequences;
}

std::vector<Letter> sorted_letters(std::vector<Sequence> sequences) {
    std::ranges::stable_sort(sequences, std::greater{}, [](const Sequence& s) { return s.letters.size(); });
    std::vector<Letter> letters;
    for (const Sequence& sequence : sequences)
        letters.insert(letters.end(), sequence.letters.begin(), sequence.letters.end());
    return letters;
}

std::vector<std::byte> plainly_packed(Letters letters, Alphabet alphabet) {
    const unsigned bits = bits_per_letter(alphabet);
    std::vector<std::byte> packed(packed_bytes(letters.size(), alphabet));
    for (std::size_t bit = 0; bit < letters.size() * bits; ++bit) {
        const Letter letter = letters[bit / bits];
        const bool is_set =
            (letter >> bit % bits & 1) != 0 && (alphabet == Alphabet::protein || letter < kPlainBases);
        packed[bit / 8] |= std::byte{is_set} << bit % 8;
    }
    return packed;
}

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

TEST(Database, ReadsAnyRangeOfItsLettersInLengthOrder) {
    ThreadPool pool(2);
    for (const Alphabet alphabet : kAlphabets) {
        std::mt19937 random(7);
        auto sequences = random_sequences(random, alphabet, 100, 3000);
        sequences.push_back({"longer than one step of a read", random_letters(random, alphabet, 600'001)});
        const std::vector<Letter> all = sorted_letters(sequences);
        const std::vector<std::byte> all_packed = plainly_packed(all, alphabet);
        const auto database = build_temporary_database(stream_of(sequences), {.alphabet = alphabet}, pool);
        ASSERT_EQ(database->totals().letters, all.size());
        for (int trial = 0; trial < 300; ++trial) {
            const std::uint64_t begin = trial == 0 ? 3 : random() % all.size();
            const std::uint64_t size = trial == 0 ? all.size() : random() % (trial % 2 ? 20 : 40'000);
            const Range range{begin, std::min<std::uint64_t>(all.size(), begin + size)};
            std::vector<Letter> letters(range.size());
            database->read(range, letters.data());
            ASSERT_TRUE(std::ranges::equal(letters, Letters(all).subspan(begin, range.size()))) << trial;

            const Range aligned{begin - begin % kPackingUnit, range.end};
            std::vector<std::byte> packed(packed_bytes(aligned.size(), alphabet));
            database->read_packed(aligned, packed.data());
            ASSERT_TRUE(
                std::equal(packed.begin(), packed.end(), &all_packed[packed_bytes(aligned.begin, alphabet)]))
                << trial;
        }
    }
}

TEST(Packing, CodesPastTheAlphabetComeOutAsX) {
    const std::vector<Letter> codes = {24, 25, 26, 27, 28, 29, 30, 31};
    std::vector<std::byte> packed = plainly_packed(codes, Alphabet::protein);
    packed.resize(packed.size() + kPackingSlack);
    std::vector<Letter> letters(codes.size());
    unpack_groups(packed.data(), 1, Alphabet::protein, letters.data());
    EXPECT_EQ(decode(letters, Alphabet::protein), "*UOXXXXX");
}

TEST(Builder, WritesTheSameBytesWhateverTheMemoryAndThreads) {
    const ScratchFolder folder;
    ThreadPool one(1), several(4);
    for (const Alphabet alphabet : kAlphabets) {
        std::mt19937 random(3);
        auto sequences = random_sequences(random, alphabet, 2500, 3000);
        sequences.insert(sequences.begin() + 900,
                         {"past every limit", random_letters(random, alphabet, 1'500'000)});
        const auto bytes_with = [&](std::uint64_t memory, ThreadPool& pool) {
            const BuildTotals totals =
                build_database(stream_of(sequences), folder.path("db"),
                               {.alphabet = alphabet, .parse_ids = true, .memory = memory}, pool);
            EXPECT_EQ(totals.file_bytes, std::filesystem::file_size(folder.path("db")));
            return folder.read("db");
        };
        const std::string expected = bytes_with(0, one);
        for (const std::uint64_t memory : {150'000, 1'000'000, 8'000'000})
            EXPECT_TRUE(bytes_with(memory, several) == expected) << memory;
        expect_holds(*open_database_file(folder.path("db"), {.memory = 100'000}), sequences);
    }
    EXPECT_EQ(folder.names(), std::set<std::string>{"db"});
}

TEST(Builder, LeavesAnOlderDatabaseWholeUnlessItSucceeds) {
    const ScratchFolder folder;
    ThreadPool pool(2);
    const std::vector<Sequence> older = titled({"a", "b"}), none,
                                with_an_empty = {{"a", {0}}, {"hollow x", {}}};
    build_database(stream_of(older), folder.path("db"), {}, pool);

    EXPECT_EQ(build_database(stream_of(none), folder.path("db"), {}, pool).sequences, 0);
    EXPECT_MENTIONS(error_of([&] { build_database(stream_of(with_an_empty), folder.path("db"), {}, pool); },
                             Fault::input),
                    "'hollow' has 0 letters");
    const SequenceStream failing = [count = 0](Sequence& sequence) mutable {
        if (++count == 3000) throw Error(Fault::input, "a bad record");
        sequence = {"x", std::vector<Letter>(100)};
        return true;
    };
    EXPECT_EQ(error_of([&] { build_database(failing, folder.path("db"), {.memory = 500'000}, pool); },
                       Fault::input),
              "a bad record");

    expect_holds(*open_database_file(folder.path("db")), older);
    EXPECT_EQ(folder.names(), std::set<std::string>{"db"});
}

TEST(Builder, ReportsAFullDevice) {
    ThreadPool pool(2);
    for (const std::size_t length : {1, 4'000'000}) {  // The second fails in the background.
        const std::vector<Sequence> sequences = {{"a", std::vector<Letter>(length)}};
        EXPECT_MENTIONS(
            error_of([&] { build_database(stream_of(sequences), "/dev/full", {}, pool); }, Fault::output),
            "No space");
    }
}

TEST(Builder, MakesAnEmptyTemporaryDatabase) {
    ThreadPool pool(1);
    const std::vector<Sequence> none;
    const auto database = build_temporary_database(stream_of(none), {}, pool);
    EXPECT_EQ(database->totals().count, 0);
    EXPECT_TRUE(database->find("a").empty());
    database->verify(pool);
}

TEST(Builder, WarnsOnceOfRepeatedIds) {
    const auto warnings_of = [](const std::vector<std::string>& titles, bool parse_ids) {
        ThreadPool pool(1);
        std::string warnings;
        const auto sequences = titled(titles);
        const auto warn = [&](const std::string& line) { warnings += line + '\n'; };
        std::ignore =
            build_temporary_database(stream_of(sequences), {.parse_ids = parse_ids, .warn = warn}, pool);
        return warnings;
    };
    EXPECT_EQ(warnings_of({"a 1", "b", "a 2", "a"}, false),
              "some IDs name more than one sequence, such as 'a'\n");
    EXPECT_EQ(std::ranges::count(warnings_of({"a", "b", "a", "b"}, false), '\n'), 1);
    EXPECT_EQ(warnings_of({"a", "A", "lcl|a"}, false), "");
    EXPECT_MENTIONS(warnings_of({"a", "lcl|A"}, true), "'lcl|A'");
    EXPECT_EQ(warnings_of({"WP_000001.1", "WP_000001", "WP_000001.2", "gi|5", "5"}, true), "");
    EXPECT_EQ(warnings_of({"1ABC_a", "1ABC_A"}, true), "");
}

TEST(Database, FindsIdsAsWritten) {
    ThreadPool pool(1);
    const auto sequences = titled({"a 1", "b", "a\t2", "sp|P12345|X"});
    const auto database = build_temporary_database(stream_of(sequences), {}, pool);
    EXPECT_EQ(database->find("a"), (std::vector<std::uint64_t>{3, 1}));
    for (const char* absent : {"A", "", "a 1", "P12345"})
        EXPECT_TRUE(database->find(absent).empty()) << absent;
}

// Each form is one that blastdbcmd -entry takes, for a database of version 4 or 5.
TEST(Database, FindsParsedIdsInEveryForm) {
    const auto database = open_database_file(committed("proteins-v1.sldb"));
    const auto positions_of = [&](const char* id) {
        std::vector<std::uint64_t> positions;
        for (const std::uint64_t subject : database->find(id))
            positions.push_back(database->input_position(subject));
        return positions;
    };
    const std::vector<std::pair<std::uint64_t, std::vector<const char*>>> forms = {
        {0, {"P12345", "p12345", "sp|P12345", "gb|P12345|", "TEST_RABIT", "sp||TEST_RABIT"}},
        {1, {"WP_000002", "wp_000002.1", "ref|WP_000002", "ref|WP_000002.1|"}},
        {2, {"129295", "gi|129295", "NP_000001", "NP_000001.2"}},
        {3, {"mydb:id7", "gnl|mydb|id7"}},
        {5, {"1ABC", "1ABC_A", "pdb|1ABC|A", "1abc_A", "1abc_a"}},
        {6, {"2ABC_bb"}},
        {8, {"LOC1", "lcl|loc1"}},
        {9, {"123", "lcl|123"}},
        {16, {"XP_000003.1", "XP_000004.1", "XP_000004"}}};
    for (const auto& [position, ids] : forms)
        for (const char* id : ids) EXPECT_EQ(positions_of(id), std::vector{position}) << id;
    for (const char* absent : {"WP_000002.2", "1ABC_a", "2ABC_BB", "gi|123", "first", ""})
        EXPECT_TRUE(positions_of(absent).empty()) << absent;
}

TEST(Database, PdbChainsDifferByCase) {
    ThreadPool pool(1);
    const auto sequences = titled({"pdb|1ABC|a", "pdb|1ABC|A",
                                   "2ABC_b x\x01"
                                   "2ABC_B y"});
    const auto database = build_temporary_database(stream_of(sequences), {.parse_ids = true}, pool);
    for (const auto& [id, position] : {std::pair{"1ABC_a", 0}, {"1ABC_A", 1}, {"1abc_a", 0}, {"2ABC_B", 2}})
        EXPECT_EQ(database->find(id), std::vector{database->subject_at(position)}) << id;
    EXPECT_EQ(database->find("1ABC").size(), 2);
}

TEST(Database, SaysWhetherItFitsInMemory) {
    EXPECT_TRUE(open_database_file(committed("bases-v1.sldb"))->fits_in_memory());
    EXPECT_FALSE(open_database_file(committed("bases-v1.sldb"), {.memory = 1000})->fits_in_memory());
}

// These files were written by the first release of each version. They must open for ever: never make them
// anew.
TEST(Database, OpensEveryFormatVersion) {
    ThreadPool pool(2);
    for (const std::uint32_t version : {1, 2}) {
        for (const Alphabet alphabet : kAlphabets) {
            const bool is_protein = alphabet == Alphabet::protein;
            const std::string path =
                committed((is_protein ? "proteins-v" : "bases-v") + std::to_string(version) + ".sldb");
            ASSERT_TRUE(is_database_file(path));
            const auto database = open_database_file(path);
            EXPECT_EQ(database->alphabet(), alphabet);
            EXPECT_EQ(database->format_version(), version);
            EXPECT_EQ(database->info().title, "Format version " + std::to_string(version));
            EXPECT_EQ(database->info().parse_ids, is_protein);
            expect_holds(*database, committed_sequences(alphabet));
            database->verify(pool);
        }
    }
}

TEST(Builder, WritesTheCommittedFileOfEveryVersion) {
    ThreadPool pool(1);
    const auto sequences = committed_sequences(Alphabet::dna);
    for (const std::uint32_t version : {1, 2}) {
        const std::string number = std::to_string(version);
        const auto built = build_temporary_database(
            stream_of(sequences),
            {.alphabet = Alphabet::dna, .title = "Format version " + number, .least_version = version}, pool);
        EXPECT_EQ(built->fingerprint(),
                  open_database_file(committed("bases-v" + number + ".sldb"))->fingerprint());
    }
}

TEST(JoinedDatabase, HoldsItsMembersSequencesInTurn) {
    ThreadPool pool(1);
    for (unsigned seed = 0; seed < 10; ++seed) {
        std::mt19937 random(seed);
        const Alphabet alphabet = kAlphabets[seed % 2];
        std::vector<Sequence> all;
        std::vector<std::shared_ptr<const Database>> members;
        for (const int count : {between(random, 0, 9), 1, 0, between(random, 0, 30)}) {
            const auto some = random_sequences(random, alphabet, count, 500);
            members.push_back(build_temporary_database(stream_of(some), {.alphabet = alphabet}, pool));
            all.insert(all.end(), some.begin(), some.end());
        }
        expect_holds(JoinedDatabase(members, ""), all);
    }
}

TEST(JoinedDatabase, PrefersAnIdToAnotherMembersAlias) {
    ThreadPool pool(1);
    std::vector<std::shared_ptr<const Database>> members;
    for (const char* title : {"WP_000001.1", "WP_000001", "WP_000001.2", "wp_000001"}) {
        const auto sequences = titled({title});
        members.push_back(build_temporary_database(stream_of(sequences), {.parse_ids = true}, pool));
    }
    EXPECT_EQ(JoinedDatabase(members, "").find("WP_000001"), (std::vector<std::uint64_t>{1, 3}));
}

TEST(Database, RefusesWhatIsNoDatabase) {
    const ScratchFolder folder;
    folder.write("empty", "");
    ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
    for (const auto& [path, cause] : {std::pair{committed("bases.fa"), "not a Strandline database"},
                                      {folder.path("empty"), "not a Strandline database"},
                                      {folder.path("absent"), "No such file"},
                                      {folder.path("pipe"), "not a regular file"},
                                      {folder.path(""), "not a regular file"}}) {
        EXPECT_FALSE(is_database_file(path));
        EXPECT_MENTIONS(error_of([file = path] { std::ignore = open_database_file(file); }), cause);
    }
}

}  // namespace
}  // namespace strandline::testing
