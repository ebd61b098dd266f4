// What a process needs in order to search: its threads, the database, and an engine on the chosen device.
#pragma once
#include <functional>
#include <future>
#include <memory>
#include <optional>

#include "commands/settings.hpp"
#include "index/database.hpp"
#include "program/console.hpp"
#include "search/engine.hpp"

namespace strandline {

using OpenSubjects = std::function<std::unique_ptr<Database>(const SearchSettings&, ThreadPool&, Console&)>;

// Opens what settings.database names.
[[nodiscard]] std::unique_ptr<Database> open_named_subjects(const SearchSettings& settings, ThreadPool& pool,
                                                            Console& console);

class Searcher {
public:
    // Opens the database. Unless the choice of device waits for the job's size, a GPU starts meanwhile.
    Searcher(const SearchSettings& settings, Console& console,
             const OpenSubjects& open = open_named_subjects);

    [[nodiscard]] const Database& database() const { return *database_; }
    [[nodiscard]] ThreadPool& pool() { return pool_; }

    // Settles Device::by_size.
    void expect_cells(double cells);

    // The first call waits for the GPU, and throws or falls back to the CPU if it cannot be used.
    [[nodiscard]] Engine& engine();

private:
    void start_gpu();
    [[nodiscard]] std::unique_ptr<Scanner> make_scanner();

    Hardware hardware_;
    Console& console_;
    ThreadPool pool_;
    std::unique_ptr<Database> database_;
    std::future<std::unique_ptr<Scanner>> gpu_;
    std::optional<Engine> engine_;
};

}  // namespace strandline
