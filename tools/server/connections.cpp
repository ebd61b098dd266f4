#include "server/connections.hpp"

#include <sys/socket.h>

#include <algorithm>

#include "support/repeater.hpp"

namespace strandline::server {

Connections::Connections(const Limits& limits)
    : limits_(limits),
      timekeeper_(repeat_every(std::chrono::milliseconds(250), [this] { hang_up_on_the_slow(); })) {}

void Connections::open(int socket) {
    const std::lock_guard lock(mutex_);
    entries_[socket] = {Stage::receiving};
    if (entries_.size() <= kMost) return;
    const auto idlest = std::ranges::max_element(entries_, {}, [](const auto& entry) {
        return entry.second.stage == Stage::receiving ? entry.second.clock.seconds() : -1;
    });
    shutdown(idlest->first, SHUT_RDWR);
    entries_.erase(idlest);
}

void Connections::enter(int socket, Stage stage) {
    const std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(socket); found != entries_.end()) found->second = {stage};
}

void Connections::close(int socket) {
    const std::lock_guard lock(mutex_);
    entries_.erase(socket);
}

std::size_t Connections::busy() const {
    const std::lock_guard lock(mutex_);
    return std::ranges::count_if(entries_,
                                 [](const auto& entry) { return entry.second.stage != Stage::receiving; });
}

void Connections::hang_up_on_the_slow() {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [&](const auto& entry) {
        const auto& [stage, clock] = entry.second;
        const double allowed = stage == Stage::sending ? limits_.answer_seconds() : limits_.client_seconds;
        const bool is_late = stage != Stage::working && clock.seconds() > allowed;
        if (is_late) shutdown(entry.first, SHUT_RDWR);
        return is_late;
    });
}

}  // namespace strandline::server
