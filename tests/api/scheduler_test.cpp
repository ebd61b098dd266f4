// Searches that share scans give the results that they give alone, whatever befalls the others.
#include "api/scheduler.hpp"

#include <future>

#include "common/library_case.hpp"

namespace strandline::testing {
namespace {

// A scheduled search, and what it has heard.
struct Client {
    Client(Searcher& searcher, SequenceInput queries, const SearchRequest& request)
        : search(std::make_shared<Search>(searcher, std::move(queries), request)) {}

    Scheduler::Handle submit_to(Scheduler& scheduler, const std::string& kind = "") {
        return scheduler.submit({search, kind,
                                 [this](double) {
                                     if (on_start) std::exchange(on_start, nullptr)();
                                 },
                                 [this](std::vector<QueryResult>&& more) {
                                     if (on_write) on_write();
                                     std::ranges::move(more, std::back_inserter(results));
                                 },
                                 [this](const ScanOutcome& heard) { ended.set_value(heard); }});
    }

    [[nodiscard]] std::string report() const {
        std::string bytes;
        Report out(*search, parse_output_format("5"), [&](std::string_view more) { bytes += more; });
        out.write(results);
        out.finish();
        return bytes;
    }

    std::shared_ptr<Search> search;
    std::function<void()> on_start, on_write;
    std::vector<QueryResult> results;
    std::promise<ScanOutcome> ended;
    std::shared_future<ScanOutcome> outcome = ended.get_future();
};

class Scheduling : public ::testing::Test {
protected:
    Client& client(Searcher& of, const NamedSequences& queries, const SearchRequest& request = {}) {
        return clients.emplace_back(of, read_sequences(queries), request);
    }

    // Keeps the class of small searches busy until the promise is kept, so that others wait together.
    std::promise<void> hold_up() {
        std::promise<void> may_end;
        Client& holder = client(searcher, {test.queries[0]});
        const auto has_begun = std::make_shared<std::promise<void>>();
        holder.on_start = [has_begun, end = may_end.get_future().share()] {
            has_begun->set_value();
            end.wait();
        };
        std::ignore = holder.submit_to(*scheduler);
        has_begun->get_future().wait();
        return may_end;
    }

    const LibraryCase test{SearchMode::blastp, 1, 300};
    Searcher searcher{test.joined(), {.device = DeviceChoice::cpu, .threads = 2}};
    std::deque<Searcher> other_searchers;
    std::deque<Client> clients;
    std::optional<Scheduler> scheduler{std::in_place};
};

TEST_F(Scheduling, SearchesThatShareAScanGiveTheReportsThatTheyGiveAlone) {
    for (unsigned seed = 0; const SearchMode mode : kSearchModes) {
        SCOPED_TRACE(++seed);
        LibraryCase other(mode, seed, 300);
        if (seed % 2 == 0) other.request.seeds = SeedLevel::fast;
        if (mode == SearchMode::blastp) other.request.rounds.most = 3;
        Searcher& its_searcher = other_searchers.emplace_back(other.joined(), Hardware{DeviceChoice::cpu});
        std::mt19937 random(seed);
        const NamedSequences all = other.queries;
        std::vector<std::pair<Client*, std::string>> expected;
        for (int i = 0; i < 3; ++i) {
            other.queries.clear();
            std::sample(all.begin(), all.end(), std::back_inserter(other.queries), i + 1, random);
            Client& one = clients.emplace_back(
                its_searcher, read_sequences(other.queries, {other.query_type}), other.request);
            expected.emplace_back(&one, other.report(its_searcher, other.request));
        }
        std::promise<void> may_end = hold_up();
        for (const auto& [one, report] : expected) std::ignore = one->submit_to(*scheduler);
        may_end.set_value();
        for (const auto& [one, report] : expected) {
            EXPECT_EQ(one->outcome.get().failure, nullptr);
            EXPECT_EQ(one->outcome.get().shared_with, 2);
            EXPECT_TRUE(one->report() == report);
        }
    }
}

TEST_F(Scheduling, OtherKindsAndTypesOfQueriesDoNotShare) {
    Client& plain = client(searcher, test.queries);
    Client& cut = client(searcher, test.queries, {.top = 1});
    Client& translated = client(searcher, LibraryCase(SearchMode::blastx, 1, 100).queries);
    std::promise<void> may_end = hold_up();
    std::ignore = plain.submit_to(*scheduler);
    std::ignore = cut.submit_to(*scheduler, "top 1");
    std::ignore = translated.submit_to(*scheduler);
    may_end.set_value();
    for (const Client* one : {&plain, &cut, &translated}) EXPECT_EQ(one->outcome.get().shared_with, 0);
    EXPECT_GT(plain.results.at(0).hits.size(), 1);
    EXPECT_EQ(cut.results.at(0).hits.size(), 1);
}

TEST_F(Scheduling, AFailedSinkAndAWithdrawnSearchHarmNoOther) {
    Client &full = client(searcher, test.queries), &withdrawn = client(searcher, test.queries),
           &good = client(searcher, test.queries);
    std::promise<void> may_end = hold_up();
    std::ignore = full.submit_to(*scheduler);
    full.on_write = [&, handle = withdrawn.submit_to(*scheduler)] {
        scheduler->withdraw(handle);
        throw Error(Fault::memory, "full");
    };
    std::ignore = good.submit_to(*scheduler);
    may_end.set_value();
    EXPECT_EQ(good.outcome.get().shared_with, 2);
    EXPECT_TRUE(good.report() == test.report(searcher, {}));
    EXPECT_THROW(std::rethrow_exception(full.outcome.get().failure), Error);
    scheduler.reset();
    EXPECT_TRUE(withdrawn.results.empty());
    EXPECT_EQ(withdrawn.outcome.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
}

TEST_F(Scheduling, AQueryThatFailsTheScanFailsOnlyItsOwnSearch) {
    std::mt19937 random(1);
    const std::string genome = decode(random_letters(random, Alphabet::dna, 6'000'000), Alphabet::dna);
    Searcher& of_genome =
        other_searchers.emplace_back(pack(read_sequences({{"genome", genome}})), Hardware{DeviceChoice::cpu});
    const SearchRequest sites{.max_mismatches = 3};
    Client& good = client(of_genome, {{"guide", genome.substr(5000, 25)}}, sites);
    Client& everywhere = client(of_genome, {{"short", "ACG"}}, sites);
    std::promise<void> may_end = hold_up();
    std::ignore = good.submit_to(*scheduler);
    std::ignore = everywhere.submit_to(*scheduler);
    may_end.set_value();
    EXPECT_THROW(std::rethrow_exception(everywhere.outcome.get().failure), Error);
    EXPECT_EQ(good.outcome.get().failure, nullptr);
    EXPECT_EQ(good.results.at(0).hits.at(0).hsps.at(0).subject.begin, 5000);
}

TEST_F(Scheduling, AScanThatOverrunsItsTimeStopsHoldingUpItsClass) {
    std::promise<void> may_end = hold_up();
    Client& small = client(searcher, test.queries);
    std::ignore = small.submit_to(*scheduler);
    EXPECT_EQ(small.outcome.wait_for(std::chrono::seconds(60)), std::future_status::ready);
    may_end.set_value();
}

}  // namespace
}  // namespace strandline::testing
