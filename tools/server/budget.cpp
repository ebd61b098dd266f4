#include "server/budget.hpp"

#include <fmt/format.h>

#include <utility>

#include "program/text.hpp"
#include "server/http.hpp"

namespace strandline::server {

Lease::Lease(Budget& budget, std::uint64_t bytes) : budget_(&budget), bytes_(bytes) {
    for (std::uint64_t used = budget.used_;;) {
        if (used + bytes <= budget.limit_) {
            if (budget.used_.compare_exchange_weak(used, used + bytes)) return;
        } else if (budget.make_room_ && budget.make_room_()) {
            used = budget.used_;
        } else {
            throw HttpError(503, fmt::format("the server's {} for {} are full; try again later",
                                             readable_bytes(budget.limit_), budget.contents_));
        }
    }
}

Lease& Lease::operator=(Lease&& other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(bytes_, other.bytes_);
    return *this;
}

Lease::~Lease() {
    if (bytes_ != 0) budget_->used_ -= bytes_;
}

void Lease::add(Lease more) {
    if (more.bytes_ != 0) budget_ = more.budget_;
    bytes_ += std::exchange(more.bytes_, 0);
}

}  // namespace strandline::server
