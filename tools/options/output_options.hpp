// The options that say where a search's results go, and in which formats.
#pragma once
#include "job/search_job.hpp"

namespace strandline {

// Sets the job's outputs, the default of --top that they need, and its doubts about their names.
void read_output_options(const Arguments& arguments, SearchJob& job);

}  // namespace strandline
