#include "index/record_sorter.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/big_endian.hpp"

namespace strandline {
namespace {

struct RunCursor {
    SpoolReader reader;
    std::string record = {};

    bool advance() {
        if (reader.done()) return false;
        const auto size = reader.get<std::uint32_t>();
        for (record.clear(); record.size() < size;) record += reader.take(size - record.size());
        return true;
    }
};

}  // namespace

void RecordSorter::add(std::string_view record) {
    if (!entries_.empty() && bytes_.size() + entries_.size() * sizeof(Entry) >= memory_) spill();
    std::array<char, 8> start{};
    record.copy(start.data(), start.size());
    entries_.push_back({big_endian<std::uint64_t>({start.data(), start.size()}),
                        static_cast<std::uint32_t>(bytes_.size()),
                        static_cast<std::uint32_t>(record.size())});
    bytes_ += record;
}

void RecordSorter::drain(const Visitor& visit) {
    std::optional<std::string> last;
    const auto visit_once = [&](std::string_view record) {
        if (last == record) return;
        last = record;
        visit(record);
    };
    if (runs_.empty())
        drain_memory(visit_once);
    else
        spill();
    bytes_.shrink_to_fit();
    entries_.shrink_to_fit();
    merge_runs(visit_once);
}

void RecordSorter::drain_memory(const Visitor& visit) {
    const auto record_of = [&](const Entry& entry) {
        return std::string_view(&bytes_[entry.offset], entry.size);
    };
    const auto precedes = [&](const Entry& a, const Entry& b) {
        return a.start != b.start ? a.start < b.start : record_of(a) < record_of(b);
    };
    if (!std::ranges::is_sorted(entries_, precedes)) std::ranges::sort(entries_, precedes);
    for (const Entry& entry : entries_) visit(record_of(entry));
    entries_.clear();
    bytes_.clear();
}

void RecordSorter::spill() {
    Spool& run = *runs_.emplace_back(std::make_unique<Spool>(scratch_));
    drain_memory([&](std::string_view record) {
        run.put<std::uint32_t>(record.size());
        run.write(record);
    });
    run.finish();
}

void RecordSorter::merge_runs(const Visitor& visit) {
    std::vector<std::unique_ptr<RunCursor>> heap;
    for (const auto& run : runs_)
        if (RunCursor cursor{SpoolReader(*run)}; cursor.advance())
            heap.push_back(std::make_unique<RunCursor>(std::move(cursor)));
    const auto follows = [](const auto& a, const auto& b) { return a->record > b->record; };
    std::ranges::make_heap(heap, follows);
    while (!heap.empty()) {
        std::ranges::pop_heap(heap, follows);
        visit(heap.back()->record);
        if (heap.back()->advance())
            std::ranges::push_heap(heap, follows);
        else
            heap.pop_back();
    }
    runs_.clear();
}

}  // namespace strandline
