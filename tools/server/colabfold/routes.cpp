#include "server/colabfold/routes.hpp"

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "server/colabfold/alignments.hpp"
#include "server/colabfold/archive.hpp"
#include "server/colabfold/downloads.hpp"
#include "server/colabfold/request.hpp"
#include "server/results.hpp"

namespace strandline::server::colabfold {
namespace {

// For a job's end. A client that finds it unfinished sleeps for five seconds or more, and one that has no
// answer after six sends its request again.
constexpr double kSecondsToWait = 2;

// The rounds, the depth and the E-values are those of ColabFold's own server, whose alignments the clients
// were tuned on. Pairs have the stricter limit, since one chance hit spoils a row of true ones.
Fields deep_search(bool is_for_pairs) {
    return {{"query-type", "protein"},
            {"outfmt", "a3m"},
            {"iterations", "3"},
            {"top", "10000"},
            {"evalue", is_for_pairs ? "0.001" : "0.1"},
            {"max-hsps", is_for_pairs ? "1" : "10"}};
}

// Where there is nothing to pair, the job only keeps the chains until they are fetched.
Fields cheapest_search() { return {{"query-type", "protein"}, {"fastest", ""}, {"top", "1"}}; }

std::vector<PairedRow> rows_of(const JobPart& part, Pairing pairing) {
    const Database& database = part.database.searcher.database();
    if (!database.has_taxa()) return {};
    return paired_rows(part.results, pairing, database.taxonomy());
}

class Handlers {
public:
    Handlers(const Service& service, const Roles& roles, MessageSink warn)
        : service_(service), roles_(roles), warn_(std::move(warn)) {}

    [[nodiscard]] HttpResponse submit(const HttpRequest& request, bool pairs) const {
        const Stopwatch clock;
        Fields form = request.form();
        const Mode& mode = chosen_mode(take_value(form, "mode").value_or(""), pairs);
        const Chains chains = checked_chains(take_value(form, "q").value_or(""));
        const std::shared_ptr<Job> job = service_.jobs.submit(orders(mode, chains), std::string(mode.name));
        if (pairs && chains.count > 1 && !roles_.pairs)
            warn("no database of proteins has taxa, so a complex gets no paired rows");
        const JobStatus status = job->wait(kSecondsToWait - clock.seconds());
        if (request.is_abandoned()) service_.jobs.forget(*job);  // Nobody will learn its ticket.
        return describe(*job, status);
    }

    [[nodiscard]] HttpResponse poll(const std::string& ticket) const {
        const std::shared_ptr<Job> job = find(ticket);
        return describe(*job, job->wait(kSecondsToWait));
    }

    [[nodiscard]] HttpResponse download(const HttpRequest& request, const std::string& ticket) {
        const std::shared_ptr<Job> job = find(ticket);
        HttpResponse response = downloads_.answer(request, ticket, [&] { return archive_of(*job); });
        service_.jobs.mark_fetched(*job);
        return response;
    }

    // Clients would poll a ticket that is UNKNOWN for ever, and submit again after RATELIMIT.
    [[nodiscard]] HttpResponse refusal(const HttpError& error, bool is_submission) const {
        warn(error.what());
        const bool may_pass = is_submission && (error.status == 429 || error.status == 503);
        HttpResponse response = error_response(error);
        response.body =
            json_response({{"status", may_pass ? "RATELIMIT" : "ERROR"}, {"error", error.what()}}).body;
        return response;
    }

private:
    void warn(const std::string& message) const { warn_("ColabFold: " + message); }

    [[nodiscard]] std::vector<Order> orders(const Mode& mode, const Chains& chains) const {
        if (!roles_.main) throw HttpError(400, "the server has no database of proteins");
        if (mode.pairing && (!roles_.pairs || chains.count == 1))
            return {{*roles_.main, cheapest_search(), chains.fasta}};
        if (mode.pairing) return {{*roles_.pairs, deep_search(true), chains.fasta}};
        std::vector<Order> all = {{*roles_.main, deep_search(false), chains.fasta}};
        if (mode.has_environment && roles_.environment)
            all.push_back({*roles_.environment, deep_search(false), chains.fasta});
        return all;
    }

    [[nodiscard]] std::shared_ptr<Job> find(const std::string& ticket) const {
        std::shared_ptr<Job> job = service_.jobs.find(ticket);
        if (!find_mode(job->purpose)) throw HttpError(404, "this ticket belongs to the JSON API");
        return job;
    }

    [[nodiscard]] HttpResponse describe(const Job& job, const JobStatus& status) const {
        if (status.failure) {
            service_.jobs.mark_fetched(job);
            return refusal(*status.failure, false);
        }
        const char* const word = status.state == JobState::waiting   ? "PENDING"
                                 : status.state == JobState::running ? "RUNNING"
                                                                     : "COMPLETE";
        return json_response({{"id", job.ticket}, {"status", word}});
    }

    [[nodiscard]] HttpResponse archive_of(const Job& job) const {
        const std::vector<JobPart>& parts = job.parts();
        const Mode& mode = *find_mode(job.purpose);
        std::deque<HttpResponse> texts;  // They count against the limits, as answers do.
        std::vector<ArchivedFile> files;
        const auto add = [&](std::string_view name, const std::function<void(const ByteSink&)>& write) {
            files.push_back({name, texts.emplace_back(limited_response(service_, "", write)).body});
        };
        const JobPart& main = parts.front();
        if (mode.pairing) {
            add("pair.a3m",
                [&](const ByteSink& out) { write_paired(main, rows_of(main, *mode.pairing), out); });
        } else {
            add("uniref.a3m", [&](const ByteSink& out) { write_unpaired(main, mode.is_filtered, out); });
            files.push_back({"pdb70.m8", ""});  // Clients that ask for templates then find none.
        }
        if (mode.has_environment)
            add("bfd.mgnify30.metaeuk30.smag30.a3m", [&](const ByteSink& out) {
                if (parts.size() > 1)
                    write_unpaired(parts.back(), mode.is_filtered, out);
                else
                    write_paired(main, {}, out);
            });
        return limited_response(service_, "application/gzip",
                                [&](const ByteSink& out) { write_tar_gz(files, out); });
    }

    const Service& service_;
    const Roles roles_;
    const MessageSink warn_;
    Downloads downloads_;
};

}  // namespace

std::vector<Route> routes(const Service& service, const Roles& roles, MessageSink warn) {
    using Ticket = const std::string&;
    using Request = const HttpRequest&;
    const auto handlers = std::make_shared<Handlers>(service, roles, std::move(warn));
    const auto refuse_submission = [=](const HttpError& error) { return handlers->refusal(error, true); };
    const auto refuse_ticket = [=](const HttpError& error) { return handlers->refusal(error, false); };
    return {
        {"POST", "/ticket/msa", [=](Request request, Ticket) { return handlers->submit(request, false); },
         refuse_submission},
        {"POST", "/ticket/pair", [=](Request request, Ticket) { return handlers->submit(request, true); },
         refuse_submission},
        {"GET", "/ticket/*", [=](Request, Ticket ticket) { return handlers->poll(ticket); }, refuse_ticket},
        {"GET", "/result/download/*", std::bind_front(&Handlers::download, handlers), refuse_ticket}};
}

}  // namespace strandline::server::colabfold
