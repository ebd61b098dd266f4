#include "scan/seeds/seed_scanner.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>
#include <optional>
#include <utility>

#include "scan/seeds/memory_plan.hpp"
#include "scan/seeds/pair_alignment.hpp"
#include "scan/seeds/pair_extension.hpp"
#include "support/error.hpp"

namespace strandline {
namespace seeds {
namespace {

// Where long sequences are cut, and how far a hit reaches past its part. These shape the output.
constexpr std::uint32_t kQueryPart = 1 << 22, kSubjectPart = 1 << 17, kMargin = 1024;
// These do not.
constexpr std::uint64_t kGroupLetters = 1 << 26, kGroupLettersOfLongSubjects = 1 << 22;
constexpr std::uint64_t kFirstGroupLettersPerHit = 4, kGroupGrowth = 8;
constexpr std::size_t kHitsAtOnce = 4096, kHitsPerShare = 64, kMostGroupTasks = 1 << 16;

// What one thread searches at a time: a part of a long subject, or some short subjects of one length.
struct Piece {
    Part first;
    std::uint64_t first_letter = 0;  // Of the first subject.
    std::uint32_t count = 1;
    bool is_whole = true;
};

// Subjects whose hits are all found before the next ones are begun.
struct SubjectGroup {
    std::uint64_t end = 0, letters = 0;     // The next group begins with subject `end`, or after it.
    std::vector<std::vector<Piece>> tasks;  // The pieces of a task lie so close that they are read as one.
};

// The parts of the queries that make one index.
struct Slice {
    std::vector<Part> parts;
    std::uint64_t letters = 0;  // That they own.
    Range whole_strands;        // Those that have no part in another slice.
};

std::vector<Slice> cut_slices(std::span<const QueryStrand> strands, std::uint32_t margin,
                              std::uint64_t most_letters) {
    std::vector<Slice> slices;
    for (std::size_t strand = 0; strand < strands.size(); ++strand) {
        const std::uint32_t length = strands[strand].profile.length();
        for (const Part& part : parts_of(strand, length, kQueryPart, margin)) {
            if (slices.empty() || slices.back().letters + part.owned.size() > most_letters) {
                const std::uint64_t first_whole = part.owned.begin == 0 ? strand : strand + 1;
                slices.push_back({{}, 0, {first_whole, first_whole}});
            }
            Slice& slice = slices.back();
            slice.parts.push_back(part);
            slice.letters += part.owned.size();
            if (part.owned.end == length) slice.whole_strands.end = strand + 1;
        }
    }
    return slices;
}

class JobScan {
public:
    JobScan(const ChunkSource& source, const SubjectTotals& searched, ThreadPool& pool, const ScanJob& job,
            const WordShape& word, const ExtensionRules& rules, const MemoryPlan& memory)
        : source_(source),
          searched_(searched),
          pool_(pool),
          job_(job),
          memory_(memory),
          margin_(kMargin + word.length),
          rules_(rules),
          search_{source, *job.listener, job.strands,
                  word,   rules_,        FlankBound(job.scoring->matrix, rules_.ungapped_drop())},
          slices_(cut_slices(job.strands, margin_, memory.index_letters)) {
        std::uint64_t whole = 0;
        for (const Slice& slice : slices_) whole += slice.whole_strands.size();
        all_strands_are_whole_ = whole == job.strands.size();
    }

    void run() {
        read_levels();
        std::optional<WordIndex> index;
        std::uint64_t group_letters = memory_.group_hits * kFirstGroupLettersPerHit;
        const std::uint64_t all_letters = job_.subjects.totals().letters;
        for (std::uint64_t next = 0, letters_left = all_letters; job_.subjects.next_run(next);) {
            const SubjectGroup group = plan_group(next, group_letters, letters_left);
            const std::uint64_t subject_letters = slices_.size() == 1 ? all_letters : group.letters;
            std::vector<UngappedHit> waiting;
            held_hits_ = 0;
            for (const Slice& slice : slices_) {
                if (!index || slices_.size() > 1)
                    index.emplace(
                        job_.strands, slice.parts,
                        choose_sampling(search_.word, slice.letters, subject_letters, memory_.index_bytes));
                search_group(group, slice, *index, waiting);
            }
            extend_hits(waiting, {});
            complete_rest(group);
            next = group.end;
            letters_left -= std::min(group.letters, letters_left);
            group_letters = next_group_letters(group);
        }
    }

private:
    // Whether a task's subjects are done with when it has searched them with this slice.
    [[nodiscard]] bool completes(std::span<const Piece> task, const Slice& slice) const {
        return task.front().is_whole && all_strands_are_whole_ && &slice == &slices_.back();
    }

    // Completes the subjects that no task did.
    void complete_rest(const SubjectGroup& group) const {
        Range rest;
        const auto announce = [&] {
            if (rest.size() > 0) job_.listener->complete(std::exchange(rest, {}));
        };
        for (const std::vector<Piece>& task : group.tasks) {
            if (completes(task, slices_.back())) {
                announce();
                continue;
            }
            if (rest.size() == 0) rest.begin = task.front().first.owner;
            rest.end = task.back().first.owner + task.back().count;
        }
        announce();
    }

    // Supposes that hits stay as dense as in the last group.
    [[nodiscard]] std::uint64_t next_group_letters(const SubjectGroup& last) const {
        const double room = static_cast<double>(memory_.group_hits) / (held_hits_ + 1);
        const double letters = last.letters * std::min<double>(room, kGroupGrowth);
        return static_cast<std::uint64_t>(letters) + 1;
    }

    [[nodiscard]] SubjectGroup plan_group(std::uint64_t first, std::uint64_t most_letters,
                                          std::uint64_t letters_left) const {
        std::optional<LengthRun> run = job_.subjects.next_run(first);
        // The hits of long subjects wait for the group's end, so those groups are short.
        const bool is_long = run->length > kSubjectPart;
        const std::uint64_t limit = std::min(
            most_letters, is_long && slices_.size() == 1 ? kGroupLettersOfLongSubjects : kGroupLetters);
        const std::uint64_t task_letters =
            std::min<std::uint64_t>(std::min(limit, letters_left) / (8 * pool_.size()) + 1, kSubjectPart);
        SubjectGroup group;
        Range task;  // The letters of the last task, if more may join it.
        for (; run && group.letters < limit && group.tasks.size() < kMostGroupTasks;
             run = job_.subjects.next_run(group.end)) {
            if (run->length > kSubjectPart) {
                if (!is_long) break;
                run->count = 1;
                for (const Part& part : parts_of(run->first_subject, run->length, kSubjectPart, margin_))
                    group.tasks.push_back({{part, run->first_letter, 1, false}});
                task = {};
            } else {
                if (task.size() == 0 || run->first_letter - task.begin >= task_letters ||
                    run->first_letter > task.end + kLongestGapRead) {
                    group.tasks.emplace_back();
                    task.begin = run->first_letter;
                }
                const std::uint64_t room = task_letters - (run->first_letter - task.begin);
                run->count = std::min(run->count, room / run->length + 1);
                const Interval whole{0, run->length};
                group.tasks.back().push_back({{run->first_subject, whole, whole},
                                              run->first_letter,
                                              static_cast<std::uint32_t>(run->count),
                                              true});
                task.end = run->letters().end;
            }
            group.letters += run->letters().size();
            group.end = run->subjects().end;
        }
        return group;
    }

    // Thresholds shape the output, so they are read once, before they can rise, and for the whole search.
    void read_levels() {
        search_.least_level = std::numeric_limits<int>::max();
        for (std::uint32_t strand = 0; strand < job_.strands.size(); ++strand) {
            const std::uint32_t length = job_.strands[strand].profile.length();
            const int threshold = job_.listener->threshold(strand, searched_.shortest, searched_.longest),
                      trigger = rules_.trigger(length);
            search_.levels.push_back({trigger, rules_.hopeful(length, threshold), threshold});
            search_.least_level = std::min({search_.least_level, trigger, threshold});
        }
    }

    static Range letters_read(std::span<const Piece> task) {
        const Piece &first = task.front(), &last = task.back();
        const std::uint64_t begin = first.first_letter + first.first.loaded.begin;
        return {begin - begin % kPackingUnit,
                last.first_letter + std::uint64_t{last.count} * last.first.loaded.end};
    }

    // Extends the hits of pairs that one task sees whole, and adds the others to `waiting`.
    void search_group(const SubjectGroup& group, const Slice& slice, const WordIndex& index,
                      std::vector<UngappedHit>& waiting) {
        std::mutex mutex;
        std::size_t cut_at = 2 * std::max(waiting.size(), kMaxPairHits);
        pool_.for_each(group.tasks.size(), [&](std::size_t task) {
            if (const std::size_t ahead = task + 4 * pool_.size(); ahead < group.tasks.size())
                source_.prefetch(letters_read(group.tasks[ahead]));
            const std::vector<UngappedHit> hits = search_task(group.tasks[task], slice, index);
            const std::lock_guard lock(mutex);
            waiting.insert(waiting.end(), hits.begin(), hits.end());
            if (waiting.size() < cut_at) return;
            sort_and_cut(waiting);
            cut_at = std::max(cut_at, 2 * waiting.size());
        });
    }

    // Returns the hits that must wait.
    [[nodiscard]] std::vector<UngappedHit> search_task(std::span<const Piece> task, const Slice& slice,
                                                       const WordIndex& index) {
        const Range letters = letters_read(task);
        HitFinder finder(search_, index, letters);
        std::vector<UngappedHit> hits, waiting;
        const auto is_of_whole_pair = [&](const UngappedHit& hit) {
            return task.front().is_whole && hit.strand >= slice.whole_strands.begin &&
                   hit.strand < slice.whole_strands.end;
        };
        Range unextended{task.front().first.owner, task.front().first.owner};
        const auto extend_found = [&] {
            drop_failed_trials(hits, finder.unpacked());
            if (!completes(task, slice)) held_hits_ += hits.size();
            const auto others = std::partition(hits.begin(), hits.end(), is_of_whole_pair);
            waiting.insert(waiting.end(), others, hits.end());
            hits.erase(others, hits.end());
            extend_hits(hits, finder.unpacked());
            if (completes(task, slice)) job_.listener->complete(unextended);
            unextended.begin = unextended.end;
        };
        std::uint64_t searched = 0;
        for (const Piece& piece : task) {
            Part part = piece.first;
            part.text_begin = piece.first_letter + part.loaded.begin - letters.begin;
            for (std::uint32_t i = 0; i < piece.count;
                 ++i, ++part.owner, part.text_begin += part.loaded.size()) {
                finder.find(part, hits);
                searched += part.owned.size();
                unextended.end = part.owner + 1;
                if (hits.size() >= kHitsAtOnce) extend_found();
            }
        }
        if (unextended.size() > 0) extend_found();
        job_.listener->advance(searched * slice.letters, 0);
        return waiting;
    }

    // Most hits are chance ones. Their trials are run while the subject's letters are at hand.
    void drop_failed_trials(std::vector<UngappedHit>& hits, const Unpacked& unpacked) const {
        sort_and_cut(hits);
        HitExtender extender(job_.scoring->matrix, job_.scoring->gaps, rules_, Extender::Paths::omitted);
        std::vector<UngappedHit> kept;
        for (std::span<const UngappedHit> left = hits; !left.empty();) {
            const std::span<const UngappedHit> pair = take_pair(left);
            const SubjectLetters subject(source_, pair[0].subject, unpacked);
            const Letters query = job_.strands[pair[0].strand].profile.letters();
            const int needed = search_.levels[pair[0].strand].hopeful;
            for (const UngappedHit& hit : pair)
                if (hit.score >= needed || pair.size() > kMaxPairHits ||
                    extender.passes_trial(query, subject, hit.region(), needed))
                    kept.push_back(hit);
        }

        hits = std::move(kept);
        job_.listener->advance(0, extender.cells());
    }

    // Takes all the hits of some pairs, and leaves none.
    void extend_hits(std::vector<UngappedHit>& hits, const Unpacked& unpacked) const {
        sort_and_cut(hits);
        std::vector<std::span<const UngappedHit>> shares;
        for (std::span<const UngappedHit> left = hits; !left.empty();) {
            const UngappedHit* const first = left.data();
            for (std::size_t count = 0; count < kHitsPerShare && !left.empty();)
                count += take_pair(left).size();
            shares.emplace_back(first, left.data());
        }
        pool_.for_each(shares.size(), [&](std::size_t share) { extend_share(shares[share], unpacked); });
        hits.clear();
    }

    void extend_share(std::span<const UngappedHit> hits, const Unpacked& unpacked) const {
        HitExtender extender(job_.scoring->matrix, job_.scoring->gaps, rules_, Extender::Paths::omitted);
        std::vector<Candidate> candidates;
        while (!hits.empty()) {
            const std::span<const UngappedHit> pair = take_pair(hits);
            add_candidates(pair, job_.strands[pair[0].strand].profile.letters(),
                           SubjectLetters(source_, pair[0].subject, unpacked),
                           search_.levels[pair[0].strand].threshold, extender, *job_.listener, candidates);
        }
        if (!candidates.empty()) job_.listener->add(candidates);
        job_.listener->advance(0, extender.cells());
    }

    const ChunkSource& source_;
    const SubjectTotals searched_;
    ThreadPool& pool_;
    const ScanJob& job_;
    const MemoryPlan memory_;
    const std::uint32_t margin_;
    const ExtensionRules& rules_;
    HitSearch search_;
    const std::vector<Slice> slices_;
    bool all_strands_are_whole_ = true;
    // Of this group: hits that wait for its end, here or as candidates of subjects that are not yet complete.
    std::atomic<std::uint64_t> held_hits_ = 0;
};

class SeedAligner final : public CpuAligner {
public:
    explicit SeedAligner(const ExtensionRules& rules) : rules_(rules) {}

private:
    [[nodiscard]] PairAlignments align_one(const PairSearch& pair, std::uint64_t /*memory*/) const override {
        return align_candidates(pair, rules_);
    }

    const ExtensionRules& rules_;
};

class SeedScanner final : public Scanner {
public:
    SeedScanner(const ChunkSource& source, const SubjectTotals& searched, const Scoring& scoring,
                ThreadPool& pool, const SeedOptions& options)
        : source_(source),
          searched_(searched),
          pool_(pool),
          word_size_(options.word_size),
          word_(word_shape_of(options)),
          memory_(plan_memory(options.memory)),
          rules_(scoring, searched.letters, options) {}

    void scan(const ScanJob& job) override {
        if (!job.subjects.empty()) JobScan(source_, searched_, pool_, job, word_, rules_, memory_).run();
    }

    [[nodiscard]] const Aligner& aligner() const override { return aligner_; }

    [[nodiscard]] std::uint64_t batch_letters(std::uint64_t /*subject_letters*/) const override {
        return memory_.batch_letters;
    }

    [[nodiscard]] ScannerReport report() const override {
        constexpr double kCellsPerThreadSecond = 2e13;
        return {.device = "CPU (seeds of " + std::to_string(word_size_) + " bases)",
                .is_exact = false,
                .typical_cells_per_second = kCellsPerThreadSecond * pool_.size()};
    }

private:
    const ChunkSource& source_;
    const SubjectTotals searched_;
    ThreadPool& pool_;
    unsigned word_size_;
    WordShape word_;
    MemoryPlan memory_;
    ExtensionRules rules_;
    SeedAligner aligner_{rules_};
};

}  // namespace
}  // namespace seeds

std::unique_ptr<Scanner> make_seed_scanner(const ChunkSource& source, const SubjectTotals& searched,
                                           const Scoring& scoring, ThreadPool& pool,
                                           const SeedOptions& options) {
    if (scoring.matrix.alphabet != Alphabet::dna)
        throw Error(Fault::usage, "word seeds serve only searches of DNA against DNA");
    return std::make_unique<seeds::SeedScanner>(source, searched, scoring, pool, options);
}

}  // namespace strandline
