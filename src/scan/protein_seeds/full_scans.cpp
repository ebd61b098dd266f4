#include "scan/protein_seeds/full_scans.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace strandline::protein_seeds {
namespace {

// Runs some strands of a job as a job of their own.
class PartialJob final : public ScanListener {
public:
    // If `wanted` is given, other pairs are dropped, and all cells count as rescored.
    PartialJob(const ScanJob& whole, const std::vector<std::uint32_t>& strands,
               const std::vector<LongPair>* wanted, int frame)
        : whole_(whole), numbers_(strands), wanted_(wanted), frame_(frame) {}

    void run(Scanner& scanner, const SubjectSet& subjects) {
        std::vector<QueryStrand> strands;
        strands.reserve(numbers_.size());
        for (const std::uint32_t number : numbers_) strands.push_back(whole_.strands[number]);
        ScanJob part = whole_;
        part.strands = strands;
        part.subjects = subjects;
        part.listener = this;
        part.only_frame = frame_;
        scanner.scan(part);
    }

    [[nodiscard]] int threshold(std::uint32_t strand, std::uint32_t shortest,
                                std::uint32_t longest) const override {
        return whole_.listener->threshold(numbers_[strand], shortest, longest);
    }

    void add(std::span<const Candidate> candidates) override {
        std::vector<Candidate> kept;
        for (Candidate candidate : candidates) {
            candidate.strand = numbers_[candidate.strand];
            const LongPair pair{frame_, candidate.strand, candidate.subject};
            if (wanted_ == nullptr || std::ranges::binary_search(*wanted_, pair)) kept.push_back(candidate);
        }
        whole_.listener->add(kept);
    }

    void complete(Range /*subjects*/) override {}

    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) override {
        if (wanted_ != nullptr) rescored_cells += std::exchange(scanned_cells, 0);
        whole_.listener->advance(scanned_cells, rescored_cells);
    }

private:
    const ScanJob& whole_;
    const std::vector<std::uint32_t>& numbers_;
    const std::vector<LongPair>* wanted_;
    int frame_;
};

// Strands and subjects, in one frame or in all, that are scanned all against all.
class Rectangle {
public:
    explicit Rectangle(const ScanJob& job) : job_(job) {}

    void add(LongPair pair) {
        frame_ = pair.frame;
        if (strands_.insert(pair.strand).second) query_letters_ += job_.strands[pair.strand].profile.length();
        if (subjects_.insert(pair.subject).second)
            subject_letters_ += job_.subjects.catalog().letters_of(pair.subject).size();
    }

    [[nodiscard]] double cells() const { return query_letters_ * subject_letters_; }

    // Leaves it empty.
    void scan(Scanner& full, const std::vector<LongPair>& wanted) {
        if (subjects_.empty()) return;
        const std::vector<std::uint32_t> strands(strands_.begin(), strands_.end());
        const std::vector<std::uint64_t> subjects(subjects_.begin(), subjects_.end());
        PartialJob(job_, strands, &wanted, frame_).run(full, job_.subjects.only(subjects));
        strands_.clear();
        subjects_.clear();
        query_letters_ = subject_letters_ = 0;
    }

private:
    const ScanJob& job_;
    std::set<std::uint32_t> strands_;
    std::set<std::uint64_t> subjects_;
    int frame_ = 0;
    double query_letters_ = 0, subject_letters_ = 0;
};

// Each long sequence is scanned with its partners. Where those are too few to keep the device busy for a
// moment, the next ones join in.
template <class Side>
void scan_by(Side LongPair::*long_side, std::vector<LongPair> pairs, Scanner& full, const ScanJob& job,
             const std::vector<LongPair>& wanted) {
    constexpr double kShortestScanSeconds = 0.001;
    const double enough = kShortestScanSeconds * full.report().typical_cells_per_second;
    std::ranges::sort(pairs, {},
                      [&](const LongPair& pair) { return std::pair(pair.frame, pair.*long_side); });
    Rectangle rectangle(job);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (i > 0 && (pairs[i].frame != pairs[i - 1].frame ||
                      (rectangle.cells() > enough && pairs[i].*long_side != pairs[i - 1].*long_side)))
            rectangle.scan(full, wanted);
        rectangle.add(pairs[i]);
    }
    rectangle.scan(full, wanted);
}

}  // namespace

Interval strands_of_query(const ScanJob& job, std::uint32_t strand) {
    const auto is_sibling = [&](std::uint32_t other) {
        return other < job.strands.size() && job.strands[other].query == job.strands[strand].query;
    };
    Interval found{strand, strand + 1};
    while (found.begin > 0 && is_sibling(found.begin - 1)) --found.begin;
    while (is_sibling(found.end)) ++found.end;
    return found;
}

void scan_strands(Scanner& full, const ScanJob& job, const std::vector<std::uint32_t>& strands) {
    if (!strands.empty()) PartialJob(job, strands, nullptr, 0).run(full, job.subjects);
}

void scan_long_pairs(Scanner& full, const ScanJob& job, const std::vector<LongPair>& pairs) {
    std::vector<LongPair> by_query, by_subject;
    for (const LongPair pair : pairs) {
        const bool has_long_subject =
            job.subjects.catalog().letters_of(pair.subject).size() > job.whole_pair_limit;
        (has_long_subject ? by_subject : by_query).push_back(pair);
    }
    scan_by(&LongPair::strand, std::move(by_query), full, job, pairs);
    scan_by(&LongPair::subject, std::move(by_subject), full, job, pairs);
}

}  // namespace strandline::protein_seeds
