// The tasks that search, and that make reports and tables of the results.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "python/native/databases.hpp"

namespace strandline::python {

// A search that is under way or over. Reports need it beside the results.
struct Run {
    Run(std::shared_ptr<Searcher> owner, SequenceInput queries, const SearchRequest& request,
        Observer observer)
        : searcher(std::move(owner)), search(*searcher, std::move(queries), request, std::move(observer)) {}

    std::shared_ptr<Searcher> searcher;
    Search search;
};

// What Python gives in place of files.
struct GivenInputs {
    bool has_queries = false;  // They are the task's input.
    std::optional<std::vector<std::string>> ids, excluded_ids;
};

// Delivers the Run, then each Page, and last the bytes of --stats.
void run_search(Mailbox& mailbox, const OpenDatabase& opened, const Call& call, const GivenInputs& given);

// These two take the pages as their input, and follow the options for output in `call`.
// This one delivers the bytes of the output that is named "-".
void write_pages(Mailbox& mailbox, const Search& search, const Call& call);
// This one delivers a Table without rows, and then one for each page.
void tabulate_pages(Mailbox& mailbox, const Search& search, const Call& call);

}  // namespace strandline::python
