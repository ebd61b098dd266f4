// The time during which any of several threads was at some work.
#pragma once
#include <mutex>

#include "support/stopwatch.hpp"

namespace strandline {

class BusyClock {
public:
    // Returns work().
    template <class Work>
    auto time(Work work) {
        const Turn turn(*this);
        return work();
    }

    // Of the work that has ended.
    [[nodiscard]] double seconds() const {
        const std::lock_guard lock(mutex_);
        return seconds_;
    }

private:
    class Turn {
    public:
        explicit Turn(BusyClock& clock) : clock_(clock) {
            const std::lock_guard lock(clock_.mutex_);
            if (clock_.busy_++ == 0) clock_.stopwatch_ = {};
        }
        ~Turn() {
            const std::lock_guard lock(clock_.mutex_);
            if (--clock_.busy_ == 0) clock_.seconds_ += clock_.stopwatch_.seconds();
        }
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

    private:
        BusyClock& clock_;
    };

    mutable std::mutex mutex_;
    unsigned busy_ = 0;
    Stopwatch stopwatch_;
    double seconds_ = 0;
};

}  // namespace strandline
