#include "search/hit_list.hpp"

#include <algorithm>
#include <tuple>

namespace strandline {
namespace {

struct Waiting {
    Rank best_case;
    std::span<const Candidate> candidates;
};

std::vector<Waiting> line_up(std::vector<Candidate>& candidates, const Finisher& finisher) {
    const auto key = [](const Candidate& one) {
        return std::tie(one.subject, one.strand, one.frame, one.region, one.score);
    };
    std::ranges::sort(candidates, {}, key);
    const auto same = [&](const Candidate& a, const Candidate& b) { return key(a) == key(b); };
    candidates.erase(std::unique(candidates.begin(), candidates.end(), same), candidates.end());
    std::vector<Waiting> line;
    for (const auto subject : stretches(candidates, [](const Candidate& one) { return one.subject; }))
        if (const std::optional<Rank> rank = finisher.best_case(subject)) line.push_back({*rank, subject});
    std::stable_sort(line.begin(), line.end(),
                     [](const Waiting& a, const Waiting& b) { return a.best_case < b.best_case; });
    return line;
}

}  // namespace

std::optional<Rank> HitList::bar() const {
    return size_ != 0 && hits_.size() == size_ ? std::optional(Rank(hits_.back())) : std::nullopt;
}

void HitList::settle(std::vector<Candidate> candidates, const Finisher& finisher, ThreadPool& pool,
                     const std::function<void()>& poll) {
    constexpr std::size_t kLargestWave = 4096;  // Bounds the hits that are held only to be dropped.
    const std::vector<Waiting> line = line_up(candidates, finisher);
    // The first wave would just fill the list. Later ones grow, but hold only subjects that may pass the bar.
    std::size_t wave_size =
        size_ == 0 ? line.size() : std::clamp<std::size_t>(size_ - hits_.size(), 1, kLargestWave);
    for (std::span<const Waiting> left = line; !left.empty();
         wave_size = std::min(2 * wave_size, kLargestWave)) {
        if (const std::optional<Rank> last = bar()) {
            const auto may_pass = [&](const Waiting& subject) { return subject.best_case < *last; };
            left = {left.begin(), std::ranges::partition_point(left, may_pass)};
        }
        std::vector<FinishedSubject> finished(std::min(wave_size, left.size()));
        pool.for_each(finished.size(), [&](std::size_t i) {
            poll();
            finished[i] = finisher.finish(left[i].candidates);
        });
        left = left.subspan(finished.size());
        insert(std::move(finished));
    }
}

void HitList::insert(std::vector<FinishedSubject> finished) {
    finished_subjects_ += finished.size();
    const std::size_t sorted = hits_.size();
    for (FinishedSubject& subject : finished) {
        capped_ |= subject.capped;
        if (subject.hit) hits_.push_back(std::move(*subject.hit));
    }
    sort_hits(hits_, sorted);
    if (size_ != 0 && hits_.size() > size_) hits_.resize(size_);
}

}  // namespace strandline
