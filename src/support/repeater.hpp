// A thread that does one thing again and again.
#pragma once
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace strandline {

// Until the thread is destroyed, which does not wait out a pause.
[[nodiscard]] inline std::jthread repeat_every(std::chrono::milliseconds pause,
                                               std::function<void()> action) {
    return std::jthread([pause, action = std::move(action)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any stopped;
        while (!stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) action();
    });
}

}  // namespace strandline
