// The JSON API.
#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "server/client_options.hpp"
#include "server/results.hpp"
#include "server/routes.hpp"
#include "server/submission.hpp"
#include "support/words.hpp"

namespace strandline::server {
namespace {

using Reply = nlohmann::ordered_json;

constexpr double kLongestWait = 60, kSecondsBetweenLooksAtClient = 0.1;

Reply describe(const Job& job, const JobStatus& status) {
    constexpr std::array kStates = {"waiting", "running", "done", "failed", "cancelled"};
    Reply reply = {{"ticket", job.ticket},
                   {"state", kStates.at(static_cast<std::size_t>(status.state))},
                   {"database", status.database},
                   {"mode", status.mode},
                   {"progress", status.progress},
                   {"queries", status.queries},
                   {"hits", status.hits},
                   {"expected_seconds", status.expected_seconds},
                   {"waiting_seconds", status.waiting_seconds},
                   {"running_seconds", status.running_seconds},
                   {"scan_seconds", status.scan_seconds},
                   {"shared_with", status.shared_with},
                   {"warnings", status.warnings}};
    if (status.failure) reply["error"] = status.failure->what();
    return reply;
}

void require_room_to_wait(const HttpRequest& request) {
    if (!request.may_wait)
        throw HttpError(
            503, "too many clients are waiting; try again later, or submit a job and poll without wait");
}

// Until the job ends, the time is up, or the client has gone.
JobStatus wait_for(const Job& job, const HttpRequest& request, double seconds) {
    if (seconds > 0 && !job.status().has_ended()) require_room_to_wait(request);
    for (const Stopwatch clock;;) {
        JobStatus status = job.wait(std::min(seconds - clock.seconds(), kSecondsBetweenLooksAtClient));
        if (status.has_ended() || clock.seconds() >= seconds || request.is_abandoned()) return status;
    }
}

double seconds_to_wait(Fields& parameters) {
    const auto seconds = parse_number<double>(take_value(parameters, "wait").value_or("0"));
    if (!seconds || !(*seconds >= 0)) throw HttpError(400, "wait must be a number of seconds");
    return std::min(*seconds, kLongestWait);
}

std::shared_ptr<Job> submit_job(const Service& service, const HttpRequest& request) {
    Submission given = read_submission(request);
    const Order order{service.databases.find(given.database), std::move(given.options), given.queries};
    return service.jobs.submit({&order, 1});
}

HttpResponse tell_health(const Service& service) {
    const Health health = service.jobs.health();
    Reply reply = {{"status", health.fault ? "failing" : "ok"},
                   {"version", STRANDLINE_VERSION},
                   {"waiting", health.waiting},
                   {"running", health.running},
                   {"kept", health.kept},
                   {"stored_bytes", health.stored_bytes}};
    if (health.fault) reply["error"] = *health.fault;
    return json_response(reply, health.fault ? 503 : 200);
}

HttpResponse list_databases(const Service& service) {
    Reply databases = Reply::array();
    for (const ServedDatabase& served : service.databases.all()) {
        const Database& database = served.searcher.database();
        databases.push_back({{"name", served.name},
                             {"title", database.info().title},
                             {"type", database.alphabet() == Alphabet::dna ? "dna" : "protein"},
                             {"sequences", served.totals.count},
                             {"letters", served.totals.letters},
                             {"has_taxa", database.has_taxa()},
                             {"device", served.device},
                             {"example", served.example}});
    }
    const Limits& limits = service.limits;
    return json_response({{"databases", databases},
                          {"limits",
                           {{"request_bytes", limits.request_bytes},
                            {"queries", limits.queries},
                            {"work_seconds", limits.work_seconds},
                            {"jobs", limits.jobs},
                            {"result_bytes", limits.result_bytes},
                            {"keep_seconds", limits.keep_seconds}}}});
}

HttpResponse post_job(const Service& service, const HttpRequest& request) {
    const std::shared_ptr<Job> job = submit_job(service, request);
    HttpResponse response = json_response(describe(*job, job->status()), 202);
    response.headers = {{"Location", "jobs/" + job->ticket}};
    return response;
}

HttpResponse poll_job(const Service& service, const HttpRequest& request, const std::string& ticket) {
    Fields parameters = request.parameters;
    const std::shared_ptr<Job> job = service.jobs.find(ticket);
    const JobStatus status = wait_for(*job, request, seconds_to_wait(parameters));
    if (status.failure) service.jobs.mark_fetched(*job);
    return json_response(describe(*job, status));
}

HttpResponse fetch_result(const Service& service, const HttpRequest& request, const std::string& ticket) {
    Fields parameters = request.parameters;
    const bool is_download = is_switched_on("download", take_value(parameters, "download").value_or("0"));
    const std::shared_ptr<Job> job = service.jobs.find(ticket);
    if (wait_for(*job, request, seconds_to_wait(parameters)).failure) service.jobs.mark_fetched(*job);
    const JobPart& part = job->parts().front();
    const OutputFormat format = format_for(part, std::move(parameters));
    HttpResponse response = report_response(service, part, format);
    if (is_download)
        response.headers.emplace_back("Content-Disposition",
                                      fmt::format("attachment; filename=hits{}", file_ending(format.kind)));
    service.jobs.mark_fetched(*job);
    return response;
}

HttpResponse delete_job(const Service& service, const std::string& ticket) {
    const std::shared_ptr<Job> job = service.jobs.find(ticket);
    if (job->status().has_ended())
        service.jobs.forget(*job);
    else
        service.jobs.cancel(*job);
    return json_response(describe(*job, job->status()));
}

// Nobody else knows the ticket, so the job goes with the request.
HttpResponse search_at_once(const Service& service, const HttpRequest& request) {
    require_room_to_wait(request);
    const std::shared_ptr<Job> job = submit_job(service, request);
    const JobStatus status = wait_for(*job, request, std::numeric_limits<double>::infinity());
    service.jobs.forget(*job);
    const JobPart& part = job->parts().front();
    HttpResponse response = report_response(service, part, format_for(part, {}));
    response.headers.emplace_back(
        "Server-Timing",
        fmt::format("wait;dur={:.2f}, run;dur={:.2f}, scan;dur={:.2f}", 1000 * status.waiting_seconds,
                    1000 * status.running_seconds, 1000 * status.scan_seconds));
    if (!status.warnings.empty())
        response.headers.emplace_back(
            "Strandline-Warnings",
            Reply(status.warnings).dump(-1, ' ', true, Reply::error_handler_t::replace));
    return response;
}

}  // namespace

std::vector<Route> api_routes(const Service& service) {
    using Ticket = const std::string&;
    using Request = const HttpRequest&;
    return {
        {"GET", "/health", [&](Request, Ticket) { return tell_health(service); }},
        {"GET", "/api/databases", [&](Request, Ticket) { return list_databases(service); }},
        {"POST", "/api/search", [&](Request request, Ticket) { return search_at_once(service, request); }},
        {"POST", "/api/jobs", [&](Request request, Ticket) { return post_job(service, request); }},
        {"GET", "/api/jobs/*", std::bind_front(poll_job, std::cref(service))},
        {"DELETE", "/api/jobs/*", [&](Request, Ticket ticket) { return delete_job(service, ticket); }},
        {"GET", "/api/jobs/*/result", std::bind_front(fetch_result, std::cref(service))}};
}

}  // namespace strandline::server
