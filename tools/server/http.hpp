// Requests, answers and routes, apart from the library that carries them.
#pragma once
#include <exception>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/budget.hpp"

namespace strandline::server {

// Names and values, in order. A name may repeat.
using Fields = std::vector<std::pair<std::string, std::string>>;

inline constexpr std::size_t kMostFields = 1000;  // In a body.

// The first value of that name.
[[nodiscard]] std::optional<std::string> value_of(const Fields& fields, std::string_view name);
// The same, and removes it. Throws HttpError 400 if there are two.
std::optional<std::string> take_value(Fields& fields, std::string_view name);

struct HttpRequest {
    std::string method, path;
    Fields parameters;  // Of the URL, decoded.
    Fields headers;     // With their names in lower case.
    std::optional<std::string> basic_password;
    std::string body;
    // The body as a form, URL-encoded or multipart. Throws HttpError 400 if it is neither.
    std::function<Fields()> form;
    std::function<bool()> is_abandoned;  // The client has hung up.
    bool may_wait = true;  // Not if so many clients wait that new ones could find no connection.
};

struct HttpResponse {
    unsigned status = 200;
    std::string content_type;
    std::string body = {};
    // Without a Content-Security-Policy, it gets one that allows nothing.
    Fields headers = {};
    Lease memory = {};  // For a large body, until it has been sent.
};

// A refusal. The message is for the client.
class HttpError : public std::exception {
public:
    HttpError(unsigned code, std::string message) : status(code), message_(std::move(message)) {}
    [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }

    unsigned status;

private:
    // Threads copy it, and ThreadSanitizer cannot follow the shared text of a std::runtime_error.
    std::string message_;
};

// What a client is told of any exception. The library's faults of usage and input are status 400.
[[nodiscard]] HttpError as_http_error(const std::exception_ptr& failure);

// Bytes that are not UTF-8 are replaced.
[[nodiscard]] HttpResponse json_response(const nlohmann::ordered_json& value, unsigned status = 200);
[[nodiscard]] HttpResponse error_response(const HttpError& error);

struct Route {
    std::string_view method;
    std::string_view path;  // One '*' may stand for a segment, which `answer` gets.
    std::function<HttpResponse(const HttpRequest&, const std::string&)> answer;
    std::function<HttpResponse(const HttpError&)> refuse = error_response;
};

// By the first route that suits the request. Otherwise it is 404 or 405.
[[nodiscard]] HttpResponse dispatch(std::span<const Route> routes, const HttpRequest& request);
// In the form that the clients of its path understand.
[[nodiscard]] HttpResponse refuse(std::span<const Route> routes, const HttpRequest& request,
                                  const HttpError& error);

}  // namespace strandline::server
