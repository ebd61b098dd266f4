// What the server allows its clients. The values are the defaults of `strandline serve`.
#pragma once
#include <cstdint>

namespace strandline::server {

struct Limits {
    std::uint64_t request_bytes = 16 << 20;   // A body, and its queries once they are decompressed.
    std::uint64_t queries = 100'000;          // Of a job.
    double work_seconds = 3600;               // That a job's scan is expected to take.
    std::uint64_t jobs = 1000;                // Waiting or running. As many fetched ones are kept.
    std::uint64_t result_bytes = 512 << 20;   // A job's hits in memory, and their text in any one format.
    std::uint64_t stored_bytes = 4ULL << 30;  // The queries and hits of all jobs.
    double keep_seconds = 6 * 3600;           // After a job's end.
    double client_seconds = 60;               // To send a request.

    // A job shares its device, and the estimate leaves out the alignments.
    [[nodiscard]] double running_seconds() const { return 4 * work_seconds; }
    // To take an answer.
    [[nodiscard]] double answer_seconds() const { return 10 * client_seconds; }
    // The requests and answers that are on their way.
    [[nodiscard]] std::uint64_t transit_bytes() const { return 16 * request_bytes + 4 * result_bytes; }
};

}  // namespace strandline::server
