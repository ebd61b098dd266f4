// The votes of a contig's loci.
#include "search/classification.hpp"

#include <gtest/gtest.h>

#include "taxonomy/stored_taxonomy.hpp"
#include "taxonomy/tree_builder.hpp"

namespace strandline {
namespace {

struct Claim {
    TaxonId taxon;
    Interval place;
    double bits;
};

// "taxon/subjects". The tree is 1(2(4, 5), 3(6)).
std::string verdict_on(std::size_t length, const std::vector<Claim>& claims,
                       SearchMode mode = SearchMode::blastx) {
    TreeBuilder tree({.has_tree = true});
    for (TaxonId id = 1; id <= 6; ++id) tree.add(id, id / 2);
    const Taxonomy taxonomy({StoredTaxonomy::in_memory(tree.stored_form())});
    QueryResult result;
    result.query.letters.resize(length);
    for (const auto& [taxon, place, bits] : claims) {
        Hit& hit = result.hits.emplace_back();
        hit.hsps.push_back({.bits = bits, .query = place, .query_row = "A"});
        if (taxon != kNoTaxon) hit.taxa = {{0, taxon}};
    }
    const Classification verdict = classify(result, {.mode = mode, .within = 10}, taxonomy);
    return std::to_string(verdict.taxon ? verdict.taxon->id : kNoTaxon) + '/' +
           std::to_string(verdict.subjects);
}

TEST(Classification, OfAReadIsTheAncestorOfAllItsSubjects) {
    EXPECT_EQ(verdict_on(600, {}), "0/0");
    EXPECT_EQ(verdict_on(600, {{4, {0, 99}, 100}, {5, {500, 599}, 90}}), "2/2");
    EXPECT_EQ(verdict_on(600, {{0, {0, 99}, 100}, {99, {0, 99}, 100}, {6, {0, 99}, 95}}), "6/3");
    EXPECT_EQ(verdict_on(600, {{0, {0, 99}, 100}}), "0/1");
}

TEST(Classification, OfAContigIsTheLowestTaxonWithAMajority) {
    const std::vector<Claim> genes = {{6, {0, 900}, 500}, {4, {900, 1500}, 300}, {4, {1490, 2100}, 300}};
    EXPECT_EQ(verdict_on(3000, genes), "4/2");
    EXPECT_EQ(verdict_on(3000, genes, SearchMode::blastp), "1/3");
    EXPECT_EQ(verdict_on(3000, {{6, {0, 900}, 500}, {4, {900, 1500}, 300}, {5, {1500, 2100}, 300}}), "2/2");
    EXPECT_EQ(verdict_on(3000, {{4, {0, 900}, 0.3}, {5, {900, 1500}, 0.1}, {5, {1500, 2100}, 0.2}}), "2/3");
    EXPECT_EQ(verdict_on(3000, {{0, {0, 900}, 500}, {4, {900, 1500}, 30}}), "0/2");
    EXPECT_EQ(verdict_on(3000, {{0, {0, 900}, 500}, {4, {900, 1500}, 400}, {6, {1500, 2100}, 200}}), "4/1");
}

TEST(Classification, GivesEachLocusOneVote) {
    // A near relative at the same locus widens its vote. Lesser ones have none, however many.
    EXPECT_EQ(verdict_on(3000, {{4, {0, 900}, 500}, {5, {100, 950}, 460}}), "2/2");
    EXPECT_EQ(
        verdict_on(3000, {{4, {0, 900}, 500}, {6, {0, 900}, 440}, {6, {0, 400}, 200}, {6, {400, 900}, 200}}),
        "4/1");
    // A better locus within it takes none of its subjects.
    EXPECT_EQ(
        verdict_on(1200,
                   {{4, {340, 780}, 600}, {4, {0, 1100}, 591}, {5, {0, 1100}, 591}, {6, {1100, 1200}, 50}}),
        "2/3");
    // There is no vote for an alignment that spans several better loci.
    EXPECT_EQ(
        verdict_on(3000,
                   {{4, {0, 400}, 300}, {5, {500, 900}, 300}, {5, {1000, 1400}, 300}, {6, {0, 1400}, 299}}),
        "5/2");
}

}  // namespace
}  // namespace strandline
