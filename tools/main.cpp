// The strandline program.
#include "commands/commands.hpp"
#include "program/program.hpp"

int main(int argc, char** argv) {
    strandline::Session session({argv, argv + argc});
    strandline::handle_signals();
    return strandline::leave(strandline::run_program(session, strandline::all_commands()));
}
