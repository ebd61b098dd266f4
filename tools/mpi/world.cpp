#include "mpi/world.hpp"

#include <fmt/format.h>
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "support/error.hpp"

namespace strandline {
namespace {

// A message travels in pieces, since MPI counts in ints. The first that is shorter than this is the last.
constexpr std::size_t kPieceBytes = 4 << 20;
constexpr char kNoFault = 0;  // In a failure's first byte, for an exception that is not the user's doing.

int tag_of(Topic topic) { return static_cast<int>(topic); }

std::optional<MPI_Status> probe(int from, Topic topic) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(from, tag_of(topic), MPI_COMM_WORLD, &arrived, &status);
    return arrived != 0 ? std::optional(status) : std::nullopt;
}

bool is_done(MPI_Request& request) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
}

// Appends the piece that a probe found, and returns its size.
std::size_t receive_piece(const MPI_Status& status, std::string& message) {
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    const std::size_t offset = message.size();
    message.resize(offset + count);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(message.data() + offset, count, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
              &request);
    for (Pause pause; !is_done(request);) pause();
    return count;
}

}  // namespace

void Pause::operator()() {
    std::this_thread::sleep_for(length_);
    length_ = std::min(length_ * 9 / 8, std::chrono::microseconds(2000));
}

World::World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    survey_machine();
}

World::~World() { MPI_Finalize(); }

void World::survey_machine() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &local_size_);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> all(local_size_);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
    MPI_Comm_free(&machine);

    int sharers = 0;
    for (cpu_set_t& cores : all) {
        CPU_AND(&cores, &cores, &own);
        if (CPU_COUNT(&cores) > 0) ++sharers;
    }
    core_sharers_ = std::max(sharers, 1);
}

void World::send(int to, Topic topic, std::string_view bytes) {
    for (bool is_last = false; !is_last;) {
        const std::string_view piece = bytes.substr(0, kPieceBytes);
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Issend(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, to, tag_of(topic), MPI_COMM_WORLD,
                   &request);
        // If this throws, the request stays open, but MPI is then only called to abort the job.
        for (Pause pause; !is_done(request); pause()) check_others();
        bytes.remove_prefix(piece.size());
        is_last = piece.size() < kPieceBytes;
    }
}

void World::send_to_others(Topic topic, std::string_view bytes) {
    for (int to = 0; to < size_; ++to)
        if (to != rank_) send(to, topic, bytes);
}

std::string World::receive(int from, Topic topic) {
    std::string message;
    for (Pause pause;; pause()) {
        check_others();
        while (const auto status = probe(from, topic)) {
            if (receive_piece(*status, message) < kPieceBytes) return message;
            pause = {};
        }
    }
}

std::optional<std::string> World::try_receive(int from, Topic topic) {
    check_others();
    if (!probe(from, topic)) return std::nullopt;
    return receive(from, topic);
}

void World::send_failure(const std::exception& error) {
    char fault = kNoFault;
    std::string cause = error.what();
    if (const auto* const known = dynamic_cast<const Error*>(&error)) {
        fault = static_cast<char>(known->fault());
    } else if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        fault = static_cast<char>(Fault::memory);
        cause = "out of memory";
    }
    std::string host(MPI_MAX_PROCESSOR_NAME, '\0');
    int length = 0;
    MPI_Get_processor_name(host.data(), &length);
    host.resize(length);
    send(0, Topic::failure, fmt::format("{}rank {} on {}: {}", fault, rank_, host, cause));
}

void World::check_others() {
    const auto status = rank_ == 0 ? probe(MPI_ANY_SOURCE, Topic::failure) : std::nullopt;
    if (!status) return;
    std::string failure;
    receive_piece(*status, failure);
    if (failure[0] == kNoFault) throw std::runtime_error(failure.substr(1));
    throw Error(static_cast<Fault>(failure[0]), failure.substr(1));
}

void World::abort(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
}

}  // namespace strandline
