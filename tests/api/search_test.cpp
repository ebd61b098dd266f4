// Requests, inputs, observers and cancelling.
#include <cmath>
#include <filesystem>
#include <future>

#include <sstream>

#include "common/errors.hpp"
#include "common/library_case.hpp"
#include "common/scratch_folder.hpp"

namespace strandline::testing {
namespace {

class Library : public ::testing::Test {
protected:
    [[nodiscard]] std::vector<std::string> rows(SequenceInput queries, const SearchRequest& request = {}) {
        return rows_of(Search(searcher, std::move(queries), request).results());
    }

    const LibraryCase test{SearchMode::blastp, 1, 1500};
    Searcher searcher{test.joined(), {.device = DeviceChoice::cpu, .threads = 2}};
};

TEST(Request, HasTheProductsDefaults) {
    const SearchOptions protein = resolve({}, Alphabet::protein, Alphabet::protein);
    EXPECT_EQ(protein.scoring.matrix_name, "BLOSUM62");
    EXPECT_EQ(protein.composition, CompositionMode::demote);
    EXPECT_EQ(protein.evalue, 0.001);
    EXPECT_EQ(protein.top, 500);
    EXPECT_FALSE(protein.masks.seg || protein.masks.dust);

    const SearchOptions dna = resolve({}, Alphabet::dna, Alphabet::dna);
    EXPECT_EQ(dna.composition, CompositionMode::none);
    EXPECT_TRUE(dna.masks.dust);
    EXPECT_TRUE(resolve({}, Alphabet::dna, Alphabet::protein).masks.seg);
    EXPECT_GT(resolve({.min_score = 30}, Alphabet::dna, Alphabet::dna).evalue, 1e300);
}

TEST(Request, RefusesNonsense) {
    for (const SearchRequest& request : {SearchRequest{.evalue = -1},
                                         {.evalue = std::nan("")},
                                         {.min_score = -1},
                                         {.filters = {.identity = 101}},
                                         {.word_size = 11},
                                         {.translate_both = true},
                                         {.query_code = 7},
                                         {.database_letters = 0}})
        EXPECT_NE(error_of([&] { std::ignore = resolve(request, Alphabet::protein, Alphabet::protein); },
                           Fault::usage),
                  "");
}

TEST_F(Library, FilesStreamsAndMemoryAreReadAlike) {
    const auto expected = rows(read_sequences(test.queries));
    ASSERT_GT(expected.size(), 20);
    std::string fasta;
    for (const auto& [title, letters] : test.queries)
        fasta.append(">").append(title).append("\r\n").append(letters).append("\r\n");
    const ScratchFolder folder;
    folder.write("queries", fasta);
    EXPECT_EQ(rows(read_file(folder.path("queries"))), expected);
    std::istringstream stream(fasta);
    EXPECT_EQ(rows(read_stream(stream)), expected);
    EXPECT_TRUE(Search(searcher, read_sequences({})).results().empty());
}

// Asking for every file's size at each call made the progress of thousands of files take hours.
TEST(SeveralSources, CountByTheSizesThatTheyHadAtTheStart) {
    const ScratchFolder folder;
    folder.write("small", ">a\nMEEFFL\n");
    folder.write("large", ">b\nMEEFFLIPQMEEFFLIPQMEEFFLIP\n");
    folder.write("empty", "");
    const Source small = locate(folder.path("small")), large = locate(folder.path("large"));
    EXPECT_FALSE(read_sources({small, locate(folder.path("empty")), large}, nullptr).share_read);

    const SequenceInput input = read_sources({small, large}, nullptr);
    Sequence sequence;
    ASSERT_TRUE(input.next(sequence));
    std::filesystem::remove(small.path);
    EXPECT_EQ(input.share_read(1), 0.25);
    ASSERT_TRUE(input.next(sequence));
    EXPECT_EQ(input.share_read(2), 1);
}

TEST_F(Library, TextInMemoryCannotMakeAnotherRecord) {
    for (const NamedSequence& bad : {NamedSequence{"a\n>b", "MKV"}, {"a", "MKV\n>b\nMKV"}, {"a", "MKV\n;EF"}})
        EXPECT_MENTIONS(error_of(
                            [&] {
                                std::ignore = read_sequences({{"good", "MEF"}, bad});
                            },
                            Fault::input),
                        "sequence 2: ");
}

TEST_F(Library, AnObserverHearsMessagesAndProgressAndNothingIsPrinted) {
    std::string warnings;
    std::vector<SearchProgress> progress;
    ReadingProgress read;
    double written = 0;
    const Observer observer{.warn = [&](const std::string& line) { warnings += line + '\n'; },
                            .reading = [&](const ReadingProgress& now) { read = now; },
                            .writing = [&](double share) { written = share; },
                            .searching = [&](const SearchProgress& now) { progress.push_back(now); }};
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    Searcher repeats(
        pack(read_sequences({test.subjects[0], test.subjects[0], test.subjects[1]}, {Alphabet::protein}), {},
             observer),
        {.device = DeviceChoice::cpu, .threads = 1});
    const SearchTotals totals =
        Search(repeats, read_sequences(test.queries), {.ids = IdList{{"s0", "absent"}}}, observer)
            .run([](const auto&) {});
    EXPECT_EQ(::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr(), "");

    EXPECT_EQ(warnings,
              "some IDs name more than one sequence, such as 's0'\n"
              "the list of IDs: found no sequence for 1 of 2 IDs (the first is 'absent')\n");
    EXPECT_GT(read.letters, 0);
    EXPECT_EQ(written, 1);
    ASSERT_GE(progress.size(), 2);
    EXPECT_EQ(progress.front().cells_done, 0);
    EXPECT_EQ(progress.front().cells_known, totals.cells);
    EXPECT_TRUE(progress.front().is_total);
    EXPECT_EQ(progress.back().cells_done, totals.cells);
}

TEST_F(Library, AStopEndsOnlyItsOwnSearch) {
    const auto expected = rows(read_sequences(test.queries));
    std::stop_source late;
    std::ignore = Search(searcher, read_sequences(test.queries)).results(late.get_token());
    late.request_stop();
    EXPECT_EQ(rows(read_sequences(test.queries)), expected);
    EXPECT_THROW(std::ignore = Search(searcher, read_sequences(test.queries)).results(late.get_token()),
                 Cancelled);
    EXPECT_EQ(rows(read_sequences(test.queries)), expected);
}

TEST_F(Library, ACancelledSearchDoesNotGoOnWithQueriesMissing) {
    std::stop_source stop;
    Search search(searcher, read_sequences(test.queries), {},
                  {.searching = [&](const SearchProgress&) { stop.request_stop(); }});
    EXPECT_THROW(std::ignore = search.results(stop.get_token()), Cancelled);
    EXPECT_THROW(std::ignore = search.results(), std::logic_error);
}

TEST_F(Library, AHitLeadsToItsSubjectsLetters) {
    const auto results =
        Search(searcher, read_sequences(test.queries), {.excluded_ids = IdList{{"s0"}}}).results();
    ASSERT_GT(results.at(0).hits.size(), 5);
    for (const Hit& hit : results[0].hits)
        EXPECT_EQ(decode(whole_subject(searcher.database(), hit.subject).letters, Alphabet::protein),
                  test.subjects.at(std::stoul(hit.title.substr(1))).letters);
}

TEST_F(Library, ASinkMayRunAnotherSearch) {
    const auto expected = rows(read_sequences(test.queries));
    std::vector<std::string> inner;
    Search(searcher, read_sequences({test.queries[0]})).run([&](const auto&) {
        inner = rows(read_sequences(test.queries));
    });
    EXPECT_EQ(inner, expected);
}

TEST_F(Library, ThreadsShareASearcher) {
    std::vector<std::future<std::vector<std::string>>> running;
    for (std::uint64_t top = 1; top <= 4; ++top)
        running.push_back(std::async(
            std::launch::async, [this, top] { return rows(read_sequences(test.queries), {.top = top}); }));
    for (std::uint64_t top = 1; top <= 4; ++top)
        EXPECT_EQ(running[top - 1].get(), rows(read_sequences(test.queries), {.top = top}));
}

TEST_F(Library, AResultCarriesItsQuerysStatistics) {
    const auto lambda_of = [&](const ScoringChoice& scoring) {
        return Search(searcher, read_sequences(test.queries), {.scoring = scoring})
            .results()
            .at(0)
            .parameters.lambda;
    };
    EXPECT_EQ(lambda_of({}), 0.267);
    EXPECT_EQ(lambda_of({.matrix = "PAM30"}), 0.294);
}

}  // namespace
}  // namespace strandline::testing
