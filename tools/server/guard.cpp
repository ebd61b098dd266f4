#include "server/guard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sequence/input/text_file.hpp"
#include "server/address.hpp"
#include "support/letter_case.hpp"
#include "support/words.hpp"

namespace strandline::server {
namespace {

// Of "name:port" or "[address]:port". Any port will do, since a tunnel changes it.
std::string without_port(std::string_view host) {
    if (host.starts_with('[')) return std::string(host.substr(1, host.find(']') - 1));
    return std::string(host.substr(0, host.find(':')));
}

// Its time does not tell where they differ.
bool is_token(std::string_view given, std::string_view token) {
    std::size_t difference = given.size() ^ token.size();
    for (std::size_t i = 0; i < given.size(); ++i) difference |= given[i] ^ token[i % token.size()];
    return difference == 0;
}

std::string token_of(const HttpRequest& request) {
    constexpr std::string_view kBearer = "bearer ";
    const std::string header = value_of(request.headers, "authorization").value_or("");
    if (lower_case(header).starts_with(kBearer)) return std::string(trimmed(header.substr(kBearer.size())));
    return request.basic_password.value_or("");
}

}  // namespace

void Guard::admit(const HttpRequest& request) const {
    const auto is_allowed = [&](std::string_view host) {
        return std::ranges::count(allowed_hosts, without_port(host)) > 0;
    };
    const std::string host = lower_case(value_of(request.headers, "host").value_or(""));
    if (is_on_loopback && !names_loopback(without_port(host)) && !is_allowed(host))
        throw HttpError(403,
                        fmt::format("this server is not reached as '{}'; --allow-host adds a name", host));

    if (const std::optional<std::string> origin = value_of(request.headers, "origin")) {
        const std::size_t scheme_end = origin->find("://");
        const std::string site = scheme_end == origin->npos ? "" : lower_case(origin->substr(scheme_end + 3));
        if (site.empty() || (site != host && !is_allowed(site)))
            throw HttpError(403, fmt::format("pages of '{}' may not use this server", *origin));
    }
    if (token && !is_token(token_of(request), *token))
        throw HttpError(401, "give the server's token, as a bearer token or as the password of any user");
}

std::string read_token(const std::string& path) {
    constexpr std::size_t kShortest = 16;
    input::TextFile file(path);
    std::string line;
    input::located([&] { return file.name() + ": "; },
                   [&] {
                       file.text().skip_white_space();
                       file.text().read_text(input::Until::line_end, "token", line);
                   });
    std::string token(trimmed(line));
    if (token.size() < kShortest || std::ranges::any_of(token, [](char c) { return c <= ' ' || c > '~'; }))
        throw Error(Fault::input,
                    fmt::format("{}:{}: a token must have at least {} characters of ASCII, and no blanks",
                                file.name(), file.text().line(), kShortest));
    return token;
}

}  // namespace strandline::server
