// Carries requests and answers, with libmicrohttpd: a thread for each connection.
#pragma once
#include <functional>
#include <memory>

#include "server/connections.hpp"
#include "server/http.hpp"
#include "support/descriptor.hpp"

struct MHD_Daemon;

namespace strandline::server {

// They are called from several threads. What the first two throw goes to the last.
struct HttpHandlers {
    std::function<void(const HttpRequest&)> admit;  // Before the body is taken.
    std::function<HttpResponse(const HttpRequest&)> answer;
    std::function<HttpResponse(const HttpRequest&, const HttpError&)> refuse;
};

// Serves for as long as it lasts. The limits and the budget, which holds the bodies, must outlive it.
class HttpServer {
public:
    HttpServer(Descriptor listener, const Limits& limits, Budget& transit, HttpHandlers handlers);
    // Gives the answers that are on their way a moment to arrive.
    ~HttpServer();
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;

private:
    class Exchange;

    const Descriptor listener_;
    const Limits& limits_;
    Budget& transit_;
    const HttpHandlers handlers_;
    Connections connections_;
    MHD_Daemon* daemon_;
};

}  // namespace strandline::server
