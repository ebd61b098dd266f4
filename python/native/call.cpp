#include "python/native/call.hpp"

#include <algorithm>

#include "job/typed_sequence.hpp"
#include "options/search_options.hpp"
#include "options/tables.hpp"
#include "program/text.hpp"

namespace strandline::python {
namespace {

const Commands& all_tables() {
    static const Commands tables = {makedb_table(), search_table(), classify_table(), align_table()};
    return tables;
}

bool is_option(std::string_view name) {
    return std::ranges::any_of(all_tables(), [&](const Command& table) {
        return std::ranges::count(table.options(), name, &Option::name) > 0;
    });
}

}  // namespace

const Command& table_of(std::string_view command) { return find_command(all_tables(), command); }

std::string with_keywords(std::string_view text) {
    std::string out;
    for (std::size_t dashes = text.find("--"); dashes != text.npos; dashes = text.find("--")) {
        out += text.substr(0, dashes);
        text.remove_prefix(dashes + 2);
        const std::string_view name = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-"));
        text.remove_prefix(name.size());
        const bool begins_word = out.empty() || out.back() == ' ' || out.back() == '(';
        out += begins_word && is_option(name) ? replaced(name, '-', "_") : "--" + std::string(name);
    }
    return out.append(text);
}

Call::Call(std::string_view command, const std::vector<std::string>& words)
    : arguments(table_of(command), words),
      command_line("strandline " + std::string(command) + ' ' + join(words, " ")) {}

SearchJob Call::job() const {
    const bool has_operands = aligns();
    SearchJob job = has_operands ? align_settings(arguments) : search_settings(arguments);
    // A database is opened without queries.
    job.queries = has_operands ? arguments.operands()[0] : arguments.text("query").value_or("");
    job.databases = has_operands ? std::vector{arguments.operands()[1]} : arguments.all("db");
    return job;
}

JobSteps Call::steps() const { return aligns() ? align_steps() : JobSteps(); }

SequenceInput read_given(Mailbox& mailbox, const Source& source, bool is_aligned) {
    const std::shared_ptr<std::istream> stream = mailbox.input_stream();
    const MessageSink warn = mailbox.observer().warn;
    SequenceInput input =
        is_aligned ? read_profiles(*stream, source.path, {.warn = warn}) : read_source(*stream, source, warn);
    input.next = [stream, next = std::move(input.next)](Sequence& sequence) { return next(sequence); };
    return input;
}

}  // namespace strandline::python
