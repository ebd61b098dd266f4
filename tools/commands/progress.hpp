// Tells the user how long a search will take.
#pragma once
#include <atomic>
#include <cstdint>
#include <thread>

#include "commands/query_buffer.hpp"
#include "search/engine.hpp"

namespace strandline {

// The cells that one letter of a query makes with a database, over all strands and frames.
[[nodiscard]] double cells_per_query_letter(const SearchOptions& options, const SubjectSource& subjects);

class ProgressMeter {
public:
    // If the progress line is shown and `queries` are too many to read ahead, a thread counts the file's
    // letters.
    ProgressMeter(const QueryBuffer& queries, const std::string& path, double cells_per_letter,
                  Console& console);

    // Says so if a full scan of DNA will take minutes.
    void foresee(SearchMode mode, const ScannerReport& scanner);
    void show(const SearchProgress& progress);

private:
    void count_letters(const std::string& path, Alphabet alphabet, const std::stop_token& stop);

    Console& console_;
    double cells_per_letter_;
    std::atomic<std::uint64_t> letters_;  // Known so far.
    std::atomic<bool> is_total_;
    Stopwatch clock_;
    std::jthread counter_;
};

}  // namespace strandline
