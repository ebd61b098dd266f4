#include "server/http.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/words.hpp"

namespace strandline::server {
namespace {

// What the pattern's '*' stands for, if the path suits it.
std::optional<std::string> match(std::string_view pattern, std::string_view path) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos)
        return pattern == path ? std::optional<std::string>("") : std::nullopt;
    const std::string_view before = pattern.substr(0, star), after = pattern.substr(star + 1);
    if (path.size() < pattern.size() || !path.starts_with(before) || !path.ends_with(after))
        return std::nullopt;
    const std::string segment(path.substr(star, path.size() - before.size() - after.size()));
    return segment.find('/') == std::string::npos ? std::optional(segment) : std::nullopt;
}

}  // namespace

std::optional<std::string> value_of(const Fields& fields, std::string_view name) {
    const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
    return found != fields.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::string> take_value(Fields& fields, std::string_view name) {
    std::optional<std::string> value = value_of(fields, name);
    if (std::erase_if(fields, [&](const auto& field) { return field.first == name; }) > 1)
        throw HttpError(400, fmt::format("{} is given twice", name));
    return value;
}

HttpError as_http_error(const std::exception_ptr& failure) try {
    std::rethrow_exception(failure);
} catch (const HttpError& error) {
    return error;
} catch (const Error& error) {
    const bool is_of_client = error.fault() == Fault::usage || error.fault() == Fault::input;
    return {is_of_client ? 400U : error.fault() == Fault::memory ? 503U : 500U, error.what()};
} catch (const std::bad_alloc&) {
    return {503, "the server is out of memory"};
} catch (const std::exception& error) {
    return {500, std::string("internal fault, please report it: ") + error.what()};
}

HttpResponse json_response(const nlohmann::ordered_json& value, unsigned status) {
    return {status, "application/json",
            value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n'};
}

HttpResponse error_response(const HttpError& error) {
    HttpResponse response = json_response({{"error", error.what()}}, error.status);
    if (error.status == 401) response.headers = {{"WWW-Authenticate", R"(Basic realm="Strandline")"}};
    if (error.status == 429 || error.status == 503) response.headers = {{"Retry-After", "10"}};
    return response;
}

HttpResponse dispatch(std::span<const Route> routes, const HttpRequest& request) {
    const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
    std::vector<std::string> allowed;
    for (const Route& route : routes) {
        const std::optional<std::string> segment = match(route.path, request.path);
        if (!segment) continue;
        if (route.method == method) return route.answer(request, *segment);
        allowed.emplace_back(route.method);
    }
    if (allowed.empty()) return error_response({404, "there is no such route"});
    HttpResponse response = error_response({405, "this route takes " + join(allowed, " or ")});
    response.headers = {{"Allow", join(allowed, ", ")}};
    return response;
}

HttpResponse refuse(std::span<const Route> routes, const HttpRequest& request, const HttpError& error) {
    for (const Route& route : routes)
        if (match(route.path, request.path)) return route.refuse(error);
    return error_response(error);
}

}  // namespace strandline::server
