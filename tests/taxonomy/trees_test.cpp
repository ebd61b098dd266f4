// The stored form of a taxonomy, against a plain list of parents.
#include <map>
#include <set>

#include "common/errors.hpp"
#include "common/random_sequences.hpp"
#include "support/letter_case.hpp"
#include "taxonomy/links.hpp"
#include "taxonomy/stored_taxonomy.hpp"
#include "taxonomy/taxon_names.hpp"
#include "taxonomy/taxonomy_join.hpp"
#include "taxonomy/tree_builder.hpp"

namespace strandline::testing {
namespace {

using Records = std::map<TaxonId, TaxonRecord>;

// Numbers are scattered, and many names are shared.
Records random_tree(std::mt19937& random, int size) {
    std::vector<TaxonId> numbers = {kRootTaxon};
    Records records = {{kRootTaxon, {kRootTaxon, kNoTaxon, "no rank", "root"}}};
    const auto name = [&] { return "Name " + std::to_string(between(random, 1, size)); };
    while (std::ssize(records) < size) {
        const TaxonId id = 2 * between(random, 1, random() % 2 ? 3 * size : kMaxTaxon / 2);
        const TaxonId parent = random() % 2 ? numbers.back() : numbers[random() % numbers.size()];
        TaxonRecord record{id, parent, random() % 2 ? "genus" : "", name()};
        if (random() % 4 == 0) record.common_name = "common " + name();
        if (random() % 4 == 0) record.synonyms = {name(), "other"};
        if (records.emplace(id, record).second) numbers.push_back(id);
    }
    return records;
}

std::vector<TaxonId> plain_ancestors(const Records& records, TaxonId id) {
    std::vector<TaxonId> line;
    for (; id != kNoTaxon; id = records.at(id).parent) line.insert(line.begin(), id);
    return line;
}

std::shared_ptr<const StoredTaxonomy> stored(const Records& records,
                                             const std::vector<MergedTaxon>& merged = {}) {
    TreeBuilder builder({.has_names = true, .has_tree = true});
    for (const auto& [id, record] : records) builder.add(record);
    for (const MergedTaxon& pair : merged) builder.add_merged(pair);
    EXPECT_FALSE(builder.find_flaw(true));
    return StoredTaxonomy::in_memory(builder.stored_form());
}

std::set<TaxonId> as_set(const std::vector<TaxonId>& taxa) { return {taxa.begin(), taxa.end()}; }

TEST(StoredTaxonomy, AnswersAsAListOfParentsDoes) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Records records = random_tree(random, between(random, 1, 80));
        const auto source = stored(records);
        source->verify();
        const Taxonomy taxonomy({source});
        for (const auto& [id, record] : records) {
            ASSERT_EQ(source->find(id), record);
            ASSERT_EQ(taxonomy.find(id + 1001 + id % 2), nullptr);
            std::set<TaxonId> clade, namesakes;
            const std::vector<TaxonId> line = plain_ancestors(records, id);
            for (const auto& [other, its] : records) {
                const std::vector<TaxonId> other_line = plain_ancestors(records, other);
                const TaxonId ancestor = *(std::ranges::mismatch(line, other_line).in1 - 1);
                ASSERT_EQ(common_ancestor(taxonomy.find(id), taxonomy.find(other))->id, ancestor);
                if (ancestor == id) clade.insert(other);
                if (its.name == record.name || std::ranges::count(its.synonyms, record.name) > 0)
                    namesakes.insert(other);
            }
            ASSERT_EQ(as_set(taxonomy.clade(id)), clade);
            ASSERT_EQ(as_set(source->named(upper_case(record.name))), namesakes);
        }
    }
}

TEST(StoredTaxonomy, IsTheSameAfterACopy) {
    std::mt19937 random(1);
    const Records records = random_tree(random, 9000);
    const TaxonId last = records.rbegin()->first;
    const auto source = stored(records, {{3, 5}, {5, last}, {7, 9}, {9, 7}, {last, 1}});
    EXPECT_EQ(source->merged(), (std::vector<MergedTaxon>{{3, last}, {5, last}}));
    const Taxonomy taxonomy({source});
    EXPECT_EQ(taxonomy.find(3), taxonomy.find(last));
    EXPECT_EQ(StoredTaxonomy::in_memory(stored_form_of(taxonomy))->fingerprint(), source->fingerprint());
}

TEST(TreeBuilder, RefusesTaxaPastTheDeepestLevel) {
    TreeBuilder builder({.has_tree = true});
    for (TaxonId id = 1; id <= kDeepestTaxon + 1; ++id) builder.add(id, id - 1);
    ASSERT_FALSE(builder.find_flaw(false));
    const auto source = StoredTaxonomy::in_memory(builder.stored_form());
    source->verify();
    EXPECT_EQ(Taxonomy({source}).find(kDeepestTaxon + 1)->depth, kDeepestTaxon);
    builder.add(5000, kDeepestTaxon + 1);
    EXPECT_EQ(builder.find_flaw(false).value_or(TreeBuilder::Flaw{}).cause,
              "taxon 5000 lies more than 1000 levels below the root");
}

TEST(Taxonomy, InheritsTheNamesOfGroups) {
    const Taxonomy taxonomy({stored({{1, {1, 0, "no rank", "root"}},
                                     {2, {2, 1, "domain", "Eukaryota", "", "eukaryotes"}},
                                     {3, {3, 2, "order", "Primates; apes", "", "primates"}},
                                     {4, {4, 3, "species", "Homo sapiens", "human"}}})});
    const Taxon& human = *taxonomy.find(4);
    EXPECT_EQ(human.common_name + '/' + human.blast_name + '/' + human.superkingdom,
              "human/primates/Eukaryota");
    EXPECT_EQ(taxonomy.find(2)->common_name, "Eukaryota");
    EXPECT_EQ(lineage_of(human), "Eukaryota;Primates, apes;Homo sapiens");
}

TEST(TaxonNames, AreFoundOrRefusedWithTheNearOnes) {
    const Taxonomy taxonomy({stored({{1, {1, 0, "no rank", "root"}},
                                     {2, {2, 1, "genus", "Bacillus"}},
                                     {3, {3, 4, "genus", "Bacillus"}},
                                     {4, {4, 1, "class", "Insecta", "insects", "", "", {"Hexapoda"}}},
                                     {5, {5, 1, "subphylum", "Hexapoda"}},
                                     {6, {6, 2, "species", "Bacillus subtilis"}}})});
    for (const auto& [word, id] : {std::pair{"INSECTS", 4}, {"hexapoda", 5}, {"77", 77}, {"0", 0}})
        EXPECT_EQ(taxon_meant(taxonomy, word, "--taxa"), id) << word;
    const auto refusal = [&](const char* word) {
        return error_of([&] { std::ignore = taxon_meant(taxonomy, word, "--taxa"); }, Fault::usage);
    };
    EXPECT_EQ(
        refusal("bacillus"),
        "--taxa: 'bacillus' names 2 taxa; give a number: 2 (genus Bacillus, in root), 3 (genus Bacillus, "
        "in Insecta)");
    for (const char* slip : {"Bacilus subtlis", "B. subtilis", "bacillus sub"})
        EXPECT_MENTIONS(refusal(slip), "; did you mean 'Bacillus subtilis'?");
    EXPECT_EQ(refusal("Mammalia"), "--taxa: no taxon is named 'Mammalia'");
    EXPECT_MENTIONS(refusal("2147483648"), "is not a taxon's number");
}

TEST(TaxonomyJoin, MatchesOwnNumbersByTheirLineages) {
    const auto of_lineages = [](const std::vector<std::vector<std::string>>& lineages) {
        LineageTree tree;
        for (const auto& lineage : lineages)
            for (TaxonId parent = kRootTaxon; const std::string& name : lineage)
                parent = tree.add({kNoTaxon, parent, std::string(kNoRank), name});
        return std::make_shared<Taxonomy>(Taxonomy::Sources{StoredTaxonomy::in_memory(tree.stored_form())});
    };
    const auto first = of_lineages({{"A", "B"}, {"C"}, {"A", "D"}}),
               second = of_lineages({{"C", "B"}, {"A", "D"}});
    TaxonomyJoin join;
    const std::vector renumberings = {join.add(first), join.add(second), join.add(first)};
    const Taxonomy joined(join.sources());
    for (TaxonId id = 1; id <= 5; ++id) {
        EXPECT_EQ(renumberings[0](id), id);
        EXPECT_EQ(renumberings[2](id), id);
        EXPECT_EQ(lineage_of(*joined.find(id)), lineage_of(*first->find(id)));
        EXPECT_EQ(lineage_of(*joined.find(renumberings[1](id))), lineage_of(*second->find(id)));
    }
    EXPECT_EQ(as_set(joined.clade(kRootTaxon)).size(), 6);
}

TEST(Links, CountAHeaderAsWithoutTaxonOnlyIfItHasNone) {
    const TaxonLinks links = {{0, 0}, {0, 9}, {1, 7}, {1, 3}, {2, 7}};
    EXPECT_EQ(distinct_taxa(links), (std::vector<TaxonId>{3, 7, 9}));
    EXPECT_EQ(first_taxon(links), 7);
    EXPECT_EQ(distinct_taxa(TaxonLinks{{0, 5}, {1, 0}}), (std::vector<TaxonId>{0, 5}));
    EXPECT_EQ(distinct_taxa({}), std::vector<TaxonId>{0});
}

}  // namespace
}  // namespace strandline::testing
