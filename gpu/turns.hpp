// Lets the scans of several searches have the devices one after the other, in the order in which they asked.
#pragma once
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "support/stopwatch.hpp"

namespace strandline::gpu {

class Turns {
public:
    // A scan that others wait for gives way after so long.
    explicit Turns(double seconds) : seconds_(seconds) {}

private:
    friend class Turn;

    const double seconds_;
    std::mutex mutex_;
    std::condition_variable moved_;
    std::list<const class Turn*> line_;  // The first has the devices.
};

class Turn {
public:
    // Calls `poll` now and then while it waits. What that throws ends the wait.
    Turn(Turns& turns, const std::function<void()>& poll);
    ~Turn() { leave(); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    // Whether it has lasted its time, and another waits. Any thread may ask.
    [[nodiscard]] bool is_over() const;

private:
    void leave();

    Turns& turns_;
    Stopwatch clock_;
};

}  // namespace strandline::gpu
