#include "server/order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <limits>
#include <sstream>

#include "api/report.hpp"
#include "job/run.hpp"
#include "program/text.hpp"
#include "search/finisher.hpp"
#include "search/sites.hpp"
#include "sequence/input/decompression.hpp"
#include "sequence/input/text_file.hpp"
#include "server/client_options.hpp"
#include "support/ascii.hpp"

namespace strandline::server {
namespace {

constexpr const char* kNameOfInput = "query";

// Reads the files of one order, and holds the memory for what is made of them.
class FileReader {
public:
    FileReader(const Limits& limits, Budget& transit) : limits_(limits), transit_(transit) {}

    // The library would undo the compression itself, but without a limit. Each byte of the text will take
    // `expansion` bytes.
    std::string text_of(std::string_view bytes, const std::string& name, std::uint64_t expansion) {
        return input::located(
            [&] { return name + ": "; },
            [&] {
                input::ByteStream stream = input::decompressed(input::ByteStream::of_text(bytes));
                std::string text;
                for (std::string_view piece; !(piece = stream.peek()).empty(); stream.skip(piece.size())) {
                    if ((bytes_read_ += piece.size()) > limits_.request_bytes)
                        throw HttpError(
                            413, fmt::format(
                                     "{}: the request is larger than the limit of {} once it is decompressed",
                                     name, readable_bytes(limits_.request_bytes)));
                    memory_.add({transit_, expansion * piece.size()});
                    text += piece;
                }
                return text;
            });
    }

private:
    const Limits& limits_;
    Budget& transit_;
    std::uint64_t bytes_read_ = 0;
    Lease memory_;
};

// A value of several lines is read as the program reads the file. One line may list several IDs.
std::optional<IdList> read_ids(const Fields& options, std::string_view name, FileReader& files) {
    constexpr std::uint64_t kExpansion = 16;  // A string for each ID of one letter.
    std::optional<IdList> all;
    for (const auto& [spelling, value] : options) {
        if (replaced(spelling, '_', "-") != name) continue;
        if (!all) all = IdList{.ids = {}, .name = std::string(name)};
        std::string text = files.text_of(value, all->name, kExpansion);
        if (text.find_first_of("\r\n") == std::string::npos)
            text = replaced(replaced(text, ',', "\n"), ' ', "\n");
        std::istringstream lines(std::move(text));
        std::ranges::move(read_id_list(lines, all->name).ids, std::back_inserter(all->ids));
    }
    return all;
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
                           FileReader& files, const MessageSink& warn) {
    std::istringstream text(with_header(files.text_of(bytes, kNameOfInput, 2)));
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

// All sites of a query are in memory before any limit on its result can act.
void check_chance_sites(const Search& search, const Limits& limits) {
    const SearchContext context(search.options(), search.searcher().database(), search.subjects(), true);
    for (const NumberedQuery& query : search.queries().waiting()) {
        const double sites = site_evalues(query.sequence, context).back();
        if (sites * bytes_of_hit(query.sequence.letters.size()) > limits.result_bytes)
            throw HttpError(
                413, fmt::format("query '{}' would have about {:.0f} sites by chance alone, which take more "
                                 "than the limit of {}; allow fewer mismatches",
                                 id_of(query.sequence.title), sites, readable_bytes(limits.result_bytes)));
    }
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
    SearchJob settings = client_settings(order.options);
    FileReader files(limits, transit);
    settings.request.ids = read_ids(order.options, kIds, files);
    settings.request.excluded_ids = read_ids(order.options, kExcludedIds, files);
    const auto search = std::make_shared<Search>(order.database.searcher,
                                                 read_queries(order.queries, settings, limits, files, warn),
                                                 settings.request, Observer{.warn = warn});
    search->queries().read_ahead(std::numeric_limits<std::size_t>::max(),
                                 std::numeric_limits<std::uint64_t>::max());
    const Report trial(*search, settings.format,
                       [](std::string_view) {});  // The format must suit the search.
    warn_of_doubtful_options(settings, *search);
    if (settings.request.max_mismatches) check_chance_sites(*search, limits);

    if (const double seconds = search->estimate_scan().seconds; seconds > limits.work_seconds)
        throw HttpError(413,
                        fmt::format("the scan would take about {}, and the limit is {}; send fewer queries{}",
                                    readable_time(seconds), readable_time(limits.work_seconds),
                                    search->uses_seeds() ? "" : ", or give the option fast"));
    PreparedSearch prepared{search, kind_of(order.options, settings.request), 0};
    prepared.bytes = search->queries().waiting_bytes() + 2 * search->subjects().bitmap().size_bytes() +
                     prepared.kind.size() + search->taxa().bytes();
    return prepared;
}

}  // namespace strandline::server
