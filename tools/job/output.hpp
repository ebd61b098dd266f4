// Where a job's reports go: each into one file, or into a folder with a file for each query.
#pragma once
#include <memory>
#include <span>

#include "api/report.hpp"
#include "job/search_job.hpp"
#include "program/console.hpp"

namespace strandline {

class JobOutput {
public:
    virtual ~JobOutput() = default;
    // Takes the results in the queries' order.
    virtual void write(std::span<const QueryResult> results) = 0;
    // Does all that a full disk can make fail.
    virtual void finish() = 0;
    // Single files appear only now. Those of a folder have appeared one by one, each when it was whole.
    virtual void commit() = 0;
    [[nodiscard]] virtual const ResultCounts& counts() const = 0;
};

struct OutputContext {
    std::string command_line;
    Console* console = nullptr;             // Its progress line is kept out of a terminal's output.
    ByteSink in_place_of_stdout = nullptr;  // If given, it gets the output that is named "-".
};

// A name that ends in '/' is a folder, which is made if need be. The job and the search must outlive the
// result.
[[nodiscard]] std::unique_ptr<JobOutput> open_output(const SearchJob& job, const Search& search,
                                                     const OutputContext& context);

}  // namespace strandline
