// The results of a job as an answer.
#pragma once
#include <functional>
#include <string>

#include "server/routes.hpp"
#include "support/byte_sink.hpp"

namespace strandline::server {

// An answer of what `write` gives its sink. The sink throws HttpError if that is more than a result may be.
[[nodiscard]] HttpResponse limited_response(const Service& service, std::string content_type,
                                            const std::function<void(const ByteSink&)>& write);

// The format that the output options choose. If they do not name one, those of the submission count too.
[[nodiscard]] OutputFormat format_for(const JobPart& part, Fields output_options);

[[nodiscard]] HttpResponse report_response(const Service& service, const JobPart& part,
                                           const OutputFormat& format);

}  // namespace strandline::server
