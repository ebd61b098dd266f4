// The strandline-mpi program. Rank 0 is an ordinary strandline whose `search` and `classify` call on
// the other ranks.
#include "commands/commands.hpp"
#include "mpi/ranks.hpp"
#include "options/search_options.hpp"

namespace strandline {
namespace {

Commands commands_with(const std::function<void(const Arguments&, Session&)>& run_search) {
    Commands commands = all_commands();
    for (Command& command : commands) {
        if (command.name != kSearch && command.name != kClassify) continue;
        command.groups.push_back({"Ranks",
                                  {{"divide", "auto|database|queries",
                                    "What the ranks share out. Default: the queries if the database is small "
                                    "and they are enough."}}});
        command.run = run_search;
    }
    return commands;
}

int lead(Session& session, World& world) {
    bool has_started = false;
    const int status = run_program(session, commands_with([&](const Arguments& arguments, Session&) {
                                       has_started = true;
                                       world.send_to_others(Topic::start, kSearch);
                                       lead_search(arguments, session, world);
                                   }));
    // By now the error is printed and the unfinished output is gone.
    if (has_started && status != 0) world.abort(status);
    world.send_to_others(has_started ? Topic::end : Topic::start, "");
    return status;
}

int follow(Session& session, World& world) {
    // Help, a wrong command line and the other commands are for rank 0 alone.
    if (world.receive(0, Topic::start) != kSearch) return 0;
    const int status = run_program(session, commands_with([&](const Arguments& arguments, Session&) {
                                       follow_search(arguments, session, world);
                                   }));
    if (status != 0) world.abort(status);
    (void)world.receive(0, Topic::end);
    return 0;
}

int run_rank(Session& session) {
    World world;
    handle_signals();
    return world.rank() == 0 ? lead(session, world) : follow(session, world);
}

}  // namespace
}  // namespace strandline

int main(int argc, char** argv) {
    strandline::Session session({argv, argv + argc});
    return strandline::leave(strandline::run_rank(session));
}
