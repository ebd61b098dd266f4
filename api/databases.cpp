#include "api/databases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

BuildOptions build_options(const SequenceInput& input, std::uint64_t memory, const Observer& observer,
                           const TaxonInputs& taxa = {}) {
    return {.alphabet = input.alphabet.value_or(Alphabet::protein),
            .title = input.title,
            .parse_ids = input.parse_ids,
            .memory = memory,
            .warn = observer.warn,
            .on_writing = observer.writing,
            .taxa = open_taxon_inputs(taxa, input, observer.warn)};
}

// Opens sources one after the other. Each database becomes a member as it is; neighbouring sequence files are
// packed together.
class Members {
public:
    // Half of what a process may usually have open.
    static constexpr std::size_t kMostOpenFiles = 512;

    Members(const Hardware& hardware, const Observer& observer) : hardware_(hardware), observer_(observer) {}

    void add(const Source& source) {
        if (source.kind == Source::Kind::sequence_file || members_.size() >= kMostOpenFiles)
            return waiting_.push_back(source);
        pack_waiting();
        admit(source, open_in_place(source, database_memory(hardware_)));
    }

    [[nodiscard]] std::vector<std::shared_ptr<const Database>> take() {
        pack_waiting();
        return std::move(members_);
    }

private:
    void pack_waiting() {
        if (waiting_.empty()) return;
        const std::vector<Source> sources = std::exchange(waiting_, {});
        SequenceInput input = read_sources(sources, observer_.warn);
        Observer observer = observer_;
        if (sources.front().role == Source::Role::blast_subjects) observer.warn = nullptr;
        // Without a sequence it may have no type, and is packed only for the sake of warnings.
        if (auto packed = pack(input, hardware_, observer); input.alphabet)
            admit(sources.front(), std::move(packed));
    }

    void admit(const Source& source, std::shared_ptr<const Database> member) {
        if (!members_.empty()) require_same_type(source, member->alphabet(), members_.front()->alphabet());
        members_.push_back(std::move(member));
    }

    const Hardware& hardware_;
    const Observer& observer_;
    std::vector<std::shared_ptr<const Database>> members_;
    std::vector<Source> waiting_;
};

}  // namespace

std::shared_ptr<const Database> open_databases(const std::vector<std::string>& names,
                                               const Hardware& hardware, const Observer& observer) {
    return open_sources(locate_databases(names), hardware, observer);
}

std::shared_ptr<const Database> open_sources(const std::vector<Source>& sources, const Hardware& hardware,
                                             const Observer& observer) {
    if (sources.empty()) throw Error(Fault::usage, "no database was named");
    if (are_one_blast_database(sources)) return open_blast(sources, database_memory(hardware));
    const std::size_t databases =
        sources.size() - std::ranges::count(sources, Source::Kind::sequence_file, &Source::kind);
    // The members share the memory. There may be a packed one on either side of each database.
    const std::size_t shares = std::min({sources.size(), 2 * databases + 1, Members::kMostOpenFiles + 1});
    Hardware each = hardware;
    each.memory = (hardware.memory + shares - 1) / shares;
    Members opened(each, observer);
    for (const Source& source : sources) opened.add(source);
    std::vector<std::shared_ptr<const Database>> members = opened.take();

    const bool may_be_empty = databases > 0 || sources.front().role == Source::Role::blast_subjects;
    if (members.empty() || (!may_be_empty && members.front()->totals().count == 0))
        throw Error(Fault::input, (members.empty() ? names_of(sources) : members.front()->info().title) +
                                      ": holds no sequence");
    if (members.size() == 1) return members.front();
    auto joined = std::make_shared<JoinedDatabase>(std::move(members), names_of(sources),
                                                   OpenOptions{.memory = database_memory(hardware)});
    if (joined->has_mixed_taxa() && observer.warn)
        observer.warn(fmt::format("{}: {}, so this search has no taxa", names_of(sources), kMixedTaxa));
    return joined;
}

std::shared_ptr<const Database> pack(const SequenceInput& input, const Hardware& hardware,
                                     const Observer& observer) {
    ThreadPool pool(search_threads(hardware));
    return build_temporary_database(observed(input, observer),
                                    build_options(input, database_memory(hardware), observer), pool);
}

BuildTotals make_database(const SequenceInput& input, const std::string& path, const Hardware& hardware,
                          const Observer& observer, const TaxonInputs& taxa) {
    ThreadPool pool(all_threads(hardware));
    return build_database(observed(input, observer), path,
                          build_options(input, builder_memory(hardware), observer, taxa), pool);
}

}  // namespace strandline
