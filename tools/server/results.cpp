#include "server/results.hpp"

#include <fmt/format.h>

#include "api/report.hpp"
#include "program/text.hpp"
#include "server/client_options.hpp"

namespace strandline::server {
namespace {

// The report is one file, with its script and style inside. The sandbox keeps it away from the server's
// routes and the user's token.
constexpr const char* kPolicyOfReport =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:; "
    "frame-ancestors 'self'; sandbox allow-scripts allow-downloads allow-modals allow-popups "
    "allow-popups-to-escape-sandbox";

std::string content_type_of(FormatKind kind) {
    switch (kind) {
        case FormatKind::html:
            return "text/html; charset=utf-8";
        case FormatKind::json:
            return "application/json";
        case FormatKind::xml:
            return "application/xml";
        case FormatKind::csv:
            return "text/csv; charset=utf-8";
        case FormatKind::bam:
            return "application/octet-stream";
        default:
            return "text/plain; charset=utf-8";
    }
}

}  // namespace

HttpResponse limited_response(const Service& service, std::string content_type,
                              const std::function<void(const ByteSink&)>& write) {
    HttpResponse response{.content_type = std::move(content_type)};
    write([&](std::string_view bytes) {
        if (response.body.size() + bytes.size() > service.limits.result_bytes)
            throw HttpError(413, fmt::format("in this format the result is larger than the limit of {}",
                                             readable_bytes(service.limits.result_bytes)));
        response.memory.add({service.transit, bytes.size()});
        response.body += bytes;
    });
    return response;
}

OutputFormat format_for(const JobPart& part, Fields output_options) {
    for (const auto& [name, value] : output_options)
        if (!is_output_option(name))
            throw HttpError(400, fmt::format("{} is not an option of the output", name));
    if (!value_of(output_options, "outfmt"))
        for (const auto& option : part.output_options)
            if (!value_of(output_options, option.first)) output_options.push_back(option);
    return client_settings(output_options).format;
}

HttpResponse report_response(const Service& service, const JobPart& part, const OutputFormat& format) {
    HttpResponse response = limited_response(service, content_type_of(format.kind), [&](const ByteSink& out) {
        Report report(*part.search, format, out, {.database_name = part.database.name});
        report.write(part.results);
        report.finish();
    });
    if (format.kind == FormatKind::html)
        response.headers.emplace_back("Content-Security-Policy", kPolicyOfReport);
    return response;
}

}  // namespace strandline::server
