#include "gpu/turns.hpp"

#include <chrono>

namespace strandline::gpu {

Turn::Turn(Turns& turns, const std::function<void()>& poll) : turns_(turns) {
    constexpr std::chrono::milliseconds kTimeBetweenPolls(20);
    std::unique_lock lock(turns.mutex_);
    turns.line_.push_back(this);
    while (!turns.moved_.wait_for(lock, kTimeBetweenPolls, [&] { return turns.line_.front() == this; })) {
        lock.unlock();
        try {
            poll();
        } catch (...) {
            leave();
            throw;
        }
        lock.lock();
    }
    clock_ = {};
}

bool Turn::is_over() const {
    const std::lock_guard lock(turns_.mutex_);
    return turns_.line_.size() > 1 && clock_.seconds() >= turns_.seconds_;
}

void Turn::leave() {
    const std::lock_guard lock(turns_.mutex_);
    turns_.line_.remove(this);
    turns_.moved_.notify_all();
}

}  // namespace strandline::gpu
