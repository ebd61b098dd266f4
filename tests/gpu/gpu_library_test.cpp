// The library on a GPU: several databases, chosen subjects, and letters that stay between searches.
#include <future>

#include "common/library_case.hpp"
#include "common/planted_families.hpp"
#include "gpu/needs_gpu.hpp"

namespace strandline::testing {
namespace {

class GpuLibrary : public NeedsGpu {
protected:
    // Unrelated subjects that fill several pages.
    static void add_bulk(LibraryCase& test, std::mt19937& random) {
        for (int i = 0; i < 600; ++i) {
            const auto letters = random_letters(random, test.subject_type, between(random, 1, 4000));
            test.subjects.push_back({"bulk" + std::to_string(i), decode(letters, test.subject_type)});
        }
        std::ranges::shuffle(test.subjects, random);
    }
};

TEST_F(GpuLibrary, ChosenSubjectsOfSeveralDatabasesGiveTheReportOfTheCpu) {
    for (unsigned seed = 0; const SearchMode mode : kSearchModes) {
        SCOPED_TRACE(++seed);
        std::mt19937 random(seed);
        LibraryCase test(mode, seed, 20'000);
        add_bulk(test, random);
        Searcher cpu(test.joined(), {.device = DeviceChoice::cpu});
        for (const GpuOptions& options : {GpuOptions{.devices = {0}}, GpuOptions{.devices = {0, 0},
                                                                      .memory = kLeastMemory,
                                                                      .window_length = 1024,
                                                                      .chunk_letters = 50'000}}) {
            Searcher gpu(test.joined(), {.device = DeviceChoice::gpu, .gpu = options});
            // The first searches find few letters resident, and the last ones all.
            for (const int percent : {10, 0, 70, 100, 10}) {
                SearchRequest request = test.request;
                std::ignore = test.choose(random, percent, request);
                EXPECT_TRUE(test.report(gpu, request) == test.report(cpu, request)) << percent;
            }
        }
    }
}

TEST_F(GpuLibrary, TheHitsNearTheBestAreThoseOfTheCpu) {
    for (unsigned seed = 20; const SearchMode mode : kSearchModes) {
        SCOPED_TRACE(++seed);
        LibraryCase test(mode, seed, 1000);
        Searcher cpu(test.joined(), {.device = DeviceChoice::cpu});
        Searcher gpu(test.joined(), {.device = DeviceChoice::gpu});
        test.request.within = 15;
        EXPECT_TRUE(test.report(gpu, test.request) == test.report(cpu, test.request));
        if (mode != SearchMode::blastn) test.request.seeds = SeedLevel::faster;
        EXPECT_TRUE(test.report(gpu, test.request) == test.report(cpu, test.request));
    }
}

TEST_F(GpuLibrary, BlastsFormatGivesTheReportOfOurs) {
    for (unsigned seed = 10; const SearchMode mode : kSearchModes) {
        SCOPED_TRACE(++seed);
        std::mt19937 random(seed);
        LibraryCase test(mode, seed, 20'000);
        add_bulk(test, random);
        const ScratchFolder folder;
        Searcher cpu(test.packed(test.subjects), {.device = DeviceChoice::cpu});
        Searcher gpu(test.in_blast_format(folder),
                     {.device = DeviceChoice::gpu, .gpu = {.devices = {0}, .chunk_letters = 150'000}});
        for (const int percent : {30, 100}) {
            SearchRequest request = test.request;
            std::ignore = test.choose(random, percent, request);
            EXPECT_TRUE(test.report(gpu, request) == test.report(cpu, request)) << percent;
            if (mode != SearchMode::blastn) request.seeds = SeedLevel::fast;
            EXPECT_TRUE(test.report(gpu, request) == test.report(cpu, request)) << percent;
        }
    }
}

TEST_F(GpuLibrary, ThreeRoundsGiveTheReportOfTheCpu) {
    for (unsigned seed = 0; const Alphabet alphabet : {Alphabet::protein, Alphabet::dna}) {
        const PlantedFamilies planted(++seed, 6, 1000);
        Searcher cpu(planted.database(alphabet), {.device = DeviceChoice::cpu});
        Searcher gpu(planted.database(alphabet),
                     {.device = DeviceChoice::gpu, .gpu = {.devices = {0}, .aligns_few = true}});
        for (const SearchRequest& request :
             {SearchRequest{.rounds = {3}},
              SearchRequest{.top = 22, .evalue = 10, .seeds = SeedLevel::fast, .rounds = {3}}}) {
            const std::string expected = planted.report(cpu, request, "5");
            EXPECT_NE(expected.find("_far_"), std::string::npos);
            EXPECT_TRUE(planted.report(gpu, request, "5") == expected);
        }
    }
}

// With turns of no length, each scan gives way after every chunk, and finds its buffers overwritten.
TEST_F(GpuLibrary, SearchesThatTakeTurnsGiveTheReportsOfTheCpu) {
    for (unsigned seed = 30;
         const SearchMode mode : {SearchMode::blastp, SearchMode::tblastn, SearchMode::blastn}) {
        SCOPED_TRACE(++seed);
        std::mt19937 random(seed);
        LibraryCase test(mode, seed, 3000);
        add_bulk(test, random);
        std::vector<SearchRequest> requests = {
            {}, {.top = 2}, {.max_mismatches = 2}, {.seeds = SeedLevel::fast}, {.seeds = SeedLevel::fastest}};
        std::ignore = test.choose(random, 50, requests[1]);
        if (mode != SearchMode::blastn) requests.push_back({.rounds = {2}});
        Searcher cpu(test.joined(), {.device = DeviceChoice::cpu});
        Searcher gpu(test.joined(), {.device = DeviceChoice::gpu,
                                     .gpu = {.devices = {0, 0},
                                             .memory = 4 * kLeastMemory,
                                             .seconds_of_turn = 0,
                                             .chunk_letters = 30'000,
                                             .aligns_few = true}});
        std::vector<std::future<std::string>> running;
        running.reserve(requests.size());
        for (const SearchRequest& request : requests)
            running.push_back(std::async(std::launch::async, [&] { return test.report(gpu, request); }));
        for (std::size_t i = 0; i < requests.size(); ++i)
            EXPECT_TRUE(running[i].get() == test.report(cpu, requests[i])) << i;
    }
}

TEST_F(GpuLibrary, TheDatabaseStaysBetweenSearchesOfAnyKind) {
    std::mt19937 random(1);
    LibraryCase test(SearchMode::blastn, 1, 20'000);
    add_bulk(test, random);
    const NamedSequences proteins = LibraryCase(SearchMode::tblastn, 1, 100).queries;
    Searcher searcher(test.joined(),
                      {.device = DeviceChoice::gpu, .gpu = {.devices = {0}, .chunk_letters = 200'000}});
    const auto bytes_copied = [&](const NamedSequences& queries, const SearchRequest& request,
                                  const SearchShare& share = {}) {
        Search search(searcher, read_sequences(queries), request);
        EXPECT_GT(search.run([](const auto&) {}, {}, share).aligned_pairs, 0);
        return search.device().costs.copied_bytes;
    };
    EXPECT_GE(bytes_copied(test.queries, {}), searcher.database().totals().letters / 4);
    SearchRequest some;
    std::ignore = test.choose(random, 40, some);
    EXPECT_EQ(bytes_copied(proteins, {}), 0);
    EXPECT_EQ(bytes_copied(test.queries, some), 0);
    EXPECT_EQ(bytes_copied(test.queries, {.translate_both = true}, {Range{100, 500}}), 0);
    EXPECT_EQ(bytes_copied(test.queries, {.word_size = 11}), 0);

    std::stop_source stop;
    Search cancelled(searcher, read_sequences(test.queries), {},
                     {.searching = [&](const SearchProgress& progress) {
                         if (progress.cells_done > 0) stop.request_stop();
                     }});
    EXPECT_THROW(std::ignore = cancelled.results(stop.get_token()), Cancelled);
    EXPECT_EQ(bytes_copied(test.queries, {}), 0);
}

}  // namespace
}  // namespace strandline::testing
