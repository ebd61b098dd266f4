// One search from its settings to its committed report, in steps that other commands can replace.
#pragma once
#include <functional>

#include "commands/searcher.hpp"
#include "commands/sources.hpp"
#include "program/program.hpp"

namespace strandline {

// Searches every query of streams.next_query and hands the results to streams.write, in order.
using SearchStep = std::function<SearchTotals(Searcher&, const SearchOptions&, const SearchStreams&)>;

SearchTotals run_engine(Searcher& searcher, const SearchOptions& options, const SearchStreams& streams);

// The same streams, but each result is changed before it is written.
[[nodiscard]] SearchStreams edited(SearchStreams streams, std::function<void(QueryResult&)> edit);

// Opens what settings.queries names.
[[nodiscard]] SequenceInput open_named_queries(const SearchSettings& settings, Console& console);

struct SearchSteps {
    OpenSubjects open_subjects = open_named_subjects;
    std::function<SequenceInput(const SearchSettings&, Console&)> open_queries = open_named_queries;
    SearchStep search = run_engine;
};

// The outputs are committed when this returns.
void run_search(const SearchSettings& settings, Session& session, const SearchSteps& steps = {});

}  // namespace strandline
