#include "search/hit_list.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <set>
#include <tuple>

#include "search/near_best.hpp"

namespace strandline {

std::optional<Rank> HitList::cutoff() const {
    return size_ != 0 && hits_.size() == size_ ? std::optional(Rank(hits_.back())) : std::nullopt;
}

void HitList::line_up(const Query& query, std::vector<Candidate> candidates, const Finisher& finisher) {
    if (candidates.empty()) return;
    const auto key = [](const Candidate& one) {
        return std::tie(one.subject, one.strand, one.frame, one.region, one.score);
    };
    candidates_ = std::move(candidates);
    std::ranges::sort(candidates_, {}, key);
    const auto same = [&](const Candidate& a, const Candidate& b) { return key(a) == key(b); };
    candidates_.erase(std::unique(candidates_.begin(), candidates_.end(), same), candidates_.end());
    const std::optional<Rank> last = cutoff();
    line_.reserve(candidates_.size());
    for_each_stretch(candidates_, std::mem_fn(&Candidate::subject), [&](std::span<const Candidate> some) {
        const double merit = within_ ? query.most_merit(std::ranges::max(some, {}, &Candidate::score).score)
                                     : std::numeric_limits<double>::infinity();
        if (merit < least_merit_) return;
        const SubjectCandidates subject{&query, some, finisher.letters_of(some.front().subject)};
        if (const std::optional<Rank> rank = finisher.best_case(subject); rank && (!last || *rank < *last))
            line_.push_back({*rank, subject, finisher.bytes_to_finish(subject), merit});
    });
    std::stable_sort(line_.begin(), line_.end(), [](const Waiting& a, const Waiting& b) {
        return a.most_merit != b.most_merit ? a.most_merit > b.most_merit : a.best_case < b.best_case;
    });
    // The first wave takes the subjects that cannot be passed over. Later ones grow, but hold only those that
    // may pass the cutoff.
    const auto is_unknown = [](const Waiting& one) { return one.best_case.score() == kUnknownScore; };
    const std::size_t unknown = std::ranges::partition_point(line_, is_unknown) - line_.begin();
    wave_size_ = size_ == 0 ? line_.size() : std::max<std::size_t>({size_ - hits_.size(), unknown, 1});
    if (within_) wave_size_ = 1;
    drop_hopeless();
}

void HitList::join_wave(std::vector<SubjectCandidates>& wave, std::int64_t& room, bool in_small_steps) {
    std::size_t end = finished_ + std::min(wave_size_, line_.size() - finished_);
    if (in_small_steps && size_ != 0 && line_[finished_].best_case.score() != kUnknownScore)
        end = std::min(end, finished_ + std::max<std::size_t>({size_ - hits_.size(), finished_ / 8, 1}));
    if (within_) {  // If the first is as good as it may be, these are all that count.
        const double least = least_merit_near(line_[finished_].most_merit, *within_);
        while (end < line_.size() && line_[end].most_merit >= least) ++end;
    }
    const std::optional<Rank> last = cutoff();
    for (; finished_ < end && room > 0; ++finished_) {
        wave.push_back(line_[finished_].subject);
        if (last) wave.back().worst_useful_evalue = last->evalue();
        room -= static_cast<std::int64_t>(line_[finished_].bytes);
    }
    if (finished_ == end) wave_size_ = std::min(wave_size_, line_.size()) * 4;
}

void HitList::insert(std::span<FinishedSubject> finished) {
    const std::size_t sorted = hits_.size();
    if (hits_.empty()) hits_.reserve(finished.size());
    for (FinishedSubject& subject : finished) {
        capped_ |= subject.capped;
        if (subject.hit) hits_.push_back(std::move(*subject.hit));
    }
    if (per_locus_ != 0)
        judge_loci(sorted);
    else if (within_)
        least_merit_ = std::max(least_merit_, keep_near_best(hits_, *within_));
    else
        sort_hits(hits_, sorted);
    if (size_ != 0 && hits_.size() > size_) hits_.resize(size_);
    drop_hopeless();
}

// A genome has far more alignments than it keeps, so a list holds only the hits that lead so far. The few
// that were dropped and win in the end are lined up again.
void HitList::judge_loci(std::size_t first_new) {
    const bool is_last_wave = finished_ == line_.size();
    if (is_last_wave && !contest_) return sort_hits(hits_);
    if (!contest_) contest_ = std::make_unique<LocusContest>(per_locus_);
    for (const Hit& hit : std::span(hits_).subspan(first_new)) contest_->enter(hit);
    const std::vector<std::uint64_t> winners =
        is_last_wave ? contest_->winners() : LocusContest(per_locus_, hits_).winners();
    std::erase_if(hits_, [&](const Hit& hit) { return !std::ranges::binary_search(winners, hit.subject); });
    if (!is_last_wave) return;

    std::set<std::uint64_t> missing(winners.begin(), winners.end());
    for (const Hit& hit : hits_) missing.erase(hit.subject);
    std::erase_if(
        line_, [&](const Waiting& one) { return !missing.contains(one.subject.candidates.front().subject); });
    sort_hits(hits_);
    contest_.reset();
    finished_ = per_locus_ = 0;
}

void HitList::drop_hopeless() {
    if (const std::optional<Rank> last = cutoff())
        while (line_.size() > finished_ && !(line_.back().best_case < *last)) line_.pop_back();
    while (line_.size() > finished_ && line_.back().most_merit < least_merit_) line_.pop_back();
    if (finished_ < line_.size()) return;
    line_ = std::vector<Waiting>();
    candidates_ = std::vector<Candidate>();
    finished_ = 0;
}

void finish_lists(std::vector<HitList*> lists, const Finisher& finisher, ThreadPool& pool,
                  std::uint64_t memory) {
    constexpr std::size_t kListsOfCrowd = 256;
    for (;;) {
        std::erase_if(lists, [](const HitList* list) { return list->line_.empty(); });
        if (lists.empty()) return;
        const bool in_small_steps =
            !finisher.prefers_large_waves() && (pool.size() == 1 || lists.size() >= kListsOfCrowd);
        std::vector<SubjectCandidates> wave;
        std::vector<std::size_t> starts{0};
        for (auto room = static_cast<std::int64_t>(memory) + 1; room > 0 && starts.size() <= lists.size();) {
            lists[starts.size() - 1]->join_wave(wave, room, in_small_steps);
            starts.push_back(wave.size());
        }
        std::vector<FinishedSubject> finished = finisher.finish(wave, pool);
        pool.for_each_of_many(starts.size() - 1, [&](std::size_t i) {
            lists[i]->insert(std::span(finished).subspan(starts[i], starts[i + 1] - starts[i]));
        });
    }
}

}  // namespace strandline
