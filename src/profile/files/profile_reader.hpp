// Reads each alignment or finished profile of a file as one query with its family.
#pragma once
#include <memory>

#include "profile/files/alignment_parser.hpp"
#include "profile/files/detection.hpp"
#include "sequence/input/notes.hpp"
#include "sequence/input/seen_ids.hpp"
#include "sequence/sequence.hpp"

namespace strandline {

// A finished profile has no rows, and is a protein's by its own word.
struct ProfileReaderOptions {
    std::size_t master = 0;      // The row that gives the query its letters, from 0.
    bool ignore_master = false;  // It is then none of the relatives.
    // The user says so, and only what is clearly DNA is refused. Otherwise what is likely DNA is.
    bool is_protein = false;
    MessageSink warn = nullptr;  // Gets one summary at the end.
    input::AlignmentLimits limits = {};
};

// Damaged input throws Fault::input, with file, line, row and cause; an alignment that does not fit in memory
// throws Fault::memory. A file without any alignment is no error, but gets a warning.
class ProfileReader {
public:
    ProfileReader(std::unique_ptr<input::TextFile> file, ProfileFormat format, ProfileReaderOptions options);

    // Overwrites `query` with the next one, which has letters, an ID and a family; false at the end.
    bool next(Sequence& query);

    [[nodiscard]] std::uint64_t bytes_read() const { return file_->bytes_read(); }

private:
    [[nodiscard]] std::string place() const;
    void skip_title();
    bool read_query(Sequence& query);
    bool read_alignment(Sequence& query);
    void name(Sequence& query);
    void finish();

    std::unique_ptr<input::TextFile> file_;
    ProfileFormat format_;
    ProfileReaderOptions options_;
    input::AlignmentLines lines_;
    input::Notes notes_;
    input::SeenIds seen_ids_;
    std::uint64_t queries_ = 0, first_line_ = 0;  // Of the latest query.
    bool has_ended_ = false;
};

}  // namespace strandline
