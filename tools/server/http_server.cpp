#include "server/http_server.hpp"

#include <microhttpd.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "program/text.hpp"
#include "support/error.hpp"
#include "support/letter_case.hpp"

namespace strandline::server {
namespace {

using Stage = Connections::Stage;

constexpr std::size_t kBytesOfConnection = 64 << 10;  // For the headers, and then as a buffer.
// The other connections stay free for requests that are answered at once.
constexpr std::size_t kMostWaitingClients = Connections::kMost * 4 / 5;
constexpr double kSecondsToLinger = 2;

// Sequences and tickets are private, and text must never be taken for a page.
constexpr std::array<std::pair<const char*, const char*>, 4> kUsualHeaders = {
    {{"Cache-Control", "no-store"},
     {"Content-Security-Policy", "default-src 'none'; frame-ancestors 'self'"},
     {"Referrer-Policy", "same-origin"},
     {"X-Content-Type-Options", "nosniff"}}};

int socket_of(MHD_Connection* connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

Fields values_of(MHD_Connection* connection, MHD_ValueKind of_kind) {
    const auto add = [](void* fields, MHD_ValueKind kind, const char* name, std::size_t name_size,
                        const char* value, std::size_t size) {
        const std::string_view key(name, name_size);
        static_cast<Fields*>(fields)->emplace_back(kind == MHD_HEADER_KIND ? lower_case(key) : key,
                                                   std::string_view(value, size));
        return MHD_YES;
    };
    Fields fields;
    MHD_get_connection_values_n(connection, of_kind, add, &fields);
    return fields;
}

std::optional<std::string> basic_password(MHD_Connection* connection) {
    char* password = nullptr;
    using Text = std::unique_ptr<char, decltype(&MHD_free)>;
    const Text user(MHD_basic_auth_get_username_password(connection, &password), MHD_free);
    const Text owner(password, MHD_free);
    return owner ? std::optional<std::string>(password) : std::nullopt;
}

Fields parse_form(MHD_Connection* connection, const std::string& body) {
    // A long value comes in pieces.
    const auto add = [](void* target, MHD_ValueKind, const char* name, const char*, const char*, const char*,
                        const char* piece, std::uint64_t offset, std::size_t size) {
        Fields& fields = *static_cast<Fields*>(target);
        if (name == nullptr || fields.size() > kMostFields) return MHD_NO;
        if (offset == 0) fields.emplace_back(name, "");
        fields.back().second.append(piece, size);
        return MHD_YES;
    };
    Fields fields;
    MHD_PostProcessor* const parser = MHD_create_post_processor(connection, 1 << 14, add, &fields);
    if (parser == nullptr) throw HttpError(400, "the body must be a form");
    const bool is_read = MHD_post_process(parser, body.data(), body.size()) == MHD_YES;
    if (MHD_destroy_post_processor(parser) != MHD_YES || !is_read || fields.size() > kMostFields)
        throw HttpError(400, "the form is malformed, or has too many fields");
    return fields;
}

bool has_hung_up(int socket) {
    pollfd watched{socket, POLLRDHUP, 0};
    return poll(&watched, 1, 0) > 0;
}

// Closing a socket with unread bytes resets it, and a client that is still sending would lose its answer.
void linger(int socket) {
    shutdown(socket, SHUT_WR);
    std::array<char, 1 << 14> unread;
    for (const Stopwatch clock; clock.seconds() < kSecondsToLinger;) {
        pollfd watched{socket, POLLIN, 0};
        if (poll(&watched, 1, 100) > 0 && recv(socket, unread.data(), unread.size(), MSG_DONTWAIT) <= 0)
            return;
    }
}

}  // namespace

// One request and its answer. The library calls it for the headers, for each piece of the body, and at its
// end. It takes an answer only in the first call and in the last.
class HttpServer::Exchange {
public:
    Exchange(HttpServer& server, MHD_Connection* connection, const char* method, const char* path)
        : server_(server),
          connection_(connection),
          socket_(socket_of(connection)),
          request_{.method = method,
                   .path = path,
                   .parameters = values_of(connection, MHD_GET_ARGUMENT_KIND),
                   .headers = values_of(connection, MHD_HEADER_KIND),
                   .basic_password = basic_password(connection),
                   .body = {},
                   .form = [this] { return parse_form(connection_, request_.body); },
                   .is_abandoned = [this] { return has_hung_up(socket_); },
                   .may_wait = server.connections_.busy() < kMostWaitingClients} {}

    ~Exchange() {
        if (is_refused_early_) linger(socket_);
        server_.connections_.enter(socket_, Stage::receiving);
    }

    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;

    MHD_Result begin() {
        attempt([&] {
            server_.handlers_.admit(request_);
            const std::string length = value_of(request_.headers, "content-length").value_or("0");
            check_size(parse_number<std::uint64_t>(length).value_or(0));
        });
        is_refused_early_ = refusal_.has_value();
        return refusal_ ? finish() : MHD_YES;
    }

    void receive(std::string_view piece) {
        attempt([&] {
            check_size(request_.body.size() + piece.size());
            memory_.add({server_.transit_, piece.size()});
            request_.body += piece;
        });
    }

    MHD_Result finish() {
        server_.connections_.enter(socket_, Stage::working);
        attempt([&] { response_ = server_.handlers_.answer(request_); });
        if (refusal_) response_ = server_.handlers_.refuse(request_, *refusal_);
        drop_body();
        // A client that is not served does not get the time of one that is.
        server_.connections_.enter(socket_, is_refused_early_ ? Stage::receiving : Stage::sending);

        const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response(
            MHD_create_response_from_buffer(response_.body.size(), response_.body.data(),
                                            MHD_RESPMEM_PERSISTENT),
            MHD_destroy_response);
        if (!response) return MHD_NO;
        Fields& headers = response_.headers;
        headers.emplace_back("Content-Type", response_.content_type);
        for (const auto& [name, value] : kUsualHeaders)
            if (!value_of(headers, name)) headers.emplace_back(name, value);
        for (const auto& [name, value] : headers)
            MHD_add_response_header(response.get(), name.c_str(), value.c_str());
        return MHD_queue_response(connection_, response_.status, response.get());
    }

private:
    // Unless the request has been refused.
    void attempt(const std::function<void()>& step) {
        try {
            if (!refusal_) step();
        } catch (...) {
            refusal_ = as_http_error(std::current_exception());
            drop_body();
        }
    }

    void check_size(std::uint64_t bytes) const {
        if (bytes > server_.limits_.request_bytes)
            throw HttpError(413, "the request is larger than the limit of " +
                                     readable_bytes(server_.limits_.request_bytes));
    }

    void drop_body() {
        std::string().swap(request_.body);
        memory_ = {};
    }

    HttpServer& server_;
    MHD_Connection* const connection_;
    const int socket_;
    HttpRequest request_;
    Lease memory_;
    std::optional<HttpError> refusal_;
    bool is_refused_early_ = false;
    HttpResponse response_;  // The library sends from its body.
};

HttpServer::HttpServer(Descriptor listener, const Limits& limits, Budget& transit, HttpHandlers handlers)
    : listener_(std::move(listener)),
      limits_(limits),
      transit_(transit),
      handlers_(std::move(handlers)),
      connections_(limits) {
    const MHD_AccessHandlerCallback on_request = [](void* server, MHD_Connection* connection,
                                                    const char* path, const char* method, const char*,
                                                    const char* piece, std::size_t* size, void** state) {
        try {
            auto* exchange = static_cast<Exchange*>(*state);
            if (exchange == nullptr) {
                *state = exchange = new Exchange(*static_cast<HttpServer*>(server), connection, method, path);
                return exchange->begin();
            }
            if (*size == 0) return exchange->finish();
            exchange->receive({piece, std::exchange(*size, 0)});
            return MHD_YES;
        } catch (const std::bad_alloc&) {
            return MHD_NO;
        }
    };
    const MHD_RequestCompletedCallback on_end = [](void*, MHD_Connection*, void** state,
                                                   MHD_RequestTerminationCode) {
        delete static_cast<Exchange*>(std::exchange(*state, nullptr));
    };
    const MHD_NotifyConnectionCallback on_connection = [](void* all, MHD_Connection* connection, void**,
                                                          MHD_ConnectionNotificationCode event) {
        auto& connections = *static_cast<Connections*>(all);
        if (event == MHD_CONNECTION_NOTIFY_STARTED)
            connections.open(socket_of(connection));
        else
            connections.close(socket_of(connection));
    };
    // Those that have been hung up on take a moment to go.
    constexpr unsigned kMostThreads = Connections::kMost * 3 / 2;
    daemon_ = MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0,
                               nullptr, nullptr, on_request, this, MHD_OPTION_LISTEN_SOCKET, listener_.get(),
                               MHD_OPTION_CONNECTION_LIMIT, kMostThreads, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
                               kBytesOfConnection, MHD_OPTION_NOTIFY_COMPLETED, on_end, nullptr,
                               MHD_OPTION_NOTIFY_CONNECTION, on_connection, &connections_, MHD_OPTION_END);
    if (daemon_ == nullptr) throw Error(Fault::memory, "cannot start the server's threads");
}

HttpServer::~HttpServer() {
    MHD_quiesce_daemon(daemon_);  // It leaves the listener to its owner.
    for (const Stopwatch clock; connections_.busy() > 0 && clock.seconds() < kSecondsToLinger;)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    MHD_stop_daemon(daemon_);
}

}  // namespace strandline::server
