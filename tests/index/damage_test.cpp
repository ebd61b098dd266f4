// Databases that are cut, changed, or nonsense under correct checksums.
#include <map>

#include "index/container_reader.hpp"
#include "index/container_writer.hpp"
#include "index/database_fixtures.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline::testing {
namespace {

using format::Section;
using Sections = std::map<Section, std::string>;

class BytesInMemory final : public RandomAccessBytes {
public:
    explicit BytesInMemory(std::string bytes) : bytes_(std::move(bytes)) {}
    [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
    void read(std::uint64_t offset, std::size_t bytes, void* out) const override {
        ASSERT_EQ(bytes_.copy(static_cast<char*>(out), bytes, offset), bytes);
    }

private:
    std::string bytes_;
};

std::unique_ptr<DatabaseFile> open_bytes(const std::string& bytes) {
    return open_database_file(std::make_unique<BytesInMemory>(bytes), "db");
}

Sections sections_of(const std::string& bytes) {
    const ContainerReader file(std::make_unique<BytesInMemory>(bytes), "db", 0);
    Sections sections;
    for (std::uint32_t number = 1; number <= format::kSectionCount; ++number) {
        const auto section = static_cast<Section>(number);
        std::string& content = sections[section] = std::string(file.size(section), ' ');
        file.read(section, 0, content.size(), content.data());
    }
    return sections;
}

std::string file_of(const Sections& sections, std::uint32_t flags = format::kRequired,
                    std::uint32_t version = 1) {
    std::string bytes;
    ContainerWriter file([&](std::string_view more) { bytes += more; }, version,
                         std::make_shared<Scratch>(1 << 20, ""));
    for (const auto& [section, content] : sections) {
        file.begin(section, flags);
        file.write(content);
    }
    file.finish();
    return bytes;
}

// Calls all that a search or `get` would, and expects answers that keep the interface's promises.
void use(const Database& database) {
    for (const std::uint64_t subject : SubjectSet(database).in_input_order()) {
        const Sequence sequence = sequence_of(database, subject);
        ASSERT_LT(std::ranges::max(sequence.letters), letters_of(database.alphabet()).size());
        ASSERT_LT(database.input_position(subject), database.totals().count);
        std::uint32_t end = 0;
        for (const Interval interval : sequence.lowercase) {
            ASSERT_TRUE(end <= interval.begin && interval.begin < interval.end &&
                        interval.end <= sequence.letters.size());
            end = interval.end;
        }
        for (const std::uint64_t found : database.find(id_of(sequence.title)))
            ASSERT_LT(found, database.totals().count);
        for (const TaxonLink link : database.headers(subject).taxa) ASSERT_LE(link.taxon, kMaxTaxon);
    }
    database.for_each_taxon(
        [&](std::uint64_t position, TaxonId) { ASSERT_LT(position, database.totals().count); });
}

class Damage : public ::testing::TestWithParam<Alphabet> {
protected:
    // Returns the file's bytes.
    std::string build(int count, int longest, unsigned seed = 1) {
        std::mt19937 random(seed);
        sequences = random_sequences(random, GetParam(), count, longest);
        build_database(stream_of(sequences), path, {.alphabet = GetParam()}, pool);
        return folder.read("db");
    }

    ScratchFolder folder;
    std::string path = folder.path("db");
    ThreadPool pool{1};
    std::vector<Sequence> sequences;
};
INSTANTIATE_TEST_SUITE_P(BothAlphabets, Damage, ::testing::Values(Alphabet::protein, Alphabet::dna),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(Damage, AFileCutAnywhereDoesNotOpen) {
    const std::string whole = build(20, 600);
    for (std::size_t size = format::kMagic.size(); size < whole.size(); ++size)
        ASSERT_MENTIONS(error_of([&] { open_bytes(whole.substr(0, size)); }), "truncated") << size;
    EXPECT_MENTIONS(error_of([&] { open_bytes(whole + whole); }), "added or lost");
}

TEST_P(Damage, AChangedBitGivesAnErrorOrTheRightData) {
    const std::string whole = build(60, 2500);
    ASSERT_GT(whole.size(), 3 * format::kBlockBytes);
    for (std::size_t i = 0; i < whole.size(); i += i < 20 || i + 320 > whole.size() ? 1 : 37) {
        std::string changed = whole;
        changed[i] ^= static_cast<char>(1 << i % 8);
        error_of([&] { expect_holds(*open_bytes(changed), sequences); });
        ASSERT_NE(error_of([&] { open_bytes(changed)->verify(pool); }), "") << i;
    }
}

TEST(DamagedTaxa, AreRefusedByVerifyIfTheyAreInUse) {
    std::ifstream file(committed("proteins-v1-taxa.sldb"), std::ios::binary);
    const Sections sound = sections_of({std::istreambuf_iterator<char>(file), {}});
    std::mt19937 random(3);
    ThreadPool pool(1);
    int refused = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        Sections sections = sound;
        std::string& content = sections[std::array{Section::taxa, Section::taxon_lists, Section::taxonomy,
                                                   Section::taxonomy}[trial % 4]];
        content[random() % content.size()] = static_cast<char>(random());
        const std::string bytes = file_of(sections);
        const bool fails_in_use = !error_of([&] {
                                       const auto database = open_bytes(bytes);
                                       use(*database);
                                       for (const TaxonId id : {9606, 562, 662101})
                                           std::ignore = database->taxonomy().clade(id);
                                   }).empty();
        ASSERT_TRUE(!fails_in_use || !error_of([&] { open_bytes(bytes)->verify(pool); }).empty()) << trial;
        refused += fails_in_use;
    }
    EXPECT_GT(refused, 200);
}

TEST_P(Damage, NonsenseUnderCorrectChecksumsIsSafe) {
    const Sections sound = sections_of(build(12, 200));
    std::mt19937 random(2);
    int refused = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        SCOPED_TRACE(trial);
        Sections sections = sound;
        std::string& content = sections[static_cast<Section>(between(random, 1, format::kSectionCount))];
        if (content.empty() || trial % 8 == 0) content.resize(random() % (content.size() + 30), '\x05');
        for (int i = between(random, 1, 3); i > 0 && !content.empty(); --i)
            content[random() % content.size()] = static_cast<char>(trial % 2 ? random() : random() % 4);
        const std::string bytes = file_of(sections);
        const bool fails_in_use = !error_of([&] { use(*open_bytes(bytes)); }).empty();
        const bool fails_to_verify = !error_of([&] { open_bytes(bytes)->verify(pool); }).empty();
        ASSERT_TRUE(fails_to_verify || !fails_in_use);
        refused += fails_in_use;
    }
    EXPECT_GT(refused, 500);
}

TEST_P(Damage, UnknownSectionsAreSkippedUnlessRequired) {
    Sections sections = sections_of(build(10, 100));
    sections[static_cast<Section>(1000)] = "from a later release";
    expect_holds(*open_bytes(file_of(sections, 0)), sequences);
    EXPECT_MENTIONS(error_of([&] { open_bytes(file_of(sections)); }), "needs a newer Strandline");
    sections.erase(Section::ids);
    EXPECT_MENTIONS(error_of([&] { open_bytes(file_of(sections, 0)); }), "a section is missing");
}

TEST_P(Damage, OnlyOptionalSectionsMayBeMissing) {
    Sections sound = sections_of(build(10, 100));
    sound[Section::ambiguities] = sound[Section::lowercase] = "";
    for (const auto& section : sound) {
        Sections sections = sound;
        sections.erase(section.first);
        const bool is_of_taxa = section.first >= Section::taxa;
        const bool is_optional =
            is_of_taxa || section.first == Section::ambiguities || section.first == Section::lowercase;
        EXPECT_EQ(error_of([&] { open_bytes(file_of(sections)); }).ends_with("a section is missing"),
                  !is_of_taxa);
        EXPECT_EQ(error_of([&] { use(*open_bytes(file_of(sections, format::kRequired, 2))); }).empty(),
                  is_optional);
    }
}

TEST_P(Damage, ALaterVersionIsNamed) {
    std::string bytes = build(1, 10);
    bytes[offsetof(format::Header, version)] = 3;
    EXPECT_MENTIONS(error_of([&] { open_bytes(bytes); }), "format version 3");
}

TEST_P(Damage, AFileChangedWhileOpenGivesAnErrorOrTheRightData) {
    Sections sections = sections_of(build(60, 2500));
    folder.write("db", file_of(sections));
    const auto database = open_database_file(path);
    expect_holds(*database, sequences);

    sections[Section::letters][0] ^= 1;
    folder.write("db", file_of(sections));  // Sound in itself, and of the same layout.
    EXPECT_MENTIONS(error_of([&] { sequence_of(*database, 0); }), "wrong checksum");
    std::filesystem::resize_file(path, 100);
    EXPECT_MENTIONS(error_of([&] { sequence_of(*database, 0); }), "cut while in use");
}

TEST_P(Damage, ARebuildDoesNotDisturbAReader) {
    build(60, 2500);
    const auto database = open_database_file(path);
    const std::vector<Sequence> older = sequences;
    build(5, 100, 2);
    expect_holds(*database, older);
    EXPECT_NE(open_database_file(path)->fingerprint(), database->fingerprint());
}

}  // namespace
}  // namespace strandline::testing
