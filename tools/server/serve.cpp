#include "server/serve.hpp"

#include <fmt/format.h>
#include <semaphore.h>

#include <algorithm>
#include <csignal>
#include <iterator>

#include "job/progress.hpp"
#include "options/option_groups.hpp"
#include "options/search_options.hpp"
#include "program/program.hpp"
#include "program/text.hpp"
#include "server/address.hpp"
#include "server/colabfold/routes.hpp"
#include "server/guard.hpp"
#include "server/http_server.hpp"
#include "server/routes.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace server {
namespace {

constexpr int kDefaultPort = 8080;

// While it lasts, the first SIGTERM or SIGINT only ends wait(). A second ends the process.
class StopSignal {
public:
    StopSignal() {
        sem_init(&arrived_, 0, 0);
        struct sigaction action {};
        action.sa_handler = [](int) { sem_post(&arrived_); };
        action.sa_flags = SA_RESTART | SA_RESETHAND;
        for (const int number : {SIGTERM, SIGINT}) sigaction(number, &action, nullptr);
        std::signal(SIGPIPE, SIG_IGN);  // Whoever read the messages may go.
    }

    void wait() const {
        while (sem_wait(&arrived_) != 0) continue;
    }

private:
    static inline sem_t arrived_;
};

Limits limits_of(const Arguments& arguments) {
    constexpr double kLeastSeconds = 0.001, kMostSeconds = 1e9;
    Limits limits;
    limits.request_bytes = arguments.size("max-request").value_or(limits.request_bytes);
    limits.queries = arguments.count("max-queries", 1).value_or(limits.queries);
    limits.work_seconds =
        arguments.number("max-work", kLeastSeconds, kMostSeconds).value_or(limits.work_seconds);
    limits.jobs = arguments.count("max-jobs", 1).value_or(limits.jobs);
    limits.result_bytes = arguments.size("max-result").value_or(limits.result_bytes);
    limits.stored_bytes = arguments.size("max-stored").value_or(limits.stored_bytes);
    limits.keep_seconds = arguments.number("keep", 1, kMostSeconds).value_or(limits.keep_seconds);
    limits.client_seconds = arguments.number("timeout", 1, kMostSeconds).value_or(limits.client_seconds);
    return limits;
}

Guard guard_of(const Arguments& arguments, const std::string& address) {
    Guard guard{.token = std::nullopt, .is_on_loopback = names_loopback(address)};
    if (const std::optional<std::string> path = arguments.text("token-file")) guard.token = read_token(*path);
    if (!guard.token && !guard.is_on_loopback)
        throw Error(Fault::usage,
                    fmt::format("--host {} is not loopback, so it needs --token-file", address));
    for (const std::string& name : arguments.all("allow-host")) {
        if (name.find('/') != std::string::npos || std::ranges::count(name, ':') == 1)
            throw Error(
                Fault::usage,
                fmt::format("--allow-host must be a name without a scheme or a port, not '{}'", name));
        guard.allowed_hosts.push_back(lower_case(name));
    }
    return guard;
}

void serve(const Arguments& arguments, Session& session) {
    Console& console = session.console;
    const Limits limits = limits_of(arguments);
    Hardware hardware = hardware_of(arguments);
    hardware.searches_at_once = Scheduler::kMostScans;
    std::vector<std::string> names = arguments.all_required("db");
    std::ranges::copy(arguments.operands(), std::back_inserter(names));
    const std::string address = arguments.text("host").value_or("127.0.0.1");
    const Guard guard = guard_of(arguments, address);
    // A port that is taken must not cost the minutes of loading. Early clients wait in its backlog.
    ListeningSocket listener = listen_on(address, arguments.integer("port", 0, 65535).value_or(kDefaultPort));

    ServedDatabases databases(names, hardware, observer_for(console));
    console.clear_progress().unlock();
    for (const ServedDatabase& database : databases.all())
        console.note(fmt::format("{}: {}, on {}", database.name,
                                 counted(database.searcher.database().totals().count, "sequence"),
                                 database.device));

    Budget transit(limits.transit_bytes(), "requests and answers");
    Jobs jobs(limits, transit);
    const Service service{limits, databases, jobs, transit};
    std::vector<Route> routes = api_routes(service);
    std::ranges::move(page_routes(), std::back_inserter(routes));
    std::ranges::move(
        colabfold::routes(service, colabfold::roles_of(arguments, databases), console.warnings()),
        std::back_inserter(routes));

    const StopSignal stop;
    const HttpServer http(std::move(listener.socket), limits, transit,
                          {.admit = [&](const HttpRequest& request) { guard.admit(request); },
                           .answer = [&](const HttpRequest& request) { return dispatch(routes, request); },
                           .refuse =
                               [&](const HttpRequest& request, const HttpError& error) {
                                   if (error.status == 500) console.warn(error.what());
                                   return refuse(routes, request, error);
                               }});
    write_text(listener.url + '\n');
    stop.wait();
    console.note("stopping");
    jobs.close();
}

}  // namespace
}  // namespace server

Command serve_command() {
    const OptionGroup general{
        "Options",
        {{"db", "DB",
          "A Strandline database, a BLAST database or a sequence file. Required. Each is served apart, under "
          "its "
          "file's name, or under NAME if it is given as NAME=DB.",
          'd', true},
         {"port", "N", "0 takes a free one. Default: 8080."},
         {"host", "ADDRESS", "To listen on. Any but loopback needs --token-file. Default: 127.0.0.1."},
         {"token-file", "FILE",
          "Serve only those who give this file's first line, as a bearer token or as the password of basic "
          "authentication."},
         {"allow-host", "NAME",
          "A further name under which browsers reach the server, as through a proxy. May be repeated.", 0,
          true},
         kQuiet,
         kHelp}};
    const OptionGroup limits{
        "Limits",
        {{"max-request", "SIZE",
          "Of a request, and of its queries once they are decompressed. Default: 16M."},
         {"max-queries", "N", "Of a job. Default: 100000."},
         {"max-work", "SECONDS",
          "Refuse a job whose scan is expected to take longer, and stop one that runs four times as long. "
          "Default: 3600."},
         {"max-jobs", "N",
          "That wait or run. As many are kept once their results have been fetched. Default: 1000."},
         {"max-result", "SIZE", "Of a job's hits in memory, and of their text in any format. Default: 512M."},
         {"max-stored", "SIZE", "Of the queries and hits of all jobs. Default: 4G."},
         {"keep", "SECONDS",
          "For which a job's results are kept after its end. Default: 21600, or six hours."},
         {"timeout", "SECONDS",
          "That a client has to send a request. It has ten times as long to take the answer. Default: 60."}}};
    return {
        .name = "serve",
        .summary = "Keep databases ready, and search them over HTTP",
        .synopsis = "-d DB... [OPTIONS]",
        .description =
            "Serves a web page, a JSON API and ColabFold's routes until SIGTERM or Ctrl-C. It prints its URL "
            "once "
            "it is ready. Requests that wait together share a scan. The options of hardware hold for each "
            "database.",
        .max_operands = kAnyNumber,
        .groups = {general, server::colabfold::role_options(), limits, hardware_options()},
        .examples =
            {{"For this machine, or through an SSH tunnel", "strandline serve -d proteins.sdb"},
             {"Two databases for a lab",
              "strandline serve -d proteins.sdb -d rRNA=16s.fa --host 0.0.0.0 --token-file token.txt"}},
        .run = server::serve};
}

}  // namespace strandline
