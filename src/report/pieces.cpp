#include "report/pieces.hpp"

#include <algorithm>

namespace strandline {
namespace {

constexpr std::size_t kTaskBytes = 1 << 16, kLargestRound = 1 << 22;
constexpr std::size_t kTasksPerThread = 4;  // Threads that are busy elsewhere join a round late.

class Cutter {
public:
    Cutter(unsigned threads, const std::function<void(FormatRound)>& take)
        : round_limit_(std::min(kTasksPerThread * threads * kTaskBytes, kLargestRound)), take_(take) {}

    // `rest` is a whole section.
    void cut(Piece rest, const Section& size) {
        const Sequence& query = rest.result.query;
        task_bytes_ += size.per_query + query.title.size() + size.per_query_letter * query.letters.size();
        for (std::size_t rank = 0; rank < rest.result.hits.size(); ++rank) {
            const Hit& hit = rest.result.hits[rank];
            for (std::size_t i = 0; i < hit.hsps.size(); ++i) {
                const Piece::Place place{rank, i};
                if (task_bytes_ >= kTaskBytes && place != rest.begin) {
                    task_.emplace_back(rest).end = place;
                    rest.begin = place;
                    end_task();
                }
                task_bytes_ += size.per_alignment + query.title.size() + hit.title.size();
                // Reading an alignment that another thread made is a cache miss.
                if (size.per_column > 0) task_bytes_ += size.per_column * hit.hsps[i].length();
            }
        }
        task_.push_back(rest);
        if (task_bytes_ >= kTaskBytes) end_task();
    }

    void finish() {
        if (!task_.empty()) end_task();
        if (!round_.empty()) end_round();
    }

private:
    void end_task() {
        round_.push_back(std::exchange(task_, {}));
        round_bytes_ += std::exchange(task_bytes_, 0);
        if (round_bytes_ >= round_limit_) end_round();
    }

    void end_round() {
        take_(round_);
        round_.clear();
        round_bytes_ = 0;
    }

    std::size_t round_limit_;
    const std::function<void(FormatRound)>& take_;
    FormatTask task_;
    std::vector<FormatTask> round_;
    std::size_t task_bytes_ = 0, round_bytes_ = 0;
};

}  // namespace

std::vector<HitPart> Piece::parts() const {
    const std::size_t end_rank = end.hit + (end.hsp > 0 ? 1 : 0);
    std::vector<HitPart> parts;
    parts.reserve(end_rank - begin.hit);
    for (std::size_t rank = begin.hit; rank < end_rank; ++rank) {
        const Hit& hit = result.hits[rank];
        parts.push_back(
            {hit, rank, rank == begin.hit ? begin.hsp : 0, rank == end.hit ? end.hsp : hit.hsps.size()});
    }
    return parts;
}

void cut_into_rounds(std::span<const QueryResult> results, std::uint64_t earlier_queries,
                     std::span<const Section> sections, unsigned threads,
                     const std::function<void(FormatRound)>& take) {
    Cutter cutter(threads, take);
    for (const QueryResult& result : results) {
        for (std::size_t i = 0; i < sections.size(); ++i)
            cutter.cut({result, earlier_queries, i, {}, {result.hits.size(), 0}}, sections[i]);
        ++earlier_queries;
    }
    cutter.finish();
}

}  // namespace strandline
