// Searches of any mode with hits planted in them, and a way to run them and compare their results.
#pragma once
#include <algorithm>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "scoring/schemes.hpp"
#include "search/engine.hpp"

namespace strandline::testing {

inline constexpr std::array<SearchMode, 5> kSearchModes = {
    SearchMode::blastp, SearchMode::blastn, SearchMode::blastx, SearchMode::tblastn, SearchMode::tblastx};

struct Planted {
    std::size_t query;
    Interval place;  // In the first subject.
    bool reversed;
};

struct PlantedSearch {
    SearchOptions options;
    Sequences queries, subjects;
    std::vector<Planted> planted;  // Exact copies.
    std::unique_ptr<Database> database;
};

// Bases without a stop in frame 1.
inline std::vector<Letter> random_gene(std::mt19937& random, std::size_t codons) {
    const GeneticCode code(1);
    std::vector<Letter> gene;
    while (gene.size() < 3 * codons) {
        const std::array<Letter, 3> codon = {Letter(random() % 4), Letter(random() % 4),
                                             Letter(random() % 4)};
        if (code.translate(codon, 1)[0] != kStop) gene.insert(gene.end(), codon.begin(), codon.end());
    }
    return gene;
}

// A long subject that is little but copies of the queries, so that they cross every border in every frame
// and on both strands; and short subjects that are their relatives.
inline PlantedSearch plant_hits(SearchMode mode, unsigned seed, std::size_t long_length) {
    std::mt19937 random(seed);
    const GeneticCode code(1);
    const bool dna_queries = mode == SearchMode::blastn || translates_query(mode);
    const bool dna_subjects = mode == SearchMode::blastn || translates_subjects(mode);
    const Alphabet alphabet = dna_subjects ? Alphabet::dna : Alphabet::protein;
    PlantedSearch search;
    search.options.mode = mode;
    search.options.scoring = make_scoring(mode == SearchMode::blastn ? Alphabet::dna : Alphabet::protein);
    search.subjects.emplace_back();
    Sequences copies;
    for (const std::size_t codons : {40, 67, 131}) {
        std::vector<Letter> gene = random_gene(random, codons);
        copies.push_back(dna_subjects ? gene : code.translate(gene, 1));
        if (mode == SearchMode::blastx && codons % 2) reverse_complement(gene);
        search.queries.push_back(dna_queries ? gene : code.translate(gene, 1));
        for (int i = 0; i < 15; ++i)
            search.subjects.push_back(mutate(random, alphabet, copies.back(), 2 * i));
    }
    std::vector<Letter>& chain = search.subjects.front();
    while (chain.size() < long_length) {
        const std::vector<Letter> spacer = random_letters(random, alphabet, between(random, 0, 60));
        chain.insert(chain.end(), spacer.begin(), spacer.end());
        const std::size_t query = random() % copies.size();
        std::vector<Letter> copy = copies[query];
        const bool reversed = dna_subjects && random() % 2;
        if (reversed) reverse_complement(copy);
        const auto begin = static_cast<std::uint32_t>(chain.size());
        chain.insert(chain.end(), copy.begin(), copy.end());
        search.planted.push_back({query, {begin, static_cast<std::uint32_t>(chain.size())}, reversed});
    }
    search.database = database_of(search.subjects, alphabet);
    return search;
}

inline SequenceStream stream_of(const Sequences& queries) {
    return [&queries, next = std::size_t{0}](Sequence& query) mutable {
        if (next == queries.size()) return false;
        query = {"q" + std::to_string(next), queries[next]};
        ++next;
        return true;
    };
}

inline std::vector<QueryResult> results_of(Engine& engine, const SearchOptions& options,
                                           const Sequences& queries,
                                           std::optional<Range> share = std::nullopt) {
    std::vector<QueryResult> results;
    QueryQueue queue(stream_of(queries));
    const auto keep = [&](std::vector<QueryResult> some) {
        std::ranges::move(some, std::back_inserter(results));
    };
    engine.search({options, SubjectSet(engine.source().catalog()), queue, keep, nullptr, {}, share});
    return results;
}

// One line for each alignment, with all that a report could show.
inline std::vector<std::string> rows_of(const std::vector<QueryResult>& results) {
    std::vector<std::string> rows;
    for (const QueryResult& result : results) {
        for (const Hit& hit : result.hits) {
            for (const Hsp& hsp : hit.hsps) {
                std::ostringstream row;
                row << std::hexfloat << result.number << ' ' << result.cut << ' ' << hit.title << ' '
                    << hsp.score << ' ' << hsp.evalue << ' ' << hsp.query_frame << ' ' << hsp.subject_frame
                    << ' ' << hsp.query.begin << ' ' << hsp.subject.begin << ' ' << hsp.query_row << ' '
                    << hsp.subject_row;
                rows.push_back(row.str());
            }
        }
    }
    return rows;
}

}  // namespace strandline::testing
