#include "blast/entries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/databases.hpp"
#include "blast/databases.hpp"
#include "blast/locations.hpp"
#include "blast/template.hpp"
#include "program/text.hpp"
#include "report/labels.hpp"

namespace strandline {
namespace {

constexpr std::string_view kOrdinalPrefix = "gnl|BL_ORD_ID|";

struct Request {
    std::string id;
    std::optional<Positions> range;
    bool is_minus = false;

    // BLAST ignores a range that begins beyond the sequence.
    [[nodiscard]] Interval part_of(std::uint64_t length) const {
        const Positions part = range && range->from <= length ? *range : Positions{1, length};
        return {static_cast<std::uint32_t>(part.from - 1),
                static_cast<std::uint32_t>(std::min(part.to, length))};
    }
};

struct Entry {
    Sequence letters;  // The part that was asked for.
    Interval part;
    std::uint64_t length = 0, position = 0;
};

class EntryWriter {
public:
    EntryWriter(const Arguments& arguments, Alphabet alphabet, bool parse_ids, OutputFile& out)
        : arguments_(arguments),
          format_(arguments.text("outfmt").value_or("%f")),
          line_length_(arguments.count("line_length", 1).value_or(80)),
          alphabet_(alphabet),
          parse_ids_(parse_ids),
          out_(out) {}

    void write(const Entry& entry, const Request& request) {
        const std::string letters = text_of(entry.letters, alphabet_, is_reversed(request));
        const std::vector<Label> labels = labels_of(entry.letters.title, request);
        if (format_.find("%f") != std::string::npos)
            return write_fasta(header(labels, entry, request), letters, line_length_, out_.sink());
        for (const Label& label : labels) {
            out_.write(fill_template(format_, "saigotlTXeLCSNBKP", [&](char name) {
                return name == 's' ? letters : field(name, label, entry);
            }));
            out_.write("\n");
        }
    }

private:
    [[nodiscard]] bool is_reversed(const Request& request) const {
        return request.is_minus && alphabet_ == Alphabet::dna;
    }

    // One for each of the headers that Ctrl-A joins in a non-redundant database.
    [[nodiscard]] std::vector<Label> labels_of(const std::string& title, const Request& request) const {
        if (!parse_ids_) return {Label(title, std::nullopt)};
        std::vector<Label> labels;
        for (const std::string& part : split(title, "\x01")) {
            const Label& label = labels.emplace_back(part, alphabet_);
            const bool is_target = request.id == label.word() || request.id == label.seqid() ||
                                   request.id == label.accession() || request.id == label.versioned();
            if (is_target && arguments_.has("target_only")) return {label};
        }
        return labels;
    }

    [[nodiscard]] static std::string long_id(const Label& label) {
        return fmt::format("{}{}", label.is_local() ? "lcl|" : "", label.seqid());
    }

    [[nodiscard]] std::string header(const std::vector<Label>& labels, const Entry& entry,
                                     const Request& request) const {
        std::vector<std::string> headers;
        for (const Label& label : labels) {
            const bool is_long = arguments_.has("long_seqids");
            std::string id = is_long ? field('i', label, entry) : std::string(label.versioned());
            if (headers.empty() && request.range && request.range->from <= entry.length) {
                const std::uint32_t from = entry.part.begin + 1, to = entry.part.end;
                id +=
                    is_reversed(request) ? fmt::format(":c{}-{}", to, from) : fmt::format(":{}-{}", from, to);
            }
            // An ordinal ID stands before the whole header.
            const std::string_view rest = is_long && !parse_ids_ ? label.title() : label.description();
            headers.push_back(rest.empty() ? id : fmt::format("{} {}", id, rest));
        }
        return join(headers, arguments_.has("ctrl_a") ? "\x01" : " >");
    }

    [[nodiscard]] std::string field(char name, const Label& label, const Entry& entry) const {
        switch (name) {
            case 'a':
                return parse_ids_ ? std::string(label.versioned())
                                  : fmt::format("BL_ORD_ID:{}", entry.position);
            case 'i':
                return parse_ids_ ? long_id(label) : fmt::format("{}{}", kOrdinalPrefix, entry.position);
            case 'g':
                return label.gi() != 0 ? std::to_string(label.gi()) : "N/A";
            case 'o':
                return std::to_string(entry.position);
            case 't':
                return std::string(label.title());
            case 'l':
                return std::to_string(entry.length);
            case 'T':
            case 'X':
            case 'e':
                return "0";
            default:
                return name == 'P' ? "-1" : "N/A";
        }
    }

    const Arguments& arguments_;
    std::string format_;
    std::size_t line_length_;
    Alphabet alphabet_;
    bool parse_ids_;
    OutputFile& out_;
};

Request batch_request(const std::vector<std::string>& words, Request request) {
    request.id = words.front();
    for (const std::string& word : std::span(words).subspan(1)) {
        if (word == "plus" || word == "minus") {
            request.is_minus = word == "minus";
            continue;
        }
        request.range = parse_positions(word);
        if (!request.range || request.range->from > request.range->to)
            throw Error(Fault::input,
                        fmt::format("'{}' after '{}' is neither a range nor a strand", word, request.id));
    }
    return request;
}

std::vector<Request> requests_of(const Arguments& arguments, const Request& common) {
    std::vector<Request> requests;
    if (arguments.has("entry")) {
        for (const std::string& id : split(arguments.required("entry"), ", "))
            requests.push_back(batch_request({id}, common));
        if (requests.empty()) arguments.reject("entry", "one or more IDs");
        return requests;
    }
    for (const std::string& line : split(read_list_file(arguments.required("entry_batch")), "\r\n"))
        if (const std::vector<std::string> words = split(line); !words.empty())
            requests.push_back(batch_request(words, common));
    return requests;
}

std::vector<std::uint64_t> find_subjects(const Database& database, const std::string& id) {
    if (!id.starts_with(kOrdinalPrefix)) return database.find(id);
    const auto position = parse_number<std::uint64_t>(id.substr(kOrdinalPrefix.size()));
    if (!position || *position >= database.totals().count) return {};
    return {database.subject_at(*position)};
}

void write_all(const Arguments& arguments, const SequenceInput& input, const Request& request,
               OutputFile& out) {
    EntryWriter writer(arguments, input.alphabet.value_or(Alphabet::protein), input.parse_ids, out);
    std::uint64_t position = 0;
    for (Sequence sequence; input.next(sequence); ++position) {
        const Interval part = request.part_of(sequence.letters.size());
        writer.write({excerpt(sequence, part), part, sequence.letters.size(), position}, request);
    }
}

}  // namespace

std::vector<std::string> write_entries(const Arguments& arguments, const std::vector<Source>& sources,
                                       OutputFile& out, Console& console) {
    const Request common{"", location_of(arguments, "range"), arguments.text("strand") == "minus"};
    if (arguments.text("entry") == "all") {
        write_all(arguments, read_sources(sources, console.warnings()), common, out);
        return {};
    }
    const auto database = open_sources(sources, {.threads = 1}, {.warn = console.warnings()});
    EntryWriter writer(arguments, database->alphabet(), database->info().parse_ids, out);
    std::vector<std::string> missing;
    for (const Request& request : requests_of(arguments, common)) {
        std::vector<std::uint64_t> subjects = find_subjects(*database, request.id);
        if (subjects.empty()) missing.push_back(request.id);
        for (const std::uint64_t subject : subjects) {
            const std::uint64_t length = database->letters_of(subject).size();
            const Interval part = request.part_of(length);
            writer.write({excerpt(*database, subject, part), part, length, database->input_position(subject)},
                         request);
            if (!arguments.has("get_dups")) break;
        }
    }
    return missing;
}

}  // namespace strandline
