#include "search/seeds/seed_scanner.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <optional>

#include "search/seeds/pair_alignment.hpp"
#include "search/seeds/pair_extension.hpp"
#include "support/error.hpp"

namespace strandline {
namespace seeds {
namespace {

// Where long sequences are cut, and how far a hit reaches past its part. These shape the output.
constexpr std::uint32_t kQueryPart = 1 << 22, kSubjectPart = 1 << 17, kMargin = 1024;
// These do not. Queries with more letters than one index takes are indexed in turn, for each wave anew.
constexpr std::uint64_t kIndexLetters = 1 << 24;
constexpr std::uint64_t kWaveLetters = 1 << 26, kWaveLettersOfLongSubjects = 1 << 22;
constexpr std::size_t kHitsAtOnce = 4096, kHitsPerShare = 64;

// What one thread searches at a time: a part of a long subject, or some short subjects of one length.
struct Piece {
    Part first;
    std::uint64_t first_letter = 0;  // Of the first subject.
    std::uint32_t count = 1;
    bool is_whole = true;
};

// Subjects whose hits are all found before the next ones are begun.
struct Wave {
    Range subjects;
    std::vector<std::vector<Piece>> tasks;  // The pieces of a task lie end to end.
};

class JobScan {
public:
    JobScan(const SubjectSource& source, ThreadPool& pool, const ScanJob& job, unsigned word_size)
        : source_(source),
          pool_(pool),
          job_(job),
          margin_(kMargin + word_size),
          rules_(job.scoring->matrix, job.scoring->gaps, source.letter_count(), word_size),
          search_{source,    *job.listener, job.strands,
                  word_size, rules_,        FlankBound(job.scoring->matrix, rules_.ungapped_drop())} {
        std::uint64_t letters = kIndexLetters;
        for (std::size_t strand = 0; strand < job.strands.size(); ++strand) {
            const std::uint32_t length = job.strands[strand].profile.length();

            for (const Part& part : parts_of(strand, length, kQueryPart, margin_)) {
                if (letters >= kIndexLetters) {
                    slices_.emplace_back();
                    letters = 0;
                }
                slices_.back().push_back(part);
                letters += part.loaded.size() + 1;
            }
        }
    }

    void run() {
        read_levels();
        std::optional<WordIndex> index;
        for (std::uint64_t next = job_.subjects.begin; next < job_.subjects.end;) {
            const Wave wave = plan_wave(next);

            const std::uint64_t subject_letters =
                letters_of(slices_.size() == 1 ? job_.subjects : wave.subjects).size();
            std::vector<Hit> hits;
            for (const std::vector<Part>& slice : slices_) {
                std::uint64_t query_letters = 0;
                for (const Part& part : slice) query_letters += part.owned.size();
                if (!index || slices_.size() > 1)
                    index.emplace(job_.strands, slice,
                                  choose_sampling(search_.word_size, query_letters, subject_letters));
                search_wave(wave, *index, query_letters, hits);
            }
            extend_hits(hits, {});
            job_.listener->complete(wave.subjects);
            next = wave.subjects.end;
        }
    }

private:
    [[nodiscard]] Range letters_of(Range subjects) const {
        return {source_.letters_of(subjects.begin).begin, source_.letters_of(subjects.end - 1).end};
    }

    [[nodiscard]] Wave plan_wave(std::uint64_t first) const {
        const std::uint64_t left = letters_of({first, job_.subjects.end}).size();
        const std::uint64_t task_letters =
            std::min<std::uint64_t>(left / (8 * pool_.size()) + 1, kSubjectPart);
        // The hits of long subjects wait for the wave's end, so those waves are short.
        const bool is_long = source_.letters_of(first).size() > kSubjectPart;
        const std::uint64_t limit =
            is_long && slices_.size() == 1 ? kWaveLettersOfLongSubjects : kWaveLetters;
        const std::span<const LengthRun> runs = source_.length_runs();
        auto run = std::ranges::upper_bound(runs, first, {}, &LengthRun::first_subject) - 1;
        Wave wave{{first, first}, {}};
        std::uint64_t& next = wave.subjects.end;
        for (std::uint64_t letters = 0, in_task = task_letters;
             next < job_.subjects.end && letters < limit;) {
            if (next == run->first_subject + run->count) ++run;
            const std::uint64_t first_letter = run->first_letter + (next - run->first_subject) * run->length;
            std::uint32_t count = 1;
            if (run->length > kSubjectPart) {
                for (const Part& part : parts_of(next, run->length, kSubjectPart, margin_))
                    wave.tasks.push_back({{part, first_letter, 1, false}});
            } else {
                if (in_task >= task_letters) {
                    wave.tasks.emplace_back();
                    in_task = 0;
                }
                count = std::min({(task_letters - in_task) / std::max(run->length, 1U) + 1,
                                  job_.subjects.end - next, run->first_subject + run->count - next});
                wave.tasks.back().push_back(
                    {{next, {0, run->length}, {0, run->length}}, first_letter, count, true});
                in_task += std::uint64_t{count} * run->length;
            }
            letters += std::uint64_t{count} * run->length;
            next += count;
        }
        return wave;
    }

    // Thresholds shape the output, so they are read once, before they can rise, and for the whole database.
    void read_levels() {
        const std::uint32_t longest = source_.length_runs().front().length,
                            shortest = source_.length_runs().back().length;
        search_.least_level = std::numeric_limits<int>::max();
        for (std::uint32_t strand = 0; strand < job_.strands.size(); ++strand) {
            const std::uint32_t length = job_.strands[strand].profile.length();
            const int threshold = job_.listener->threshold(strand, shortest, longest),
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
    void search_wave(const Wave& wave, const WordIndex& index, std::uint64_t query_letters,
                     std::vector<Hit>& waiting) const {
        std::mutex mutex;
        std::size_t cut_at = 2 * std::max(waiting.size(), kMaxPairHits);
        pool_.for_each(wave.tasks.size(), [&](std::size_t task) {
            if (const std::size_t ahead = task + 4 * pool_.size(); ahead < wave.tasks.size())
                source_.prefetch(letters_read(wave.tasks[ahead]));
            const std::vector<Hit> hits = search_task(wave.tasks[task], index, query_letters);
            const std::lock_guard lock(mutex);
            waiting.insert(waiting.end(), hits.begin(), hits.end());
            if (waiting.size() < cut_at) return;
            sort_and_cut(waiting);
            cut_at = std::max(cut_at, 2 * waiting.size());
        });
    }

    [[nodiscard]] std::vector<Hit> search_task(std::span<const Piece> task, const WordIndex& index,
                                               std::uint64_t query_letters) const {
        const Range letters = letters_read(task);
        HitFinder finder(search_, index, letters);
        std::vector<Hit> hits;
        const bool sees_whole_pairs = task.front().is_whole && slices_.size() == 1;
        const auto settle = [&] {
            drop_failed_trials(hits, finder.unpacked());
            if (sees_whole_pairs) extend_hits(hits, finder.unpacked());
        };
        std::uint64_t searched = 0;
        for (const Piece& piece : task) {
            Part part = piece.first;
            part.text_begin = piece.first_letter + part.loaded.begin - letters.begin;
            for (std::uint32_t i = 0; i < piece.count;
                 ++i, ++part.owner, part.text_begin += part.loaded.size()) {
                finder.find(part, hits);
                searched += part.owned.size();
                if (sees_whole_pairs && hits.size() >= kHitsAtOnce) settle();
            }
        }
        settle();
        job_.listener->advance(searched * query_letters, 0);
        return hits;
    }

    // Most hits are chance ones. Their trials are run while the subject's letters are at hand.
    void drop_failed_trials(std::vector<Hit>& hits, const Unpacked& unpacked) const {
        sort_and_cut(hits);
        Extender extender(job_.scoring->matrix, job_.scoring->gaps, rules_, Extender::Paths::omitted);
        std::vector<Hit> kept;
        for (std::span<const Hit> left = hits; !left.empty();) {
            const std::span<const Hit> pair = take_pair(left);
            const SubjectLetters subject(source_, pair[0].subject, unpacked);
            const Letters query = job_.strands[pair[0].strand].profile.letters;
            const int needed = search_.levels[pair[0].strand].hopeful;
            for (const Hit& hit : pair)
                if (hit.score >= needed || pair.size() > kMaxPairHits ||
                    extender.passes_trial(query, subject, hit.region(), needed))
                    kept.push_back(hit);
        }

        hits = std::move(kept);
        job_.listener->advance(0, extender.cells());
    }

    // Takes all the hits of some pairs, and leaves none.
    void extend_hits(std::vector<Hit>& hits, const Unpacked& unpacked) const {
        sort_and_cut(hits);
        std::vector<std::span<const Hit>> shares;
        for (std::span<const Hit> left = hits; !left.empty();) {
            const Hit* const first = left.data();
            for (std::size_t count = 0; count < kHitsPerShare && !left.empty();)
                count += take_pair(left).size();
            shares.emplace_back(first, left.data());
        }
        pool_.for_each(shares.size(), [&](std::size_t share) { extend_share(shares[share], unpacked); });
        hits.clear();
    }

    void extend_share(std::span<const Hit> hits, const Unpacked& unpacked) const {
        Extender extender(job_.scoring->matrix, job_.scoring->gaps, rules_, Extender::Paths::omitted);
        std::vector<Candidate> candidates;
        while (!hits.empty()) {
            const std::span<const Hit> pair = take_pair(hits);
            add_candidates(pair, job_.strands[pair[0].strand].profile.letters,
                           SubjectLetters(source_, pair[0].subject, unpacked),
                           search_.levels[pair[0].strand].threshold, extender, *job_.listener, candidates);
        }
        if (!candidates.empty()) job_.listener->add(candidates);
        job_.listener->advance(0, extender.cells());
    }

    const SubjectSource& source_;
    ThreadPool& pool_;
    const ScanJob& job_;
    const std::uint32_t margin_;
    const ExtensionRules rules_;
    HitSearch search_;
    std::vector<std::vector<Part>> slices_;  // Of the queries; each makes one index.
};

class SeedScanner final : public Scanner {
public:
    SeedScanner(const SubjectSource& source, ThreadPool& pool, unsigned word_size)
        : source_(source), pool_(pool), word_size_(word_size) {}

    void scan(const ScanJob& job) override {
        if (job.subject_code || job.scoring->matrix.alphabet != Alphabet::dna)
            throw Error(Fault::usage, "word seeds serve only searches of DNA against DNA");
        if (job.subjects.size() > 0) JobScan(source_, pool_, job, word_size_).run();
    }

    [[nodiscard]] PairAlignments align(const PairSearch& pair) const override {
        return align_candidates(
            pair, ExtensionRules(*pair.query.matrix, pair.gaps, source_.letter_count(), word_size_));
    }

    [[nodiscard]] std::uint64_t batch_letters() const override { return kIndexLetters / 4; }

    [[nodiscard]] ScannerReport report() const override {
        constexpr double kCellsPerThreadSecond = 2e13;
        return {.device = "CPU (seeds of " + std::to_string(word_size_) + " bases)",
                .is_exact = false,
                .typical_cells_per_second = kCellsPerThreadSecond * pool_.size()};
    }

private:
    const SubjectSource& source_;
    ThreadPool& pool_;
    unsigned word_size_;
};

}  // namespace
}  // namespace seeds

std::unique_ptr<Scanner> make_seed_scanner(const SubjectSource& source, ThreadPool& pool,
                                           const SeedOptions& options) {
    if (options.word_size < kMinWordSize || options.word_size > kMaxWordSize)
        throw Error(Fault::usage, "the word size must be from " + std::to_string(kMinWordSize) + " to " +
                                      std::to_string(kMaxWordSize));
    return std::make_unique<seeds::SeedScanner>(source, pool, options.word_size);
}

}  // namespace strandline
