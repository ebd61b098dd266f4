// The databases that the server keeps ready.
#pragma once
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "api/observer.hpp"
#include "api/searcher.hpp"

namespace strandline::server {

struct ServedDatabase {
    // Searches it once, which brings its letters to the GPU.
    ServedDatabase(std::string its_name, std::shared_ptr<const Database> database, const Hardware& hardware,
                   const Observer& observer);

    const std::string name;  // By which clients choose it.
    Searcher searcher;
    SubjectTotals totals;  // Without the subjects that an alias leaves out.
    std::string device;    // For people.
    std::string example;   // FASTA of a query that has a hit.
};

class ServedDatabases {
public:
    // Each is PATH or NAME=PATH. Throws Fault::usage if two have one name.
    ServedDatabases(const std::vector<std::string>& given, const Hardware& hardware,
                    const Observer& observer);

    [[nodiscard]] std::deque<ServedDatabase>& all() { return all_; }
    // Without a name, the only one. Throws Fault::usage if there is no such.
    [[nodiscard]] ServedDatabase& find(const std::optional<std::string>& name);

private:
    std::deque<ServedDatabase> all_;
};

}  // namespace strandline::server
