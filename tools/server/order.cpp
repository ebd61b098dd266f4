#include "server/order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <sstream>

#include "api/report.hpp"
#include "program/text.hpp"
#include "sequence/input/decompression.hpp"
#include "sequence/input/text_file.hpp"
#include "server/client_options.hpp"
#include "support/ascii.hpp"

namespace strandline::server {
namespace {

constexpr const char* kNameOfInput = "query";

// The readers would undo the compression themselves, but without a limit.
std::string decompressed_text(std::string_view bytes, std::uint64_t most_bytes,
                              const std::function<void(std::size_t)>& on_growth) {
    const auto read = [&] {
        input::ByteStream stream = input::decompressed(input::ByteStream::of_text(bytes));
        std::string text;
        for (std::string_view piece; !(piece = stream.peek()).empty(); stream.skip(piece.size())) {
            if (text.size() + piece.size() > most_bytes)
                throw HttpError(413, "the queries are larger than the limit of " +
                                         readable_bytes(most_bytes) + " once they are decompressed");
            on_growth(piece.size());
            text += piece;
        }
        return text;
    };
    return input::located([] { return std::string(kNameOfInput) + ": "; }, read);
}

// One run of letters is the usual query of a request, and deserves no warning. It gets the reader's own name.
std::string with_header(std::string text) {
    const std::string_view letters = trimmed(text);
    if (!letters.empty() && std::ranges::all_of(letters, ascii::is_letter))
        return fmt::format(">sequence_1\n{}", letters);
    return text;
}

// All are read at once, so that bad input is refused before it joins the queries of other clients.
SequenceInput read_queries(std::string_view bytes, const SearchJob& settings, const Limits& limits,
                           Budget& transit, const MessageSink& warn) {
    Lease memory;  // For the text, and for the sequences in it.
    const auto on_growth = [&](std::size_t more) { memory.add({transit, 2 * more}); };
    std::istringstream text(with_header(decompressed_text(bytes, limits.request_bytes, on_growth)));
    SequenceInput input = never_empty(
        settings.queries_are_aligned
            ? read_profiles(text, kNameOfInput, {.warn = warn})
            : read_source(
                  text,
                  {.path = kNameOfInput, .alphabet = settings.query_type, .role = Source::Role::queries},
                  warn));
    std::deque<Sequence> queries;
    for (Sequence query; input.next(query); queries.push_back(std::exchange(query, {})))
        if (queries.size() == limits.queries)
            throw HttpError(413, "a job may have at most " + counted(limits.queries, "query", "queries"));
    auto next = [left = std::move(queries)](Sequence& query) mutable {
        if (left.empty()) return false;
        query = std::move(left.front());
        left.pop_front();
        return true;
    };
    return {.alphabet = input.alphabet, .next = std::move(next), .has_profiles = input.has_profiles};
}

// Of the output options, only their effect on the top N reaches the search.
std::string kind_of(Fields options, const SearchRequest& request) {
    std::erase_if(options, [](const auto& option) { return is_output_option(option.first); });
    std::ranges::sort(options);
    std::string kind = request.top ? std::to_string(*request.top) : "";
    for (const auto& [name, value] : options) kind += fmt::format(" {}={}:{}", name, value.size(), value);
    return kind;
}

}  // namespace

PreparedSearch prepare(const Order& order, const Limits& limits, Budget& transit, const MessageSink& warn) {
    const SearchJob settings = client_settings(order.options);
    for (const std::string& doubt : settings.doubts) warn(doubt);
    const auto search = std::make_shared<Search>(order.database.searcher,
                                                 read_queries(order.queries, settings, limits, transit, warn),
                                                 settings.request, Observer{.warn = warn});
    search->queries().read_ahead(std::numeric_limits<std::size_t>::max(),
                                 std::numeric_limits<std::uint64_t>::max());
    const Report trial(*search, settings.format,
                       [](std::string_view) {});  // The format must suit the search.
    warn_of_missing_taxa(*search, settings.format);

    if (const double seconds = search->estimate_scan().seconds; seconds > limits.work_seconds)
        throw HttpError(413,
                        fmt::format("the scan would take about {}, and the limit is {}; send fewer queries{}",
                                    readable_time(seconds), readable_time(limits.work_seconds),
                                    search->uses_seeds() ? "" : ", or give the option fast"));
    PreparedSearch prepared{search, kind_of(order.options, settings.request), 0};
    prepared.bytes = search->queries().waiting_bytes() + 2 * search->subjects().bitmap().size_bytes() +
                     prepared.kind.size();
    return prepared;
}

}  // namespace strandline::server
