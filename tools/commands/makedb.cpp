// strandline makedb.
#include <unistd.h>

#include "commands/commands.hpp"
#include "job/progress.hpp"
#include "options/makedb_options.hpp"

namespace strandline {

void makedb_command(const Arguments& arguments, Session& session) {
    const std::string output = arguments.required("output");
    if ((output == "-" || output == "/dev/stdout") && isatty(STDOUT_FILENO) != 0)
        throw Error(Fault::usage,
                    "a database is not written to a terminal; give a file with -o, or use a pipe");
    pack_as_told(arguments, observer_for(session.console));
}

}  // namespace strandline
