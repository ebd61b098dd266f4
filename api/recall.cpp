#include "api/recall.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "support/stopwatch.hpp"

namespace strandline {
namespace {

// SplitMix64's output for this step. No two numbers have the same.
std::uint64_t hash_of(std::uint64_t number) {
    std::uint64_t bits = (number + 1) * 0x9e37'79b9'7f4a'7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d0'49bb'1331'11eb;
    return bits ^ (bits >> 31);
}

}  // namespace

std::optional<double> Recall::share() const {
    if (exact_hits == 0) return std::nullopt;
    return static_cast<double>(found_hits) / static_cast<double>(exact_hits);
}

void RecallSample::add(std::span<const QueryResult> results) {
    if (size_ == 0) return;
    for (const QueryResult& result : results) {
        const std::uint64_t hash = hash_of(result.number);
        if (members_by_hash_.size() == size_) {
            const auto highest = std::prev(members_by_hash_.end());
            if (hash > highest->first) continue;
            members_by_hash_.erase(highest);
        }
        Member& member = members_by_hash_[hash];
        member.query = result.query;
        for (const Hit& hit : result.hits) member.found_subjects.push_back(hit.subject);
        std::ranges::sort(member.found_subjects);
    }
}

SequenceStream RecallSample::queries() const {
    return [next = members_by_hash_.begin(), end = members_by_hash_.end()](Sequence& query) mutable {
        if (next == end) return false;
        query = next++->second.query;
        return true;
    };
}

Recall RecallSample::compare_with(Search& exact, const std::stop_token& stop) const {
    const Stopwatch stopwatch;
    Recall recall{.queries = members_by_hash_.size()};
    auto next = members_by_hash_.begin();
    const auto count = [&](const std::vector<QueryResult>& results) {
        for (const QueryResult& result : results) {
            if (next == members_by_hash_.end() || next->second.query != result.query)
                throw std::logic_error("the exact search is not of the sample's queries");
            const std::vector<std::uint64_t>& found = next++->second.found_subjects;
            recall.exact_hits += result.hits.size();
            recall.found_hits += std::ranges::count_if(
                result.hits, [&](const Hit& hit) { return std::ranges::binary_search(found, hit.subject); });
        }
    };
    exact.run(count, stop);
    recall.seconds = stopwatch.seconds();
    return recall;
}

}  // namespace strandline
