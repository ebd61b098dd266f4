// One volume of a BLAST database: an index file (.pin, .nin), a header file and a sequence file.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "index/blast/deflines.hpp"
#include "index/random_access.hpp"

namespace strandline::blast {

// Makes many small reads, in ascending order, out of few large ones.
class FileWindow {
public:
    explicit FileWindow(const RandomAccessFile& file) : file_(file) {}
    // The bytes last until the next call.
    [[nodiscard]] std::string_view view(std::uint64_t offset, std::uint64_t bytes);
    [[nodiscard]] std::uint32_t number_at(std::uint64_t offset);  // Big-endian.

private:
    const RandomAccessFile& file_;
    std::uint64_t offset_ = 0;
    std::string bytes_;
};

// Sequences are numbered from 0, and are quickest to read in that order. Damage throws Fault::database.
class Volume {
public:
    Volume(const std::string& prefix, Alphabet alphabet);

    [[nodiscard]] const std::string& title() const { return title_; }
    [[nodiscard]] const std::string& date() const { return date_; }
    [[nodiscard]] std::uint32_t sequence_count() const { return sequence_count_; }

    [[nodiscard]] std::vector<Defline> deflines(std::uint32_t number);
    void read_letters(std::uint32_t number, std::vector<Letter>& letters);

    // The files have no checksums, so this is the one test of the whole: call it when all was read once.
    void check_letter_count() const;

private:
    enum Table { header_starts, sequence_starts, ambiguity_starts };
    void read_index_head();
    [[nodiscard]] std::uint32_t offset_in(Table table, std::uint64_t number);
    [[nodiscard]] std::string_view slice(FileWindow& window, std::uint32_t begin, std::uint32_t end) const;

    Alphabet alphabet_;
    RandomAccessFile index_, headers_, sequences_;
    std::vector<FileWindow> tables_{3, FileWindow(index_)};
    FileWindow header_window_{headers_}, sequence_window_{sequences_};
    std::string title_, date_;
    std::uint32_t sequence_count_ = 0;
    std::uint64_t letter_count_ = 0, letters_read_ = 0, tables_offset_ = 0;
};

}  // namespace strandline::blast
