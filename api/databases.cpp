#include "api/databases.hpp"

#include <algorithm>

#include "index/joined_database.hpp"
#include "support/stopwatch.hpp"

namespace strandline {
namespace {

SequenceStream observed(const SequenceInput& input, const Observer& observer) {
    constexpr double kSecondsBetweenCalls = 0.02;
    if (!observer.reading) return input.next;
    return [&input, &observer, clock = Stopwatch(), done = ReadingProgress()](Sequence& sequence) mutable {
        if (!input.next(sequence)) return false;
        done.letters += sequence.letters.size();
        if (done.sequences++ > 0 && clock.seconds() < kSecondsBetweenCalls) return true;
        clock = {};
        if (input.share_read)
            done.share = std::min(input.share_read(done.sequences), 1.0);  // Files may grow.
        observer.reading(done);
        return true;
    };
}

BuildOptions build_options(const SequenceInput& input, std::uint64_t memory, const Observer& observer) {
    return {.alphabet = input.alphabet.value_or(Alphabet::protein),
            .title = input.title,
            .parse_ids = input.parse_ids,
            .memory = memory,
            .warn = observer.warn,
            .on_writing = observer.writing};
}

// Each is one Strandline file, or neighbours that are packed together.
std::vector<std::vector<Source>> groups_of(const std::vector<Source>& sources) {
    const auto is_ours = [](const Source& source) { return source.kind == Source::Kind::strandline; };
    std::vector<std::vector<Source>> groups;
    for (const Source& source : sources) {
        if (groups.empty() || is_ours(source) || is_ours(groups.back().back())) groups.emplace_back();
        groups.back().push_back(source);
    }
    return groups;
}

std::shared_ptr<const Database> open_group(const std::vector<Source>& group, bool is_alone,
                                           const Hardware& hardware, Observer observer) {
    const Source& first = group.front();
    if (first.kind == Source::Kind::strandline) return open_strandline(first, database_memory(hardware));
    const SequenceInput input = read_sources(group, observer.warn);
    const bool is_as_in_blast = first.role == Source::Role::blast_subjects;
    if (is_as_in_blast) observer.warn = nullptr;
    return pack(is_alone && !is_as_in_blast ? never_empty(input) : input, hardware, observer);
}

}  // namespace

std::shared_ptr<const Database> open_databases(const std::vector<std::string>& names,
                                               const Hardware& hardware, const Observer& observer) {
    return open_sources(locate_databases(names), hardware, observer);
}

std::shared_ptr<const Database> open_sources(const std::vector<Source>& sources, const Hardware& hardware,
                                             const Observer& observer) {
    if (sources.empty()) throw Error(Fault::usage, "no database was named");
    const std::vector<std::vector<Source>> groups = groups_of(sources);
    if (groups.size() == 1) return open_group(sources, true, hardware, observer);

    Hardware each = hardware;
    each.memory = (hardware.memory + groups.size() - 1) / groups.size();
    std::vector<std::shared_ptr<const Database>> members;
    for (const std::vector<Source>& group : groups) {
        std::shared_ptr<const Database> member = open_group(group, false, each, observer);
        if (member->totals().count == 0 && group.front().kind != Source::Kind::strandline) continue;
        if (!members.empty())
            require_same_type(group.front(), member->alphabet(), members.front()->alphabet());
        members.push_back(std::move(member));
    }
    return join_databases(std::move(members), names_of(sources), {.memory = database_memory(hardware)});
}

std::shared_ptr<const Database> pack(const SequenceInput& input, const Hardware& hardware,
                                     const Observer& observer) {
    ThreadPool pool(search_threads(hardware));
    return build_temporary_database(observed(input, observer),
                                    build_options(input, database_memory(hardware), observer), pool);
}

BuildTotals make_database(const SequenceInput& input, const std::string& path, const Hardware& hardware,
                          const Observer& observer) {
    ThreadPool pool(all_threads(hardware));
    return build_database(observed(input, observer), path,
                          build_options(input, builder_memory(hardware), observer), pool);
}

}  // namespace strandline
