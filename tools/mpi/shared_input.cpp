#include "mpi/shared_input.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

[[noreturn]] void fail(const std::string& action) {
    const std::string cause = std::generic_category().message(errno);
    throw Error(Fault::input, "stdin: cannot " + action + ": " + cause);
}

// Empty at the end.
std::string next_block(World& world) {
    if (world.rank() != 0) return world.receive(0, Topic::input);
    std::string block(1 << 20, '\0');
    block.resize(std::fread(block.data(), 1, block.size(), stdin));
    if (std::ferror(stdin) != 0) fail("read");
    world.send_to_others(Topic::input, block);
    return block;
}

void share_stdin(World& world) {
    const Descriptor copy(::memfd_create("stdin", MFD_CLOEXEC));
    if (!copy) fail("copy");
    for (std::string block; !(block = next_block(world)).empty();)
        if (::write(copy.get(), block.data(), block.size()) != std::ssize(block)) fail("copy");
    if (::lseek(copy.get(), 0, SEEK_SET) != 0 || ::dup2(copy.get(), STDIN_FILENO) < 0) fail("copy");
}

}  // namespace

void share_inputs(const SearchJob& job, World& world) {
    const std::vector<std::string> names = job.input_names();
    for (const std::string& path : names) {
        std::error_code ignored;
        if (path != "-" && std::filesystem::is_fifo(path, ignored))
            throw Error(Fault::usage, path + ": is a pipe, which the ranks cannot share; give a file, or -");
    }
    if (std::ranges::count(names, "-") > 0) share_stdin(world);
}

}  // namespace strandline
