#include <gtest/gtest.h>
#include <sqlite3.h>

#include <random>

#include "common/scratch_folder.hpp"
#include "index/blast/taxa/taxonomy_files.hpp"
#include "index/blast/write/database_writer.hpp"
#include "index/blast_database.hpp"
#include "support/big_endian.hpp"
#include "taxonomy/links.hpp"

namespace strandline::blast {
namespace {

class BlastTaxa : public ::testing::Test {
protected:
    // A sequence for each of the links, with as many headers as they have.
    void write_volumes(const std::vector<TaxonLinks>& taxa, std::uint32_t version, std::uint64_t file_bytes) {
        std::size_t count = 0;
        const auto next = [&](Sequence& sequence) {
            if (count == taxa.size()) return false;
            sequence = {"s" + std::to_string(count), {1, 2, 3}, {}, {}, taxa[count]};
            for (std::uint32_t n = 0; !sequence.taxa.empty() && n < sequence.taxa.back().header; ++n)
                sequence.title += "\x01h" + std::to_string(n) + '_' + std::to_string(count);
            return ++count > 0;
        };
        writing::write_database(
            next,
            {.name = folder_.path("d"), .version = version, .parse_ids = true, .file_bytes = file_bytes});
    }

    [[nodiscard]] BlastDatabase open(const std::string& name) const {
        return {list_volumes({folder_.path(name)}, Alphabet::protein, {}), {}};
    }

    void write_tree(const std::string& rows) const {
        sqlite3* tree = nullptr;
        sqlite3_open(folder_.path("taxonomy4blast.sqlite3").c_str(), &tree);
        const std::string script =
            "PRAGMA synchronous = OFF; CREATE TABLE TaxidInfo(taxid INTEGER PRIMARY KEY, parent INTEGER);"
            "CREATE INDEX TaxidInfoCompositeIdx_parent ON TaxidInfo(parent); INSERT INTO TaxidInfo VALUES " +
            rows;
        EXPECT_EQ(sqlite3_exec(tree, script.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
        sqlite3_close(tree);
    }

    void write_names(const std::vector<std::pair<TaxonId, std::string>>& names) const {
        std::string index, text;
        for (const std::uint32_t word : {0x8739U, static_cast<std::uint32_t>(names.size()), 0U, 0U, 0U, 0U})
            append_big_endian(index, word);
        for (const auto& [id, fields] : names) {
            append_big_endian(index, id);
            append_big_endian<std::uint32_t>(index, text.size());
            text += fields;
        }
        folder_.write("taxdb.bti", index);
        folder_.write("taxdb.btd", text);
    }

    [[nodiscard]] std::shared_ptr<const TaxonSource> source() const {
        return open_taxonomy(find_taxonomy_files({folder_.path("")})).at(0);
    }

    testing::ScratchFolder folder_;
};

TaxonLinks random_links(std::mt19937& random) {
    TaxonLinks links;
    for (std::uint32_t header = 0, count = 1 + random() % 3; header < count; ++header) {
        links.push_back({header, static_cast<TaxonId>(random() % 3 * 300)});
        while (random() % 3 == 0) links.push_back({header, static_cast<TaxonId>(1 + random() % 70'000)});
    }
    drop_if_blank(links);
    return links;
}

TEST_F(BlastTaxa, ComeBackFromTheHeadersAndFromTheLists) {
    std::mt19937 random(1);
    std::vector<TaxonLinks> taxa(10'000);
    for (TaxonLinks& links : taxa) links = random_links(random);
    for (const std::uint32_t version : {4U, 5U}) {
        write_volumes(taxa, version, 500'000);
        const BlastDatabase database = open("d");
        ASSERT_GT(database.volumes().size(), 1);
        std::vector<std::vector<TaxonId>> visited(taxa.size());
        database.for_each_taxon([&](std::uint64_t at, TaxonId taxon) { visited.at(at).push_back(taxon); });
        for (std::size_t subject = 0; subject < taxa.size(); ++subject) {
            ASSERT_EQ(database.headers(subject).taxa, taxa[subject]) << subject;
            ASSERT_EQ(visited[subject], distinct_taxa(taxa[subject])) << subject;
        }
    }
}

TEST_F(BlastTaxa, OneSequenceWithATaxonIsEnough) {
    for (const std::uint32_t version : {4U, 5U}) {
        write_volumes({{}, {}}, version, 1000);
        EXPECT_FALSE(open("d").has_taxa());
        write_volumes({{{0, 7}}, {{0, 7}}}, version, 1000);
        EXPECT_TRUE(open("d").has_taxa());
        write_volumes({{}, {{0, 7}}}, version, 1000);
        EXPECT_TRUE(open("d").has_taxa());
        write_volumes({{}, {{0, 7}}}, version, 1);
        EXPECT_TRUE(open("d").has_taxa());
        EXPECT_FALSE(open("d.00").has_taxa());
    }
}

TEST_F(BlastTaxa, NamesAndParentsMakeOneSource) {
    write_names({{2, "Bacteria\teubacteria\tb\tB"}, {5, "Lone\tLone\t-\t-"}, {9, "Nine\tBACTERIA\tb\tB"}});
    EXPECT_EQ(source()->traits(), TaxonomyTraits{.has_names = true});
    EXPECT_EQ(source()->clade(2), std::vector<TaxonId>{2});
    write_tree("(2, 1), (3, 2), (9, 3), (12, 12)");
    const auto both = source();
    const std::vector<TaxonRecord> expected = {{1},
                                               {2, 1, "", "Bacteria", "eubacteria", "b", "B"},
                                               {3, 2},
                                               {5, kNoTaxon, "", "Lone", "Lone", "-", "-"},
                                               {9, 3, "", "Nine", "BACTERIA", "b", "B"},
                                               {12}};
    std::vector<TaxonRecord> visited;
    both->for_each([&](const TaxonRecord& record) { visited.push_back(record); });
    EXPECT_EQ(visited, expected);
    for (const TaxonRecord& record : expected) EXPECT_EQ(both->find(record.id), record);
    EXPECT_EQ(both->find(4), std::nullopt);
    EXPECT_EQ(both->named("bacteria"), (std::vector<TaxonId>{2, 9}));
    EXPECT_EQ(both->clade(1), (std::vector<TaxonId>{1, 2, 3, 9}));
    EXPECT_TRUE(both->clade(4).empty());
}

TEST_F(BlastTaxa, ACycleIsRefused) {
    write_tree("(1, 1), (2, 3), (3, 4), (4, 2)");
    EXPECT_THROW(std::ignore = source()->clade(2), Error);
    EXPECT_THROW(source()->for_each([](const TaxonRecord&) {}), Error);
}

}  // namespace
}  // namespace strandline::blast
