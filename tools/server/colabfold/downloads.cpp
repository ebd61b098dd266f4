#include "server/colabfold/downloads.hpp"

#include "support/repeater.hpp"

namespace strandline::server::colabfold {

// Clients pause for at most five seconds between their tries.
Downloads::Downloads() : sweeper_(repeat_every(std::chrono::seconds(15), [this] { drop_idle_slots(); })) {}

HttpResponse Downloads::answer(const HttpRequest& request, const std::string& ticket,
                               const std::function<HttpResponse()>& make) {
    const std::shared_ptr<Slot> slot = slot_of(ticket);
    const std::lock_guard lock(slot->mutex);
    if (!slot->response) slot->response = make();
    if (request.is_abandoned())
        throw HttpError(408, "a client gave up waiting for its archive, which is kept for its next try");
    return *std::exchange(slot->response, std::nullopt);
}

std::shared_ptr<Downloads::Slot> Downloads::slot_of(const std::string& ticket) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Slot>& slot = slots_[ticket];
    if (!slot) slot = std::make_shared<Slot>();
    slot->was_idle = false;
    return slot;
}

void Downloads::drop_idle_slots() {
    const std::lock_guard lock(mutex_);
    std::erase_if(slots_, [](const auto& entry) {
        return entry.second.use_count() == 1 && std::exchange(entry.second->was_idle, true);
    });
}

}  // namespace strandline::server::colabfold
