// Takes a job from its names to its committed report, in steps that commands can replace.
#pragma once
#include <functional>
#include <memory>

#include "api/strandline.hpp"
#include "job/search_job.hpp"
#include "program/program.hpp"

namespace strandline {

[[nodiscard]] std::shared_ptr<const Database> open_named_subjects(const SearchJob& job,
                                                                  const Observer& observer);
[[nodiscard]] SequenceInput open_named_queries(const SearchJob& job, const Observer& observer);

struct JobSteps {
    std::function<std::shared_ptr<const Database>(const SearchJob&, const Observer&)> open_subjects =
        open_named_subjects;
    std::function<IdList(const std::string&)> read_ids = [](const std::string& path) {
        return read_id_list(path);
    };
    std::function<SequenceInput(const SearchJob&, const Observer&)> open_queries = open_named_queries;
    // Searches every query that is left, and writes the results in order.
    std::function<SearchTotals(Search&, const ResultSink&)> search =
        [](Search& prepared, const ResultSink& write) { return prepared.run(write); };
};

// Throws Fault::usage if an output would replace an input or another output.
void check_names(const SearchJob& job);
// The seeds of DNA against DNA run on the CPU. A GPU is then left to a large exact search of --check-recall,
// and demanding one throws Fault::usage.
[[nodiscard]] Hardware hardware_for(const SearchJob& job, std::optional<Alphabet> queries, Alphabet subjects);
// Tells the search's observer of all that is legal, but probably not what was meant.
void warn_of_doubts(const SearchJob& job, Search& search);
// The part of that which does not look at the queries, and so may come while the search runs.
void warn_of_doubtful_options(const SearchJob& job, const Search& search);
void advise_of_slow_scan(const SearchJob& job, Search& search, const MessageSink& advise);

// Opens the inputs. The searcher lasts as long as the session.
[[nodiscard]] Search prepare_search(const SearchJob& job, Session& session, const JobSteps& steps = {});

// The outputs are committed when this returns.
void run_job(const SearchJob& job, Session& session, const JobSteps& steps = {});

}  // namespace strandline
