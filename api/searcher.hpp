// An open database with the threads and devices that search it.
#pragma once
#include <future>
#include <memory>
#include <mutex>
#include <optional>

#include "api/hardware.hpp"
#include "index/database.hpp"
#include "search/engine.hpp"
#include "support/error.hpp"

namespace strandline {

// It serves any number of searches, of any kind and from any threads, at once. They share its threads, and
// their scans take turns on the GPUs. Letters that have reached a GPU stay there, as far as they fit, for as
// long as the searcher lasts.
class Searcher {
public:
    // Unless the choice of device waits for a job's size, the GPUs start meanwhile.
    explicit Searcher(std::shared_ptr<const Database> database, Hardware hardware = {});

    [[nodiscard]] const Database& database() const { return *database_; }
    [[nodiscard]] ThreadPool& pool() { return pool_; }

private:
    friend class Search;

    // Decides DeviceChoice::by_size.
    void expect_cells(double cells);
    // Waits for the GPUs. If they cannot be used, it throws, or says why and gives the CPU.
    [[nodiscard]] std::shared_ptr<Engine> exact_engine(const MessageSink& note);
    [[nodiscard]] std::shared_ptr<Engine> seed_engine(int word_size, const SubjectTotals& subjects,
                                                      const SearchOptions& options);

    void start_gpus();
    [[nodiscard]] std::shared_ptr<Engine> engine_with(std::unique_ptr<Scanner> scanner);

    const std::shared_ptr<const Database> database_;
    const Hardware hardware_;
    ThreadPool pool_;

    std::mutex mutex_;                                        // Guards the next.
    std::shared_future<std::shared_ptr<Engine>> gpu_engine_;  // Valid once the GPUs have been asked for.
};

}  // namespace strandline
