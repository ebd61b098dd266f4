// Several databases, and lists of IDs, against one database that holds the same sequences.
#include "common/errors.hpp"
#include "common/library_case.hpp"
#include "common/scratch_folder.hpp"

namespace strandline::testing {
namespace {

const Hardware kTwoCores{.device = DeviceChoice::cpu, .threads = 2};

void expect_as_if_repacked(const LibraryCase& test, unsigned seed, const std::string& format = "5") {
    std::mt19937 random(seed);
    Searcher whole(test.packed(test.subjects), kTwoCores), joined(test.joined(), kTwoCores);
    const std::string all = test.report(whole, test.request, format);
    ASSERT_GT(all.size(), 2000);
    EXPECT_TRUE(test.report(joined, test.request, format) == all);
    const ScratchFolder folder;
    Searcher of_blast(test.in_blast_format(folder), kTwoCores);
    EXPECT_TRUE(test.report(of_blast, test.request, format) == all);
    for (const int percent : {0, 20, 85}) {
        SearchRequest request = test.request;
        Searcher repacked(test.packed(test.choose(random, percent, request)), kTwoCores);
        const std::string expected = test.report(repacked, test.request, format);
        EXPECT_NE(expected, all);
        EXPECT_TRUE(test.report(percent == 20 ? whole : joined, request, format) == expected) << percent;
        if (percent == 20) EXPECT_TRUE(test.report(of_blast, request, format) == expected);
    }
}

TEST(ChosenSubjects, GiveTheReportOfADatabaseOfThem) {
    for (unsigned seed = 0; const SearchMode mode : kSearchModes) {
        SCOPED_TRACE(++seed);
        expect_as_if_repacked(LibraryCase(mode, seed, mode == SearchMode::tblastx ? 2000 : 9000), seed);
    }
}

TEST(ChosenSubjects, AreSamsReferences) {
    expect_as_if_repacked(LibraryCase(SearchMode::blastn, 6, 1000), 6, "sam");
}

TEST(ChosenSubjects, GiveTheSameWithSeeds) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        LibraryCase test(SearchMode::blastn, seed, 2000);
        // Seeds cut subjects of this length into parts, and take them apart from short ones.
        std::mt19937 random(seed);
        for (const std::size_t subject : {3, 40})
            test.subjects[subject].letters +=
                decode(random_letters(random, Alphabet::dna, 140'000), Alphabet::dna);
        test.request.word_size = 11;
        expect_as_if_repacked(test, seed);
    }
}

TEST(ChosenSubjects, AreTheOnlyOnesScanned) {
    const LibraryCase test(SearchMode::blastp, 7, 1000);
    Searcher searcher(test.joined(), kTwoCores);
    Search search(searcher, read_sequences({test.queries[0]}), {.ids = IdList{{"s3", "s30", "s3"}}});
    EXPECT_EQ(search.run([](const auto&) {}).cells,
              test.queries[0].letters.size() *
                  (test.subjects[3].letters.size() + test.subjects[30].letters.size()));
}

TEST(OpenDatabases, JoinsFilesOfEveryKindOnce) {
    const ScratchFolder folder;
    const std::string made = folder.path("made"), text = folder.path("text"), empty = folder.path("empty");
    make_database(read_sequences({{"a", "MKVLWQE"}, {"b", "MKVLWQEEF"}}), made);
    folder.write("text", ">c\nMEEFFLIPQ\n>a\nMEF\n");
    folder.write("empty", "");
    const auto database = open_databases({empty, made, text, folder.path("./made")});
    std::string titles;
    for (const std::uint64_t subject : SubjectSet(*database).in_input_order())
        titles += database->title(subject);
    EXPECT_EQ(titles, "abca");
    EXPECT_EQ(database->find("a").size(), 2);

    folder.write("text", ">d\nGATTACAGATTACA\n");
    EXPECT_MENTIONS(error_of(
                        [&] {
                            std::ignore = open_databases({made, text});
                        },
                        Fault::input),
                    "text: holds DNA");
    EXPECT_MENTIONS(error_of([&] { std::ignore = open_databases({empty}); }, Fault::input),
                    "holds no sequence");
    EXPECT_MENTIONS(error_of([&] { std::ignore = open_databases({}); }, Fault::usage), "no database");
}

TEST(OpenDatabases, EachHasParsedIdsOrNot) {
    const ScratchFolder folder;
    const std::string parsed = folder.path("parsed"), plain = folder.path("plain");
    SequenceInput input = read_sequences({{"sp|P00001|ONE", "MEEFFLIPQ"}});
    input.parse_ids = true;
    make_database(input, parsed);
    make_database(read_sequences({{"sp|P00002|TWO", "MEEFFLIPQ"}}), plain);
    for (const auto& both : {open_databases({parsed, plain}), open_databases({plain, parsed})}) {
        EXPECT_TRUE(both->has_parsed_id(both->find("P00001").at(0)));
        EXPECT_FALSE(both->has_parsed_id(both->find("sp|P00002|TWO").at(0)));
        EXPECT_TRUE(both->find("P00002").empty());
    }
}

TEST(OpenDatabases, TakesMoreFilesThanMayBeOpen) {
    const ScratchFolder folder;
    make_database(read_sequences({{"a", "MEEFFLIPQ"}}), folder.path("db"));
    const auto open_files = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
    const auto database = open_sources(std::vector(1100, locate(folder.path("db"))));
    EXPECT_EQ(database->find("a").size(), 1100);
    EXPECT_LT(open_files(), 600);
}

TEST(IdList, IsReadAsPeopleSaveIt) {
    const std::vector<std::string> expected = {"sp|P1|A", "c.12A>G", "b"};
    for (const std::string text : {"sp|P1|A\nc.12A>G\nb", "\xef\xbb\xbfsp|P1|A\r\n\r\n  c.12A>G \r\nb\r\n",
                                   "# IDs\r>sp|P1|A one\rc.12A>G\t3\r\"b\"\r"}) {
        std::istringstream stream(text);
        EXPECT_EQ(read_id_list(stream, "list").ids, expected) << text;
    }
    std::istringstream damaged(std::string("a\nb\nc\0d\n", 8));
    EXPECT_MENTIONS(error_of([&] { std::ignore = read_id_list(damaged, "list"); }, Fault::input), "list:3: ");
}

}  // namespace
}  // namespace strandline::testing
