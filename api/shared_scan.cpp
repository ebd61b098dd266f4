#include "api/shared_scan.hpp"

#include <algorithm>
#include <utility>

namespace strandline {

Passenger::Passenger(ScheduledSearch scheduled)
    : task(std::move(scheduled)), seconds(task.search->estimate_scan().seconds) {}

bool Passenger::can_share_with(const Passenger& other) const {
    const Search &mine = *task.search, &theirs = *other.task.search;
    return !goes_alone && !other.goes_alone && &mine.searcher() == &theirs.searcher() &&
           task.kind == other.task.kind && mine.options().mode == theirs.options().mode &&
           mine.options().has_profiles == theirs.options().has_profiles;
}

SharedScan::SharedScan(Passengers passengers) : passengers_(std::move(passengers)) {
    for (const auto& passenger : passengers_) expected_seconds_ += passenger->seconds;
}

Passengers SharedScan::run(const std::function<void()>& on_finishing) {
    const Search& model = *passengers_.front()->task.search;
    std::uint64_t letters = 0;
    for (const auto& passenger : passengers_)
        for (std::size_t i = passenger->answered; i < passenger->queries().size(); ++i)
            letters += passenger->queries()[i].sequence.letters.size();
    const auto follow = [&, cells = std::max(model.cells_of(letters), 1.0)](const SearchProgress& progress) {
        const double share = std::min(progress.cells_done / cells, 1.0);
        active_at_ = scanning_at_ = seconds();
        for (const auto& passenger : passengers_) passenger->task.advance(share);
        if (share > 0.999 && !is_finishing_.exchange(true)) on_finishing();
    };

    double scan_seconds = 0;
    std::exception_ptr failure;
    try {
        follow({});
        Search search = model.twin(unanswered_queries(), {.searching = follow});
        scan_seconds =
            search.run([this](auto&& results) { hand_out(results); }, stop_.get_token()).scan_seconds;
    } catch (...) {
        failure = std::current_exception();
    }
    Passengers again;
    for (const auto& passenger : passengers_) {
        if (!failure || passenger->is_answered()) {
            end(*passenger, scan_seconds);
        } else if (passengers_.size() == 1 && !is_stopping()) {
            end(*passenger, scan_seconds, failure);
        } else {
            passenger->goes_alone = true;
            again.push_back(passenger);
        }
    }
    return again;
}

void SharedScan::drop(std::uint64_t handle) {
    for (const auto& passenger : passengers_)
        if (passenger->handle == handle) passenger->has_left = true;
    if (std::ranges::all_of(passengers_, [](const auto& passenger) { return passenger->has_left.load(); }))
        stop();
}

// Only one that goes alone can have some answers already.
SequenceStream SharedScan::unanswered_queries() const {
    return [this, passenger = passengers_.begin(),
            next = passengers_.front()->answered](Sequence& query) mutable {
        for (; passenger != passengers_.end(); ++passenger, next = 0) {
            if (next == (*passenger)->queries().size()) continue;
            query = (*passenger)->queries()[next++].sequence;
            return true;
        }
        return false;
    };
}

void SharedScan::hand_out(std::vector<QueryResult>& results) {
    active_at_ = seconds();
    const std::size_t first = receiver_;
    for (auto result = results.begin(); result != results.end();) {
        Passenger& passenger = *passengers_.at(receiver_);
        std::vector<QueryResult> own;
        for (; result != results.end() && !passenger.is_answered(); ++result) {
            result->number = passenger.queries()[passenger.answered].number;
            if (result->is_last_round) ++passenger.answered;
            own.push_back(std::move(*result));
        }
        try {
            if (!passenger.has_left) passenger.task.write(std::move(own));
        } catch (...) {
            end(passenger, scanning_at_, std::current_exception());
        }
        if (passenger.is_answered()) ++receiver_;
    }
    // After the last results the search ends at once, and tells the exact time of its scan.
    if (receiver_ == passengers_.size()) return;
    for (std::size_t i = first; i < receiver_; ++i) end(*passengers_[i], scanning_at_);
}

void SharedScan::end(Passenger& passenger, double scan_seconds, std::exception_ptr failure) {
    if (passenger.has_left) return;
    drop(passenger.handle);
    passenger.task.end({std::move(failure), scan_seconds, passengers_.size() - 1});
}

}  // namespace strandline
