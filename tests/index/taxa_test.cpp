// The taxa in a database file: how sequences get them, and what is read back.
#include <map>
#include <set>

#include "index/database_fixtures.hpp"
#include "taxonomy/links.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline::testing {
namespace {

using TaxonRows = std::vector<std::pair<std::string, TaxonId>>;

std::unique_ptr<DatabaseFile> with_taxa(const std::vector<Sequence>& sequences, const TaxonRows& rows,
                                        std::uint64_t memory = 0, const MessageSink& warn = nullptr) {
    ThreadPool pool(2);
    const auto read_tables = [&](const TaxonRowSink& row) {
        for (const auto& [id, taxon] : rows) row(id, taxon);
    };
    return build_temporary_database(stream_of(sequences),
                                    {.memory = memory, .warn = warn, .taxa = {true, read_tables}}, pool);
}

// "1,2;0;3": each header's taxa.
std::string taxa_at(const Database& database, std::uint64_t position) {
    std::string text;
    std::uint32_t header = 0;
    for (const TaxonLink link : database.headers(database.subject_at(position)).taxa) {
        text += text.empty() ? "" : link.header == header ? "," : ";";
        text += std::to_string(link.taxon);
        header = link.header;
    }
    return text;
}

TEST(Taxa, ComeFromTheTableOrElseWithTheSequenceOrElseFromTheTitle) {
    const std::vector<std::pair<std::string, std::string>> expected = {
        {"WP_000001.1 its version is there", "11"},
        {"WP_000001.7 any version will do", "12"},
        {"sp|P12345|NAME_RABIT OX=5", "13"},
        {"gi|7|ref|NP_000002.1|", "14"},
        {"contig.1", "15"},
        {"contig.2 a local ID has no versions", ""},
        {"lab|a|1", "16"},
        {"lab|a|2", ""},
        {"twice", "17,18"},
        {"gb|AB000001.1|:1-50", "25"},
        {"gb|AB000001.1|:60-90", "26"},
        {"AB000001.1", "25,26"},
        {"tr|Q1|X BOX=3 OX=4x OX=19 GN=a", "19"},
        {"UniRef90_Q1 n=2 Tax=Bacteria TaxID=20", "20"},
        {"none OX=\x01twice\x01\x01last OX=21", "0;17,18;0;21"},
        {"none\x01none", ""},
        {"own OX=5\001contig.1", "22,23;15"}};
    std::vector<Sequence> sequences;
    sequences.reserve(expected.size());
    for (const auto& [title, taxa] : expected) sequences.push_back({title, {1, 2, 3}});
    sequences.back().taxa = {{0, 22}, {0, 23}, {1, 24}};
    std::string warnings;
    const auto database = with_taxa(sequences,
                                    {{"WP_000001.2", 12},
                                     {"WP_000001.1", 11},
                                     {"P12345.3", 13},
                                     {"ref|NP_000002|", 14},
                                     {"contig.1", 15},
                                     {"lab|a|1", 16},
                                     {"twice", 18},
                                     {"twice", 17},
                                     {"twice", 18},
                                     {"none", 0},
                                     {"gb|AB000001.1|:1-50", 25},
                                     {"gb|AB000001.1|:60-90", 26},
                                     {"WP_00000", 9}},
                                    0, [&](const std::string& line) { warnings += line + '\n'; });
    for (std::size_t i = 0; i < expected.size(); ++i)
        EXPECT_EQ(taxa_at(*database, i), expected[i].second) << expected[i].first;
    EXPECT_MENTIONS(warnings, "3 of 17 sequences have no taxon (the first is 'contig.2')");
}

// In the smaller memory both sorts go to disk, and the filter lets many rows through.
TEST(Taxa, OfALargeTableAreThoseOfAPlainMapInAnyMemory) {
    std::mt19937 random(1);
    std::vector<Sequence> sequences = random_sequences(random, Alphabet::protein, 6000, 20);
    TaxonRows rows;
    std::map<std::string, std::set<TaxonId>> plain;
    const auto some_id = [&] { return "s" + std::to_string(between(random, 0, 30'000)); };
    for (int i = 0; i < 40'000; ++i) {
        const auto& [id, taxon] = rows.emplace_back(some_id(), between(random, 1, kMaxTaxon - 1));
        plain[id].insert(taxon);
    }
    for (Sequence& sequence : sequences)
        while (random() % 3 == 0) sequence.title += '\x01' + some_id();
    const auto database = with_taxa(sequences, rows, 100'000);
    EXPECT_EQ(database->fingerprint(), with_taxa(sequences, rows)->fingerprint());
    ThreadPool pool(1);
    database->verify(pool);
    std::vector<std::set<TaxonId>> visited(sequences.size());
    database->for_each_taxon(
        [&](std::uint64_t position, TaxonId taxon) { visited.at(position).insert(taxon); });
    for (std::size_t i = 0; i < sequences.size(); ++i) {
        TaxonLinks links;
        for_each_header(sequences[i].title, [&](std::uint32_t number, std::string_view header) {
            const std::set<TaxonId>& taxa = plain[std::string(id_of(header))];
            for (const TaxonId taxon : taxa.empty() ? std::set{kNoTaxon} : taxa)
                links.push_back({number, taxon});
        });
        drop_if_blank(links);
        ASSERT_EQ(database->headers(database->subject_at(i)).taxa, links) << i;
        ASSERT_EQ(std::vector(visited[i].begin(), visited[i].end()), distinct_taxa(links)) << i;
    }
}

TEST(Taxa, LeaveNoTraceWhereNoSequenceHasOne) {
    const std::vector<Sequence> sequences = committed_sequences(Alphabet::protein);
    ThreadPool pool(1);
    const auto database = with_taxa(sequences, {{"absent", 5}});
    EXPECT_FALSE(database->has_taxa());
    EXPECT_EQ(database->fingerprint(),
              build_temporary_database(stream_of(sequences), {}, pool)->fingerprint());
}

// These files must open for ever: never make them anew.
TEST(Taxa, OfTheCommittedFilesAreRead) {
    ThreadPool pool(1);
    const std::shared_ptr proteins = open_database_file(committed("proteins-v1-taxa.sldb")),
                          bases = open_database_file(committed("bases-v1-lineages.sldb"));
    expect_holds(*proteins, committed_sequences(Alphabet::protein));
    expect_holds(*bases, committed_sequences(Alphabet::dna));
    proteins->verify(pool);
    bases->verify(pool);
    for (const auto& [position, taxa] :
         {std::pair{0, "9986"}, {3, ""}, {5, "562"}, {8, "1280,1423"}, {16, "0;10090"}})
        EXPECT_EQ(taxa_at(*proteins, position), taxa);
    const Taxon& human = *proteins->taxonomy().find(9606);
    EXPECT_EQ(human.rank + '/' + human.name + '/' + human.common_name + '/' + human.blast_name + '/' +
                  human.superkingdom,
              "species/Homo sapiens/human/primates/Eukaryota");
    EXPECT_EQ(proteins->taxonomy().find(662101)->id, 562);
    EXPECT_EQ(proteins->taxonomy().sources().front()->named("cdc enteric group 10"),
              std::vector<TaxonId>{564});
    EXPECT_EQ(taxa_at(*bases, 6), "7");
    EXPECT_EQ(lineage_of(*bases->taxonomy().find(7)), "Bacteria;Firmicutes;Clostridia");
    EXPECT_TRUE(bases->info().has_own_taxon_numbers);
}

}  // namespace
}  // namespace strandline::testing
