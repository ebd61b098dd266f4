// The page from which people search. Its files are those of page/.
#include "page_files.hpp"
#include "server/routes.hpp"

namespace strandline::server {
namespace {

// The one image is the empty icon, which keeps browsers from asking for one.
constexpr const char* kPolicyOfPage =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

Route file_route(std::string_view path, const char* type, std::string_view text) {
    return {"GET", path, [=](const HttpRequest&, const std::string&) {
                return HttpResponse{.content_type = std::string(type) + "; charset=utf-8",
                                    .body = std::string(text),
                                    .headers = {{"Content-Security-Policy", kPolicyOfPage}}};
            }};
}

}  // namespace

std::vector<Route> page_routes() {
    return {file_route("/", "text/html", kPageHtml), file_route("/page.css", "text/css", kPageStyle),
            file_route("/page.js", "text/javascript", kPageScript)};
}

}  // namespace strandline::server
