// The ranks of an MPI job and the messages between them. This is all that the program sees of MPI.
#pragma once
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace strandline {

// Messages of one topic from one rank arrive in order.
enum class Topic { start, input, gpus, plan, results, report, failure, end };

// Paces a loop that polls. MPI's own waiting spins on a core that the search could use.
class Pause {
public:
    void operator()();

private:
    std::chrono::microseconds length_{20};
};

// Only the thread that made it may use it. An error of MPI itself ends the job.
class World {
public:
    World();
    ~World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }

    // The ranks on this machine: their number, and those that may run on a
    // core of this one's, itself included.
    [[nodiscard]] int local_size() const { return local_size_; }
    [[nodiscard]] int core_sharers() const { return core_sharers_; }

    // Returns when the message is being received, so that no rank floods another.
    void send(int to, Topic topic, std::string_view bytes);
    void send_to_others(Topic topic, std::string_view bytes);
    [[nodiscard]] std::string receive(int from, Topic topic);
    [[nodiscard]] std::optional<std::string> try_receive(int from, Topic topic);

    // Hands an error to rank 0, where the next check_others() throws it. All the calls above check.
    void send_failure(const std::exception& error);
    void check_others();

    [[noreturn]] void abort(int status);

private:
    void survey_machine();

    int rank_ = 0, size_ = 1;
    int local_size_ = 1, core_sharers_ = 1;
};

}  // namespace strandline
