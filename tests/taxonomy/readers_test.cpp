// The text files that give taxa.
#include <sstream>

#include "common/errors.hpp"
#include "taxonomy/lineage_table.hpp"
#include "taxonomy/ncbi_dump.hpp"
#include "taxonomy/stored_taxonomy.hpp"
#include "taxonomy/taxon_map.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline::testing {
namespace {

struct NamedText {
    NamedText(const std::string& text, const std::string& name) : stream(text), file(stream, name) {}
    std::istringstream stream;
    input::TextFile file;
};

std::string map_rows(const std::string& text) {
    NamedText map(text, "map");
    std::string rows;
    read_taxon_map(map.file, [&](std::string_view id, TaxonId taxon) {
        rows.append(id).append("=" + std::to_string(taxon) + ' ');
    });
    return rows;
}

// "ID=rank:name/rank:name ..."
std::string lineage_rows(const std::string& text) {
    NamedText table(text, "table");
    LineageTree tree;
    std::vector<std::pair<std::string, TaxonId>> rows;
    read_lineage_table(table.file, tree,
                       [&](std::string_view id, TaxonId taxon) { rows.emplace_back(id, taxon); });
    const Taxonomy taxonomy({StoredTaxonomy::in_memory(tree.stored_form())});
    std::string all;
    for (const auto& [id, number] : rows) {
        std::string line;
        for (const Taxon* taxon = taxonomy.find(number); taxon && taxon->parent; taxon = taxon->parent)
            line.insert(0, taxon->rank + ':' + taxon->name + (line.empty() ? "" : "/"));
        all.append(id).append("=").append(line).append(" ");
    }
    return all;
}

std::string dump_error(const std::string& nodes_text, const std::string& merged_text = "") {
    NamedText nodes(nodes_text, "nodes"), merged(merged_text, "merged");
    NamedText names(
        "1|root||scientific name|\n2|b||scientific name|\n3|c||scientific name|\n4|d||scientific name|",
        "names");
    return error_of([&] { std::ignore = read_ncbi_dump(nodes.file, names.file, &merged.file, nullptr); },
                    Fault::input);
}

TEST(TaxonMap, IsReadInEveryLayout) {
    for (const char* text :
         {"A1.2 562\nB1.1 9606", "\uFEFFA1.2\t562\r\n\r\n# a comment\r\n  B1.1 \t 9606\t\r\n",
          "accession\taccession.version\ttaxid\tgi\nA1\tA1.2\t562\t7\nB1\tB1.1\t9606\t8\n",
          "A1\tA1.2\t562\t7\nB1\tB1.1\t9606\tna\n",
          "accession.version\ttaxid\nA1.2\t562\naccession\taccession.version\ttaxid\tgi\nB1\tB1.1\t9606\t8\n",
          "Our strains\n\n\"ID\",\"Taxon\"\n\"A1.2\",562\n,\nB1.1, \"9606\"\n",
          "sep=;\nid;name;taxid\nA1.2;E. coli;562\nB1.1;human;9606\n",
          "Entry\tLength\tOrganism (ID)\nA1.2\t1423\t562\nB1.1\t70\t9606\n",
          ">A1.2   562\n>B1.1   9606 human\n"})
        EXPECT_EQ(map_rows(text), "A1.2=562 B1.1=9606 ") << text;
}

TEST(TaxonMap, RefusesWithTheLine) {
    for (const auto& [text, message] :
         {std::pair{"a 1\nb\n", "map:2: expected an ID and a taxon's number, not 'b'"},
          {"a 1\n\nb human\n", "map:3: 'human' is not a taxon's number"},
          {"a 2147483648\n", "map:1: '2147483648' is not a taxon's number"},
          {"a 562.0\nb 1\n", "map:1: '562.0' is not a taxon's number"},
          {"a\t96o6\nb 1\n", "map:1: '96o6' is not a taxon's number"},
          {"a\t1423\t562\n", "map:1: several columns hold numbers"},
          {"a -5\nb 1\n", "map:1: '-5' is not a taxon's number"},
          {"a\tBacteria;Firmicutes\n", "map: has no line of an ID and a taxon's number"},
          {"", "map: has no line"}})
        EXPECT_MENTIONS(error_of([text = text] { map_rows(text); }, Fault::input), message);
}

TEST(LineageTable, IsReadInEveryLayout) {
    for (const char* text :
         {"x.1.9\tBacteria;Firmicutes;\n", "x.1.9 Bacteria; Firmicutes\r\n",
          ("Feature ID\tTaxon\tConfidence\n#q2:types\tcategorical\n"
           "x.1.9\td__Bacteria; p__Firmicutes; c__\t0.9\n"),
          "x.1.9\tD_0__Bacteria;D_1__Firmicutes;__\n",
          ("primaryAccession\tstart\tstop\tpath\torganism_name\ttaxid\n"
           "x\t1\t9\tBacteria;Firmicutes;\tB. x\t5\n"),
          ">x.1.9 d__Bacteria;p__Firmicutes [location=1..9] [ssu_len=9]\nACGT ACGT\n",
          "Our strains\n\"id\",\"lineage\"\n\"x.1.9\",\"Bacteria; Firmicutes\"\n,\n",
          "x.1.9;\"Root;Bacteria;Firmicutes\"\n", "x.1.9;Bacteria;Firmicutes;NA\n",
          "x.1.9\tBacteria(100);Firmicutes(98);unidentified(70);\n", "x.1.9\td__Bacteria|p__Firmicutes\n",
          "x.1.9\td__Bacteria;\xc2\xa0p__Firmicutes\n", "x.1.9\tBacteria\tFirmicutes\t\t0.9\n",
          "\"\",\"Domain\",\"Reads\",\"Phylum\",\"Genus\"\n\"x.1.9\",\"Bacteria\",many,\"Firmicutes\",NA\n",
          "Domain\tPhylum\nx.1.9\tBacteria\tFirmicutes\n",
          "accession\tcheckm_marker_lineage\tgtdb_taxonomy\nx.1.9\ta;b\td__Bacteria;p__Firmicutes\n",
          ">x.1.9 a strain; B1\tLineage=Root;rootrank;Bacteria;domain;\"Firmicutes\";phylum\n"})
        EXPECT_EQ(lineage_rows(text), "x.1.9=domain:Bacteria/phylum:Firmicutes ") << text;
}

TEST(LineageTable, GivesOnlyTheRanksThatAreKnown) {
    EXPECT_EQ(lineage_rows("a\tEukaryota;Amorphea;Obazoa\nb\tFungi;Ascomycota\nc\tUnassigned\nd\t\n"
                           "e\tk__Fungi;f__;g__[Candida]\nf\tBacteria;2;3;4;5;6;7;8\n"),
              "a=domain:Eukaryota/no rank:Amorphea/no rank:Obazoa b=kingdom:Fungi/no rank:Ascomycota c= "
              "e=kingdom:Fungi/genus:[Candida] f=domain:Bacteria/no rank:2/no rank:3/no rank:4/no rank:5/"
              "no rank:6/no rank:7/no rank:8 ")
        << "the rank of Fungi comes from row e";
}

TEST(LineageTable, TakesNoRankFromAShiftedPlace) {
    EXPECT_EQ(lineage_rows(">a Bacteria;P;Zea mays\n>b Bacteria;P;;;F\n>N|SH1|k__Fungi;sh__SH1\n"),
              "a=domain:Bacteria/phylum:P/no rank:Zea mays b=domain:Bacteria/phylum:P/family:F "
              "N|SH1|k__Fungi;sh__SH1=kingdom:Fungi/species hypothesis:SH1 ");
}

TEST(LineageTable, KeepsNamesakesApart) {
    EXPECT_EQ(lineage_rows("a\to__O;f__X;g__X\nb\to__O;f__;g__X\n"),
              "a=order:O/family:X/genus:X b=order:O/genus:X ");
}

TEST(LineageTable, RefusesWithTheLine) {
    std::string deep = "a\tb\nc\t";
    for (unsigned level = 0; level <= kDeepestTaxon; ++level) deep += "x;";
    for (const auto& [text, message] :
         {std::pair<std::string, std::string>{"a\t562\n", "table:1: '562' is a number, not a lineage"},
          {deep, "table:2: the lineage has more than 1000 levels"},
          {"a\nb\n", "table: has no line of an ID and a lineage"}})
        EXPECT_MENTIONS(error_of([text = text] { lineage_rows(text); }, Fault::input), message);
}

TEST(NcbiDump, RefusesWhatIsNoTreeWithTheLine) {
    EXPECT_EQ(dump_error("1|1|no rank|\n2|1|genus|\n"), "");
    for (const auto& [nodes, message] :
         {std::pair{"1|1|r|\n2|1|r|\n\n3|9|r|\n", "nodes:4: the parent of taxon 3 is 9, which is missing"},
          {"1|1|r|\n2|3|r|\n3|4|r|\n4|3|r|\n", "nodes:3: taxon 3 is its own ancestor: the tree has a cycle"},
          {"1|2|r|\n2|1|r|\n", "nodes:1: taxon 1 is its own ancestor: the tree has a cycle"},
          {"1|1|r|\n2|2|r|\n", "nodes:2: taxon 2 is its own parent, a cycle, but the root is 1"},
          {"1|1|r|\n2|1|r|\n2|1|r|\n", "nodes:3: taxon 2 is listed twice"},
          {"1|1|r|\n5|1|r|\n", "nodes:2: taxon 5 has no scientific name"},
          {"1\t|\t1\t|\tr\t|\n2\t|\t1", "nodes:2: expected a taxon, its parent and its rank"},
          {"1|1|r|\n0|1|r|\n", "nodes:2: no taxon can have the number 0"},
          {"", "nodes: holds no taxon"}})
        EXPECT_MENTIONS(dump_error(nodes), message);
    EXPECT_MENTIONS(dump_error("1|1|r|\n", "5|x|\n"), "merged:1: 'x' is not a taxon's number");
}

}  // namespace
}  // namespace strandline::testing
