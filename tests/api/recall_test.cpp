// The sample behind --check-recall, and the exact twin of a seeded search.
#include <set>

#include "common/library_case.hpp"

namespace strandline::testing {
namespace {

std::vector<std::uint64_t> numbers_in(const RecallSample& sample) {
    std::vector<std::uint64_t> numbers;
    Sequence query;
    for (const SequenceStream next = sample.queries(); next(query);)
        numbers.push_back(std::stoull(query.title));
    return numbers;
}

std::set<std::pair<std::uint64_t, std::uint64_t>> hits_of(const std::vector<QueryResult>& results) {
    std::set<std::pair<std::uint64_t, std::uint64_t>> hits;
    for (const QueryResult& result : results)
        for (const Hit& hit : result.hits) hits.emplace(result.number, hit.subject);
    return hits;
}

TEST(RecallSample, IsSpreadOverTheInputWhateverTheBatches) {
    std::vector<QueryResult> results(10'000);
    for (std::uint64_t number = 0; number < results.size(); ++number)
        results[number] = {number, {std::to_string(number), {}}};
    RecallSample at_once(400), backwards(400);
    at_once.add(results);
    for (std::size_t end = results.size(); end > 0; end -= 100)
        backwards.add(std::span(results).subspan(end - 100, 100));

    const std::vector<std::uint64_t> numbers = numbers_in(at_once);
    ASSERT_EQ(numbers.size(), 400);
    EXPECT_EQ(numbers_in(backwards), numbers);
    // Neither a quarter of the input is slighted, nor one of four files that were interleaved.
    for (std::uint64_t part = 0; part < 4; ++part) {
        EXPECT_NEAR(std::ranges::count_if(numbers, [&](auto number) { return number / 2500 == part; }), 100,
                    30);
        EXPECT_NEAR(std::ranges::count_if(numbers, [&](auto number) { return number % 4 == part; }), 100, 30);
    }
}

TEST(RecallSample, CountsTheHitsOfTheSameRequestWithoutSeeds) {
    for (const SearchMode mode : kSearchModes) {
        SCOPED_TRACE(program_name(mode));
        const LibraryCase test(mode, 1, 1500);
        Searcher searcher(test.joined(), {.device = DeviceChoice::cpu, .threads = 2});
        SearchRequest request = test.request;
        request.top = 0;
        request.evalue = 10;
        request.excluded_ids = IdList{{"s1", "s2", "s3", "s4"}};
        const auto exact = hits_of(Search(searcher, read_sequences(test.queries), request).results());

        request.seeds = SeedLevel::fastest;
        Search seeded(searcher, read_sequences(test.queries), request);
        const std::vector<QueryResult> results = seeded.results();
        const auto found = hits_of(results);
        RecallSample sample(1000);
        sample.add(results);
        Search twin = seeded.exact_twin(sample.queries());
        const Recall recall = sample.compare_with(twin);

        EXPECT_EQ(recall.queries, test.queries.size());
        EXPECT_EQ(recall.exact_hits, exact.size());
        EXPECT_EQ(recall.found_hits,
                  std::ranges::count_if(exact, [&](auto hit) { return found.contains(hit); }));
        EXPECT_GT(recall.found_hits, 0);
        EXPECT_LT(recall.found_hits, recall.exact_hits);
    }
}

TEST(ScanEstimate, CoversTheQueriesThatAreNotYetRead) {
    Searcher searcher(pack(read_sequences({{"s", "MKVLWQEEF"}})),
                      {.device = DeviceChoice::cpu, .threads = 1});
    const auto estimate = [&](std::uint64_t queries, bool has_size) {
        SequenceInput input{Alphabet::protein, [left = queries](Sequence& query) mutable {
                                query = {"q", std::vector<Letter>(100'000)};
                                return left-- > 0;
                            }};
        if (has_size)
            input.share_read = [queries](std::uint64_t read) { return static_cast<double>(read) / queries; };
        return Search(searcher, input).estimate_scan();
    };
    const ScanEstimate one = estimate(1, false), file = estimate(10'000, true),
                       pipe = estimate(10'000, false);
    EXPECT_TRUE(one.is_for_all_queries && file.is_for_all_queries);
    EXPECT_NEAR(file.seconds / one.seconds, 10'000, 1);
    EXPECT_FALSE(pipe.is_for_all_queries);
}

}  // namespace
}  // namespace strandline::testing
