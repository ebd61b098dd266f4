// Reads the sections of a database file, and checks each block against its checksum whenever it is read.
#pragma once
#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "index/format.hpp"
#include "index/random_access.hpp"
#include "support/range.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

// Safe to use from several threads. Damage, or a read outside a section, throws Fault::database.
class ContainerReader {
public:
    // `name` is for messages. Up to `cache_bytes` of checked blocks are kept for look_up().
    ContainerReader(std::unique_ptr<RandomAccessBytes> source, std::string name, std::uint64_t cache_bytes);
    ~ContainerReader();

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint32_t version() const { return version_; }
    [[nodiscard]] std::uint64_t file_bytes() const { return source_->size(); }
    [[nodiscard]] std::uint64_t fingerprint() const { return footer_.fingerprint; }
    // An optional section that is missing is empty.
    [[nodiscard]] std::uint64_t size(format::Section section) const { return place_of(section).size(); }

    void read(format::Section section, std::uint64_t offset, std::size_t bytes, void* out) const;
    // The same for a few bytes whose block may be wanted again.
    void look_up(format::Section section, std::uint64_t offset, std::size_t bytes, void* out) const;
    void prefetch(format::Section section, std::uint64_t offset, std::uint64_t bytes) const;

    // Checks every block, those of unknown sections too.
    void verify(ThreadPool& pool) const;

    [[noreturn]] void damaged(const std::string& cause) const { throw_damaged(name_, cause); }

private:
    struct CachedBlock;
    void read_header();
    void read_footer();
    void read_directory();
    [[nodiscard]] Range place_of(format::Section section) const;
    [[nodiscard]] std::uint64_t locate(format::Section section, std::uint64_t offset,
                                       std::uint64_t bytes) const;
    void read_body(std::uint64_t offset, std::size_t bytes, char* out) const;
    void read_blocks(Range blocks, char* out) const;
    [[nodiscard]] const CachedBlock* cached(std::uint64_t block) const;

    std::unique_ptr<RandomAccessBytes> source_;
    std::string name_;
    std::uint32_t version_ = 0;
    format::Footer footer_{};
    std::uint64_t block_count_ = 0;
    std::array<Range, format::kSectionCount> sections_;
    // A slot is filled once, by the first block that maps to it, so that readers need no lock.
    mutable std::vector<std::atomic<const CachedBlock*>> cache_;
};

// A section that is an array of records.
template <class Record>
class Table {
public:
    Table(const ContainerReader& file, format::Section section)
        : file_(file), section_(section), size_(file.size(section) / sizeof(Record)) {
        if (file.size(section) % sizeof(Record) != 0) file.damaged("a table ends within a record");
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    [[nodiscard]] Record operator[](std::uint64_t index) const {
        Record record;
        file_.look_up(section_, index * sizeof record, sizeof record, &record);
        return record;
    }

    // The first index at which `is_before` is false, if it is true for a prefix; some index otherwise.
    template <class Predicate>
    [[nodiscard]] std::uint64_t partition_point(Predicate is_before) const {
        Range left{0, size_};
        while (left.size() > 0) {
            const std::uint64_t middle = left.begin + left.size() / 2;
            left = is_before((*this)[middle]) ? Range{middle + 1, left.end} : Range{left.begin, middle};
        }
        return left.begin;
    }

    // Calls visit(record) for each in turn.
    template <class Visitor>
    void for_each(Visitor visit) const {
        std::vector<Record> records;
        for (std::uint64_t first = 0; first < size_; first += records.size()) {
            records.resize(std::min<std::uint64_t>(size_ - first, 1 << 14));
            file_.read(section_, first * sizeof(Record), records.size() * sizeof(Record), records.data());
            for (const Record& record : records) visit(record);
        }
    }

private:
    const ContainerReader& file_;
    format::Section section_;
    std::uint64_t size_;
};

}  // namespace strandline
