// Sorts short strings of bytes in bounded memory.
#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/spool.hpp"

namespace strandline {

class RecordSorter {
public:
    using Visitor = std::function<void(std::string_view)>;

    // What exceeds `memory`, in bytes, goes to the scratch file in sorted runs.
    explicit RecordSorter(std::shared_ptr<Scratch> scratch, std::size_t memory = 24 << 20)
        : scratch_(std::move(scratch)), memory_(memory) {}

    void add(std::string_view record);
    [[nodiscard]] bool empty() const { return entries_.empty() && runs_.empty(); }

    // Visits each different record once, ascending by unsigned bytes, and leaves the sorter empty.
    void drain(const Visitor& visit);

private:
    struct Entry {
        std::uint64_t start;  // The first eight bytes, which settle most comparisons.
        std::uint32_t offset, size;
    };

    void drain_memory(const Visitor& visit);
    void spill();
    void merge_runs(const Visitor& visit);

    std::shared_ptr<Scratch> scratch_;
    std::size_t memory_;
    std::string bytes_;
    std::vector<Entry> entries_;
    std::vector<std::unique_ptr<Spool>> runs_;
};

}  // namespace strandline
