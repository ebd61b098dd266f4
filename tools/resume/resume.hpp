// --resume: a search that goes on from the last batch that an earlier run finished.
#pragma once
#include "job/run.hpp"

namespace strandline {

// As run_job, but if job.resume is set, results pass through a journal beside the output. Those that
// it already holds are reported first, and steps.search gets the remaining queries.
void run_resumable_job(const SearchJob& job, Session& session, JobSteps steps = {});

}  // namespace strandline
