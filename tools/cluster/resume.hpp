// --resume: a search that goes on from the last batch that an earlier run finished.
#pragma once
#include "commands/search.hpp"

namespace strandline {

// As run_search, but if settings.resume is set, results pass through a journal beside the output. Those that
// it already holds are reported first, and steps.search gets the remaining queries and their first number.
void run_resumable_search(const SearchSettings& settings, Session& session, SearchSteps steps = {});

}  // namespace strandline
