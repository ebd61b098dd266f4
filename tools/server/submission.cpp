#include "server/submission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "program/text.hpp"
#include "server/client_options.hpp"
#include "support/letter_case.hpp"

namespace strandline::server {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kLongestName = 100;

// Takes the members of one object as they are parsed. A list repeats its name.
class FieldReader {
public:
    explicit FieldReader(Fields& fields) : fields_(fields) {}

    bool operator()(int depth, Json::parse_event_t event, Json& value) {
        using Event = Json::parse_event_t;
        if (event == Event::key) name_ = replaced(value.get<std::string>(), '_', "-");
        if (fields_.size() > kMostFields || name_.size() > kLongestName)
            throw HttpError(400, "the JSON has too many values, or too long a name");
        const bool is_allowed = event == Event::object_start  ? depth == 0
                                : event == Event::array_start ? depth == 1
                                                              : event != Event::value || depth > 0;
        if (!is_allowed)
            throw HttpError(400,
                            "the JSON must be one object of texts, numbers, truth values and lists of those");
        // One field holds a list of IDs, a line for each. An empty one still chooses: no subject.
        if (event == Event::array_start || event == Event::array_end)
            is_in_ids_ = event == Event::array_start && (name_ == kIds || name_ == kExcludedIds);
        if (event == Event::array_start && is_in_ids_) fields_.emplace_back(name_, "");
        if (event != Event::value) return true;
        if (value.is_null()) return false;
        std::string text = value.is_string() ? std::move(value.get_ref<std::string&>()) : value.dump();
        if (is_in_ids_)
            fields_.back().second.append(1, '\n').append(text);
        else
            fields_.emplace_back(name_, std::move(text));
        return false;
    }

private:
    Fields& fields_;
    std::string name_;
    bool is_in_ids_ = false;
};

}  // namespace

Submission read_submission(const HttpRequest& request) {
    Fields fields = request.parameters;
    const std::string type = lower_case(value_of(request.headers, "content-type").value_or(""));
    // curl calls any body a URL-encoded form, so that type is taken for a file.
    if (type.starts_with("application/json")) {
        try {
            std::ignore = Json::parse(request.body, FieldReader(fields));
        } catch (const Json::exception& error) {
            const std::string_view cause = error.what();  // It begins with the library's own tag.
            throw HttpError(400, fmt::format("bad JSON: {:.200}", cause.substr(cause.find("] ") + 2)));
        }
    } else if (type.starts_with("multipart/form-data")) {
        std::ranges::move(request.form(), std::back_inserter(fields));
    } else if (!request.body.empty()) {
        fields.emplace_back("query", request.body);
    }
    std::optional<std::string> queries = take_value(fields, "query"), database = take_value(fields, "db");
    if (!queries) throw HttpError(400, "the request has no query");
    return {std::move(database), std::move(fields), std::move(*queries)};
}

}  // namespace strandline::server
