// Memory for a table that is read at random.
#pragma once
#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <span>

namespace strandline {

// It is not initialised. Large pages are asked for: they make a read or a first write much cheaper.
template <class T>
[[nodiscard]] std::unique_ptr<T[]> make_large_array(std::size_t count) {
    constexpr std::size_t kLargePage = 2 << 20;
    auto array = std::make_unique_for_overwrite<T[]>(count);
    void* first = array.get();
    if (std::size_t bytes = std::span(array.get(), count).size_bytes();
        std::align(kLargePage, kLargePage, first, bytes) != nullptr)
        madvise(first, bytes / kLargePage * kLargePage, MADV_HUGEPAGE);  // It is only advice, so it may fail.
    return array;
}

}  // namespace strandline
