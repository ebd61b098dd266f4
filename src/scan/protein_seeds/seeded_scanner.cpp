#include "scan/protein_seeds/seeded_scanner.hpp"

#include <algorithm>
#include <mutex>

#include "scan/protein_seeds/finder.hpp"
#include "scan/protein_seeds/full_scans.hpp"

namespace strandline {
namespace protein_seeds {
namespace {

// Stands between a finder and the search. It holds back the long pairs, of which only a window was scored.
class LongPairCatcher final : public ScanListener {
public:
    explicit LongPairCatcher(const ScanJob& job) : job_(job), passed_on_(job.subjects.bounds().begin) {}

    [[nodiscard]] int threshold(std::uint32_t strand, std::uint32_t shortest,
                                std::uint32_t longest) const override {
        return job_.listener->threshold(strand, shortest, longest);
    }

    void add(std::span<const Candidate> candidates) override {
        const auto is_long = [](const Candidate& one) { return one.score == kUnknownScore; };
        if (std::ranges::none_of(candidates, is_long)) return job_.listener->add(candidates);
        std::vector<Candidate> whole;
        std::ranges::remove_copy_if(candidates, std::back_inserter(whole), is_long);
        job_.listener->add(whole);
        const std::lock_guard lock(mutex_);
        for (const Candidate& one : candidates) {
            if (!is_long(one)) continue;
            const Interval strands = job_.frames_stand_alone ? Interval{one.strand, one.strand + 1}
                                                             : strands_of_query(job_, one.strand);
            for (std::uint32_t strand = strands.begin; strand < strands.end; ++strand)
                long_pairs_.push_back({job_.frames_stand_alone ? one.frame : 0, strand, one.subject});
            first_unfinished_ = std::min(first_unfinished_, one.subject);
        }
        if (long_pairs_.size() > 2 * distinct_) drop_repeats();
    }

    // The finder has done these and all before them. Only the last pass completes a subject, and none from
    // the first long pair on.
    void complete(Range subjects) override {
        std::unique_lock lock(mutex_);
        const Range done{passed_on_, std::min(subjects.end, first_unfinished_)};
        if (!is_last_pass || done.end <= done.begin) return;
        passed_on_ = done.end;
        lock.unlock();
        job_.listener->complete(done);
    }

    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) override {
        job_.listener->advance(scanned_cells, rescored_cells);
    }

    void finish(Scanner& full) {
        drop_repeats();
        scan_long_pairs(full, job_, long_pairs_);
        job_.listener->complete({passed_on_, job_.subjects.bounds().end});
    }

    bool is_last_pass = false;

private:
    void drop_repeats() {
        std::ranges::sort(long_pairs_);
        long_pairs_.erase(std::unique(long_pairs_.begin(), long_pairs_.end()), long_pairs_.end());
        distinct_ = long_pairs_.size();
    }

    const ScanJob& job_;
    std::mutex mutex_;
    std::vector<LongPair> long_pairs_;
    std::size_t distinct_ = 0;
    std::uint64_t passed_on_, first_unfinished_ = std::numeric_limits<std::uint64_t>::max();
};

class SeededScanner final : public Scanner {
public:
    SeededScanner(Scanner& full, SeedLevel level, ThreadPool& pool, std::uint64_t memory)
        : full_(full),
          level_(level),
          rules_(seed_rules(level)),
          pool_(pool),
          memory_(memory),
          finder_(full.seed_finder(memory / 4 * 3)) {}

    void scan(const ScanJob& job) override {
        if (job.subjects.empty()) return;
        LongPairCatcher catcher(job);
        ScanJob seeded = job;
        seeded.listener = &catcher;
        std::vector<std::uint32_t> too_short;
        QueryText text;
        for (Interval query; query.end < job.strands.size();) {
            query = strands_of_query(job, query.end);
            const auto [shortest, longest] = lengths_of(job.strands.subspan(query.begin, query.size()));
            if (shortest < kShortestSeeded) {
                for (std::uint32_t strand = query.begin; strand < query.end; ++strand)
                    too_short.push_back(strand);
            } else if (longest <= job.whole_pair_limit) {
                make_room(query.size(), longest, seeded, text);
                for (std::uint32_t strand = query.begin; strand < query.end; ++strand)
                    text.add(strand, {0, job.strands[strand].profile.length()}, query.begin);
            } else {
                add_windows(query, seeded, text);
            }
        }
        scan_strands(full_, job, too_short);
        catcher.is_last_pass = true;
        run_pass(seeded, text);
        catcher.finish(full_);
    }

    [[nodiscard]] const Aligner& aligner() const override { return full_.aligner(); }

    // Each pass looks up every seed of the subjects, however few the queries are.
    [[nodiscard]] std::uint64_t batch_letters(std::uint64_t /*subject_letters*/) const override {
        return (std::uint64_t{1} << 27) / (level_ == SeedLevel::fast     ? 8
                                           : level_ == SeedLevel::faster ? 2
                                                                         : 1);
    }

    [[nodiscard]] ScannerReport report() const override { return full_.report(); }

private:
    static std::pair<std::uint32_t, std::uint32_t> lengths_of(std::span<const QueryStrand> strands) {
        const auto [shortest, longest] = std::ranges::minmax(
            strands, {}, [](const QueryStrand& strand) { return strand.profile.length(); });
        return {shortest.profile.length(), longest.profile.length()};
    }

    void add_windows(Interval query, const ScanJob& job, QueryText& text) {
        for (std::uint32_t strand = query.begin; strand < query.end; ++strand) {
            for (const Interval window : windows_of(job.strands[strand].profile.length(), kWindowing)) {
                make_room(1, window.size(), job, text);
                text.add(strand, window, kLongSequence);
            }
        }
    }

    // Runs the text so far, unless so many more segments of this length fit.
    void make_room(std::uint32_t count, std::uint32_t length, const ScanJob& job, QueryText& text) {
        constexpr std::uint64_t kBytesPerSegment = 2 * sizeof(TextSegment) + 12;  // Vectors have spare room.
        constexpr std::uint64_t kLongestText = 1 << 30;
        if (text.segments.empty()) return;
        const std::uint64_t bytes = text.size() + std::uint64_t{count} * (length + kSpacing) + kTextBlock;
        const std::uint64_t segments = text.segments.size() + count;
        if (bytes > kLongestText || bytes + segments * kBytesPerSegment > memory_ / 4 ||
            !finder_->make_room(job, rules_, bytes, segments))
            run_pass(job, text);
    }

    // Leaves the text empty.
    void run_pass(const ScanJob& job, QueryText& text) {
        if (text.segments.empty()) return;
        text.fill(job, rules_, pool_);
        finder_->find(job, rules_, text);
        text = {};
    }

    Scanner& full_;
    const SeedLevel level_;
    const SeedRules rules_;
    ThreadPool& pool_;
    const std::uint64_t memory_;
    const std::shared_ptr<SeedFinder> finder_;
};

}  // namespace
}  // namespace protein_seeds

std::unique_ptr<Scanner> make_seeded_scanner(Scanner& full, SeedLevel level, ThreadPool& pool,
                                             std::uint64_t memory) {
    return std::make_unique<protein_seeds::SeededScanner>(full, level, pool, memory);
}

}  // namespace strandline
