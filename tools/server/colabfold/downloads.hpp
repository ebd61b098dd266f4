// Keeps an archive for a client that gave up while it was being made. Clients wait six seconds and then ask
// again, some of them for ever, so one that takes longer must not be begun anew.
#pragma once
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "server/http.hpp"

namespace strandline::server::colabfold {

// Safe from any thread.
class Downloads {
public:
    Downloads();

    // What `make` gives, now or in an earlier request for the ticket. Throws HttpError 408 if the client has
    // gone.
    [[nodiscard]] HttpResponse answer(const HttpRequest& request, const std::string& ticket,
                                      const std::function<HttpResponse()>& make);

private:
    struct Slot {
        std::mutex mutex;  // Guards the response.
        std::optional<HttpResponse> response;
        bool was_idle = false;  // At the last sweep, and since.
    };

    std::shared_ptr<Slot> slot_of(const std::string& ticket);
    void drop_idle_slots();

    std::mutex mutex_;  // Guards the map, and `was_idle`.
    std::unordered_map<std::string, std::shared_ptr<Slot>> slots_;
    std::jthread sweeper_;
};

}  // namespace strandline::server::colabfold
