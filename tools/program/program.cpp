#include "program/program.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <system_error>

#include "program/arguments.hpp"
#include "program/help.hpp"
#include "support/output_file.hpp"

// Defined only where a sanitizer is linked in.
extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();

namespace strandline {
namespace {

constexpr int kInternalError = 70;  // EX_SOFTWARE.

int exit_status(Fault fault, Dialect dialect) {
    if (dialect != Dialect::blast) return static_cast<int>(fault);
    switch (fault) {
        case Fault::database:
            return 2;
        case Fault::gpu:
            return 3;
        case Fault::memory:
            return 4;
        default:
            return 1;
    }
}

// Dying of the signal itself tells a shell that runs a loop to stop too.
void end_by_signal(int number) {
    remove_temporary_outputs();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

// A file opened later would otherwise take a closed stream's number, and with it that stream's messages or
// results. The stand-in is opened the wrong way round, so that using it still fails.
void occupy_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

// The program of BLAST or HMMER that a link's name stands for, if any.
const Command* linked_command(const Commands& commands, const std::string& program) {
    const std::string name = program.substr(program.find_last_of('/') + 1);
    for (const Command& command : commands)
        if (command.dialect != Dialect::native && command.name == name) return &command;
    return nullptr;
}

// Sets `dialect` as soon as it is known, for the sake of errors.
void dispatch(Session& session, const Commands& commands, Dialect& dialect) {
    const std::vector<std::string>& words = session.words;
    const Command* command = words.empty() ? nullptr : linked_command(commands, words[0]);
    const std::ptrdiff_t first_argument = command != nullptr ? 1 : 2;
    if (command == nullptr) {
        if (words.size() < 2) {
            std::fputs(overview(commands).c_str(), stderr);
            throw Error(Fault::usage, "no command given");
        }
        if (words[1] == "--help" || words[1] == "-h") return write_text(overview(commands));
        if (words[1] == "--version") return write_text("strandline " STRANDLINE_VERSION "\n");
        command = &find_command(commands, words[1]);
    }
    dialect = command->dialect;
    if (dialect != Dialect::native) session.console.set_name(command->name);
    const Arguments arguments(*command, {words.begin() + first_argument, words.end()});
    if (arguments.asks_for_help()) return write_text(help(*command));
    if (dialect == Dialect::blast) session.console.set_verbosity(Verbosity::advice);
    if (arguments.has("quiet")) session.console.set_verbosity(Verbosity::warnings);
    command->run(arguments, session);
}

}  // namespace

int run_program(Session& session, const Commands& commands) {
    occupy_closed_streams();
    Dialect dialect = Dialect::native;
    const auto fail = [&](Fault fault, const std::string& message) {
        session.console.error(message);
        return exit_status(fault, dialect);
    };
    try {
        dispatch(session, commands, dialect);
        return 0;
    } catch (const Error& error) {
        return fail(error.fault(), error.what());
    } catch (const std::bad_alloc&) {
        return fail(Fault::memory, "out of memory; a lower --memory or fewer threads need less");
    } catch (const std::exception& error) {
        const auto* const system = dynamic_cast<const std::system_error*>(&error);
        if (system != nullptr && system->code() == std::errc::resource_unavailable_try_again)
            return fail(Fault::memory,
                        "cannot start a thread: out of memory, or over the limit on processes");
        session.console.error(std::string("internal fault, please report it: ") + error.what());
        return kInternalError;
    }
}

void handle_signals() {
    std::signal(SIGXFSZ, SIG_IGN);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU}) {
        // What the parent ignores stays ignored, as nohup needs.
        struct sigaction inherited {};
        if (sigaction(number, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
            std::signal(number, end_by_signal);
    }
}

int leave(int status) {
    if (&__sanitizer_print_stack_trace == nullptr) std::_Exit(status);
    return status;
}

void write_text(const std::string& text, const std::string& path) {
    OutputFile out(path);
    out.write(text);
    out.commit();
}

}  // namespace strandline
