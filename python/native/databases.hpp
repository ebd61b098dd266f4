// The tasks that make, open and read databases. With `is_given`, the sequences are the task's input.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "python/native/call.hpp"

namespace strandline::python {

struct OpenDatabase {
    std::shared_ptr<const Database> database;
    std::shared_ptr<Searcher> searcher;
    std::string device;
    bool is_on_gpu = false;
    SubjectTotals totals;
    std::uint64_t fingerprint = 0;
};

// A forked child may drop it.
[[nodiscard]] std::shared_ptr<Searcher> searcher_of(std::shared_ptr<const Database> database,
                                                    const Hardware& hardware);

void build_database(Mailbox& mailbox, const Call& call, bool is_given);
// Delivers an OpenDatabase, once its devices are ready.
void open_database(Mailbox& mailbox, const Call& call, bool is_given);

// These two deliver lists of PartText. The first throws Fault::input unless it can answer every word.
void get_sequences(Mailbox& mailbox, const Database& database, const std::vector<std::string>& words,
                   const std::vector<std::string>& listed);
void get_all_sequences(Mailbox& mailbox, const Database& database);

}  // namespace strandline::python
