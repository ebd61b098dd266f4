// strandline align: a search of one file in another, with defaults for reading the alignments.
#include "commands/commands.hpp"
#include "job/typed_sequence.hpp"
#include "options/search_options.hpp"

namespace strandline {

void align_command(const Arguments& arguments, Session& session) {
    SearchJob job = align_settings(arguments);
    job.queries = arguments.operands()[0];
    job.databases = {arguments.operands()[1]};
    run_job(job, session, align_steps());
}

}  // namespace strandline
