#include "index/blast_database.hpp"

#include "index/blast/deflines.hpp"
#include "index/blast/write/database_writer.hpp"
#include "index/database_fixtures.hpp"
#include "index/packing.hpp"

namespace strandline::testing {
namespace {

using namespace std::string_literals;

std::vector<Sequence> drain(const Database& database) {
    std::vector<Sequence> sequences;
    for (const std::uint64_t subject : SubjectSet(database).in_input_order())
        sequences.push_back(sequence_of(database, subject));
    return sequences;
}

// Works on a copy of the committed databases.
class BlastDatabases : public ::testing::Test {
protected:
    BlastDatabases() { std::filesystem::copy(committed("blast"), folder.path("")); }

    [[nodiscard]] BlastDatabase open(const std::string& name) const {
        const Alphabet alphabet = name.starts_with("bases") ? Alphabet::dna : Alphabet::protein;
        return {blast::list_volumes({folder.path(name)}, alphabet, {folder.path("library")}), {}};
    }

    // The IDs that the alias file "alias.pal" with this text selects.
    [[nodiscard]] std::string ids_of_alias(const std::string& text) const {
        folder.write("alias.pal", text);
        std::string ids;
        for (const Sequence& sequence : drain(open("alias"))) ids.append(id_of(sequence.title)) += ' ';
        return ids;
    }

    [[nodiscard]] std::string error_of_alias(const std::string& text) const {
        return error_of([&] { std::ignore = ids_of_alias(text); });
    }

    // Writing over a file would make ext4 flush it, which takes milliseconds.
    void replace(const std::string& name, const std::string& bytes) const {
        std::filesystem::remove(folder.path(name));
        folder.write(name, bytes);
    }

    ScratchFolder folder;
};

TEST_F(BlastDatabases, GiveBackTheirFasta) {
    struct Case {
        const char *name, *title;
        Alphabet alphabet;
        bool parse_ids;
    };
    for (const Case& known : {Case{"parsed5", "Parsed, version 5", Alphabet::protein, true},
                              {"parsed4", "Parsed, version 4", Alphabet::protein, true},
                              {"volumes", "In volumes", Alphabet::protein, false},
                              {"bases5", "Bases, version 5", Alphabet::dna, false},
                              {"bases4", "Bases, version 4", Alphabet::dna, true}}) {
        SCOPED_TRACE(known.name);
        const BlastDatabase database = open(known.name);
        EXPECT_EQ(database.info().title, known.title);
        EXPECT_EQ(database.alphabet(), known.alphabet);
        EXPECT_EQ(database.has_parsed_id(1), known.parse_ids);
        EXPECT_TRUE(database.volumes().front().volume->head().date.ends_with('M'));
        std::vector<Sequence> expected = committed_sequences(known.alphabet);
        const std::vector<Sequence> sequences = drain(database);
        ASSERT_EQ(sequences.size(), expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            if (!known.parse_ids)
                std::ranges::replace(expected[i].title, '\x01', ' ');  // So does makeblastdb.
            EXPECT_EQ(sequences[i].title, expected[i].title);
            EXPECT_EQ(sequences[i].letters, expected[i].letters) << expected[i].title;
        }
    }
}

// The range may begin and end anywhere, also between sequences or volumes.
void expect_consistent(const Database& database, Range range, const std::vector<Letter>& all) {
    const Alphabet alphabet = database.alphabet();
    std::vector<Letter> letters(range.size());
    database.read(range, letters.data());
    ASSERT_TRUE(std::ranges::equal(letters, std::span(all).subspan(range.begin, range.size())));

    range.begin -= range.begin % kPackingUnit;
    std::vector<std::byte> packed(packed_bytes(in_whole_units(range.size()), alphabet) + kPackingSlack);
    database.read_packed(range, packed.data());
    letters.resize(in_whole_units(range.size()));
    unpack_groups(packed.data(), letters.size() / kGroupLetters, alphabet, letters.data());
    letters.resize(range.size());
    for (const AmbiguityRun& run : database.ambiguities(range)) {
        const auto stretch = std::span(letters).subspan(run.first_letter - range.begin, run.length);
        ASSERT_EQ(std::ranges::count(stretch, 0), run.length);
        std::ranges::fill(stretch, run.letter);
    }
    ASSERT_TRUE(std::ranges::equal(letters, std::span(all).subspan(range.begin, range.size())));
}

// So many sequences that the blocks of the index displace each other.
TEST_F(BlastDatabases, AnyLettersAreReadInAnyOrder) {
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna}) {
        std::mt19937 random(static_cast<unsigned>(alphabet));
        std::vector<Sequence> sequences = random_sequences(random, alphabet, 20'000, 40);
        for (const int length : {5000, 70'000, 300'000})
            sequences[random() % sequences.size()].letters = random_letters(random, alphabet, length);
        for (Sequence& sequence : sequences) sequence.title.insert(1, "_");  // Or it may be an accession.
        const std::string name = folder.path("many");
        blast::writing::write_database(
            stream_of(sequences),
            {.name = name, .alphabet = alphabet, .parse_ids = true, .file_bytes = 1'100'000});
        const BlastDatabase database(blast::list_volumes({name}, alphabet, {}), {.memory = 1});
        ASSERT_EQ(database.volumes().size(), 2);
        ASSERT_GT(database.volumes().front().ordinals.size(), 17'000);

        std::vector<Letter> all(database.letter_end());
        database.read({0, all.size()}, all.data());
        for (std::size_t subject = 0; subject < sequences.size(); ++subject) {
            const Range letters = database.letters_of(subject);
            ASSERT_TRUE(std::ranges::equal(sequences[subject].letters,
                                           std::span(all).subspan(letters.begin, letters.size())))
                << subject;
        }
        for (int trial = 0; trial < 300; ++trial) {
            const std::uint64_t subject = random() % sequences.size(), begin = random() % all.size();
            ASSERT_EQ(sequence_of(database, subject).title, sequences[subject].title);
            ASSERT_EQ(database.find(id_of(sequences[subject].title)), std::vector{subject});
            const std::uint64_t end =
                std::min<std::uint64_t>(all.size(), begin + random() % (2U << random() % 18));
            ASSERT_NO_FATAL_FAILURE(expect_consistent(database, {begin, end}, all)) << begin << '-' << end;
        }
    }
}

// The expected selections are blastdbcmd's.
TEST_F(BlastDatabases, AliasFilesSelectSequences) {
    EXPECT_EQ(ids_of_alias("DBLIST parsed4\nFIRST_OID 9\nLAST_OID 10\n"), "loc1 123 ");
    folder.write("some.msk", "\0\0\0\x09\x40\x60\0\0"s);
    EXPECT_EQ(ids_of_alias("# A comment\r\nDBLIST parsed4\r\nOIDLIST some.msk\r\nNSEQ 2\r\n"),
              "WP_000002.1 123 ");
    EXPECT_EQ(ids_of_alias("DBLIST parsed4\nMEMB_BIT 1\n"), "");

    std::filesystem::create_directory(folder.path("a folder"));
    folder.write("a folder/late.pal", "TITLE Late\nDBLIST ../parsed4\nFIRST_OID 18\n");
    folder.write("early.pal", "DBLIST parsed4\nOIDLIST some.msk\n");
    EXPECT_EQ(ids_of_alias("DBLIST \"a folder/late\" early"), "WP_000002.1 123 long ");
    EXPECT_EQ(open("alias").info().title, "Late; Parsed, version 4");
    EXPECT_EQ(ids_of_alias("DBLIST early\nLAST_OID 5"), "WP_000002.1 ");
}

TEST_F(BlastDatabases, RangesCountThroughVolumesButMasksStartAnew) {
    EXPECT_EQ(ids_of_alias("DBLIST parsed4 parsed5\nFIRST_OID 18\nLAST_OID 19\n"),
              "long sp|P12345|TEST_RABIT ");
    folder.write("some.msk", "\0\0\0\x01\x40\0\0\0"s);
    EXPECT_EQ(ids_of_alias("DBLIST parsed4 parsed5\nOIDLIST some.msk\n"), "WP_000002.1 WP_000002.1 ");
}

TEST_F(BlastDatabases, VolumesComeOnceAndInOrderOfName) {
    EXPECT_EQ(ids_of_alias("DBLIST volumes.01 volumes.00 volumes.01"), ids_of_alias("DBLIST volumes"));
    folder.write("parsed4.pal", "DBLIST parsed4\nLAST_OID 3\n");
    EXPECT_EQ(drain(open("parsed4")).size(), 3);
}

TEST_F(BlastDatabases, AliasFilesApplyTheirLists) {
    folder.write("ids.txt", "# Two\r\nP12345\r\n>loc1 absent\r\n");
    EXPECT_EQ(ids_of_alias("DBLIST parsed5\rNEW_KEY 1\rSEQIDLIST ids.txt\r"), "sp|P12345|TEST_RABIT loc1 ");
    EXPECT_EQ(open("alias").find("loc1").size(), 1);
    EXPECT_TRUE(open("alias").find("WP_000002.1").empty());
    EXPECT_EQ(ids_of_alias("DBLIST parsed5\nSEQIDLIST ids.txt\nFIRST_OID 2\n"), "loc1 ");

    folder.write("ids.txt",
                 "\xff\xfel\0o\0c\0"
                 "1\0\r\0\n\0"s);
    EXPECT_EQ(ids_of_alias("\xef\xbb\xbf"
                           "DBLIST parsed5\nSEQIDLIST ids.txt"),
              "loc1 ");

    folder.write("gis.txt", "1\nnone\n");
    EXPECT_MENTIONS(error_of_alias("DBLIST parsed5\nGILIST gis.txt\n"), "gis.txt:2: ");
    folder.write("gis.bin", "\xff\xff\xff\xff\0\0\0\x02\0\0\0\x01"s);
    EXPECT_MENTIONS(error_of_alias("DBLIST parsed5\nGILIST gis.bin\n"), "gis.bin: the binary list");
}

TEST_F(BlastDatabases, StatedSizesCountUntilASetIsNarrowed) {
    const auto sizes = [](const SubjectSet& subjects) {
        const SubjectCount reported = subjects.reported_size(), used = subjects.size_for_statistics();
        return std::vector{reported.count, reported.letters, used.count, used.letters};
    };
    folder.write("alias.pal", "DBLIST parsed5\nNSEQ 7\nLENGTH 7000\nSTATS_TOTLEN 9000\n");
    const BlastDatabase database = open("alias");
    EXPECT_EQ(sizes(SubjectSet(database)), (std::vector<std::uint64_t>{7, 7000, 7, 9000}));
    EXPECT_EQ(sizes(SubjectSet(database).only(database.find("loc1"))),
              (std::vector<std::uint64_t>{1, database.letters_of(8).size(), 1, 9000}));
}

TEST_F(BlastDatabases, MembersAreSoughtAlongTheSearchPath) {
    std::filesystem::create_directory(folder.path("library"));
    folder.write("library/far.pal", "DBLIST ../parsed4\nLAST_OID 1\n");
    EXPECT_EQ(ids_of_alias("DBLIST far"), "sp|P12345|TEST_RABIT ");
}

TEST_F(BlastDatabases, FaultsOfAliasFilesAreNamed) {
    EXPECT_MENTIONS(error_of_alias("DBLIST parsed5\nLAST_OID x\n"), "not a number");
    EXPECT_MENTIONS(error_of_alias("DBLIST parsed5\nOIDLIST absent.msk\n"), "absent.msk");
    EXPECT_MENTIONS(error_of_alias("DBLIST parsed5 absent\n"),
                    "Could not find volume or alias file (absent)");
    EXPECT_MENTIONS(error_of_alias("TITLE nothing\n"), "no DBLIST");
    folder.write("other.pal", "DBLIST alias\n");
    EXPECT_MENTIONS(error_of_alias("DBLIST other\n"), "leads back");
}

TEST_F(BlastDatabases, CutFilesAreRefusedAtOnce) {
    for (const std::string name : {"parsed5.pin", "parsed5.phr", "parsed5.psq", "bases4.nin", "bases4.nsq"}) {
        const std::string whole = folder.read(name);
        for (std::size_t size = 0; size < whole.size(); size += 1 + size / 8) {
            replace(name, whole.substr(0, size));
            EXPECT_MENTIONS(error_of([&] { std::ignore = open(name.substr(0, name.find('.'))); }), name);
        }
        replace(name, whole);
    }
}

// BLAST's files have no checksums, so a changed letter can go unseen.
TEST_F(BlastDatabases, ChangedBytesGiveAnErrorOrValidLetters) {
    for (const std::string name : {"parsed5.pin", "parsed5.phr", "parsed5.psq", "bases4.nin", "bases4.nsq"}) {
        const std::string whole = folder.read(name);
        const auto read_all = [&] {
            const BlastDatabase database = open(name.substr(0, name.find('.')));
            for (const Sequence& sequence : drain(database))
                for (const Letter letter : sequence.letters)
                    ASSERT_LT(letter, letters_of(database.alphabet()).size());
        };
        std::mt19937 random(1);
        int refused = 0;
        for (int trial = 0; trial < 300; ++trial) {
            std::string changed = whole;
            changed[random() % whole.size()] ^= static_cast<char>(between(random, 1, 255));
            replace(name, changed);
            refused += !error_of(read_all).empty();
        }
        EXPECT_GT(refused, 0) << name;
        replace(name, whole);
    }
}

TEST(BlastDeflines, MayHaveDefiniteLengthsAndMemberships) {
    const std::string record =
        "\x30\x1c\x30\x1a"
        "\xa0\x03\x1a\x01t"
        "\xa1\x09\x30\x07\xa0\x05\xa1\x03\x1a\x01x"
        "\xa3\x08\x30\x06\x02\x01\x02\x02\x01\x01";
    const auto deflines =
        blast::decode_deflines(record, Alphabet::protein).value_or(std::vector<blast::Defline>());
    ASSERT_EQ(deflines.size(), 1);
    EXPECT_EQ(deflines[0].id + ' ' + deflines[0].text, "x t");
    for (std::uint64_t bit = 1; bit < 100; ++bit)
        EXPECT_EQ(deflines[0].is_member(bit), bit == 2 || bit == 33);
}

TEST(BlastDeflines, DeepNestingIsRefused) {
    std::string record;
    for (int i = 0; i < 100'000; ++i) record += "\x30\x80";
    EXPECT_FALSE(blast::decode_deflines(record, Alphabet::protein));
}

}  // namespace
}  // namespace strandline::testing
