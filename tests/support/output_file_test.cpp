#include "support/output_file.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <thread>

#include "common/scratch_folder.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

namespace fs = std::filesystem;
using FileNames = std::set<std::string>;

// The message of the failure, or nothing.
std::string write_whole(const std::string& path, std::string_view text,
                        Staging staging = Staging::unnamed_if_possible) {
    try {
        OutputFile out(path, staging);
        out.write(text);
        out.commit();
        return "";
    } catch (const Error& error) {
        EXPECT_EQ(error.fault(), Fault::output);
        return error.what();
    }
}

std::string read_to_end(const Descriptor& file) {
    std::string text;
    std::array<char, 4096> block{};
    for (ssize_t count = 0; (count = ::read(file.get(), block.data(), block.size())) > 0;)
        text.append(block.data(), count);
    return text;
}

std::string name_of(const Descriptor& file) { return "/dev/fd/" + std::to_string(file.get()); }

std::pair<Descriptor, Descriptor> make_pipe() {
    std::array<int, 2> ends{};
    EXPECT_EQ(::pipe(ends.data()), 0);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

class StagedOutput : public ::testing::TestWithParam<Staging> {
protected:
    void expect_only_the_older_file() const {
        EXPECT_EQ(folder_.read("out"), "old");
        EXPECT_EQ(folder_.names(), FileNames{"out"});
    }

    testing::ScratchFolder folder_;
    std::string path_ = folder_.write("out", "old");
};
INSTANTIATE_TEST_SUITE_P(, StagedOutput, ::testing::Values(Staging::unnamed_if_possible, Staging::named));

TEST_P(StagedOutput, AppearsOnlyOnCommit) {
    OutputFile out(folder_.path("new"), GetParam());
    std::string expected;
    for (const std::size_t size : {1, 200'000, 100'000, 0, 600'000, 7}) {
        const std::string piece(size, static_cast<char>('a' + size % 26));
        out.write(piece);
        expected += piece;
    }
    out.flush();
    EXPECT_TRUE(out.is_staged());
    EXPECT_FALSE(fs::exists(out.path()));
    out.commit();
    EXPECT_EQ(folder_.read("new"), expected);
    EXPECT_EQ(folder_.names(), (FileNames{"new", "out"}));
}

TEST_P(StagedOutput, IsDiscardedWithoutCommit) {
    {
        OutputFile out(path_, GetParam());
        out.write("new");
        out.flush();
    }
    expect_only_the_older_file();
}

TEST_P(StagedOutput, KeepsPermissionsAndLinks) {
    fs::permissions(path_, fs::perms{0640});
    fs::create_symlink("out", folder_.path("link"));
    fs::create_symlink("absent", folder_.path("dangling"));
    EXPECT_EQ(write_whole(folder_.path("link"), "one", GetParam()), "");
    EXPECT_EQ(write_whole(folder_.path("dangling"), "two", GetParam()), "");
    EXPECT_EQ(folder_.read("out") + folder_.read("absent"), "onetwo");
    EXPECT_EQ(fs::status(path_).permissions(), fs::perms{0640});
    EXPECT_TRUE(fs::is_symlink(folder_.path("link")));
    EXPECT_EQ(folder_.names(), (FileNames{"absent", "dangling", "link", "out"}));
}

TEST_P(StagedOutput, ReachesACallerThatHoldsAnEmptyFileOpen) {
    const Descriptor held(::open(folder_.write("out", "").c_str(), O_RDONLY));
    EXPECT_EQ(write_whole(path_, "hits", GetParam()), "");
    EXPECT_EQ(read_to_end(held), "hits");
    EXPECT_EQ(folder_.names(), FileNames{"out"});
}

TEST_P(StagedOutput, LeavesNothingWhenTheDiskFills) {
    rlimit usual{};
    ::getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{1000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &small);
    const std::string message = write_whole(path_, std::string(5000, 'x'), GetParam());
    ::setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(message, path_ + ": cannot write: File too large");
    expect_only_the_older_file();
}

void write_until_signal(const std::string& path, Staging staging, int number) {
    std::signal(SIGINT, [](int) {
        remove_temporary_outputs();  // NOLINT(bugprone-signal-handler): made for this.
        std::_Exit(130);
    });
    OutputFile out(path, staging);
    out.write("new");
    out.flush();
    std::raise(number);
}

TEST_P(StagedOutput, LeavesNothingAfterAnInterrupt) {
    EXPECT_EXIT(write_until_signal(path_, GetParam(), SIGINT), ::testing::ExitedWithCode(130), "");
    expect_only_the_older_file();
}

TEST(OutputFile, LeavesNothingAfterAKill) {
    const testing::ScratchFolder folder;
    if (!Descriptor(::open(folder.path(".").c_str(), O_TMPFILE | O_RDWR, 0600)))
        GTEST_SKIP() << "this file system has no unnamed files";
    const std::string path = folder.write("out", "old");
    EXPECT_EXIT(write_until_signal(path, Staging::unnamed_if_possible, SIGKILL),
                ::testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(folder.read("out"), "old");
    EXPECT_EQ(folder.names(), FileNames{"out"});
}

TEST(OutputFile, AppendsToRedirectedStandardOutput) {
    const testing::ScratchFolder folder;
    const std::string path = folder.write("log", "old ");
    const auto redirected = [&] {
        ::dup2(::open(path.c_str(), O_WRONLY | O_APPEND), STDOUT_FILENO);
        std::_Exit(write_whole("/dev/stdout", "one ").empty() && write_whole("-", "two").empty() ? 0 : 1);
    };
    EXPECT_EXIT(redirected(), ::testing::ExitedWithCode(0), "");
    EXPECT_EQ(folder.read("log"), "old one two");
}

TEST(OutputFile, WritesToANamedPipe) {
    const testing::ScratchFolder folder;
    const std::string path = folder.path("pipe");
    ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
    const Descriptor reader(::open(path.c_str(), O_RDONLY | O_NONBLOCK));
    EXPECT_EQ(write_whole(path, "hits"), "");
    EXPECT_EQ(read_to_end(reader), "hits");
    EXPECT_TRUE(fs::is_fifo(path));
}

TEST(OutputFile, WaitsForRoomInANonBlockingPipe) {
    auto ends = make_pipe();
    ::fcntl(ends.second.get(), F_SETFL, O_NONBLOCK);
    const std::string text(1 << 20, 'x');
    std::string received;
    std::thread reader([&] { received = read_to_end(ends.first); });
    EXPECT_EQ(write_whole(name_of(ends.second), text), "");
    ends.second = Descriptor();
    reader.join();
    EXPECT_EQ(received, text);
}

TEST(OutputFile, ReportsAClosedPipe) {
    const Descriptor writer = make_pipe().second;
    const auto handler = std::signal(SIGPIPE, SIG_IGN);
    EXPECT_EQ(write_whole(name_of(writer), "hits"), name_of(writer) + ": cannot write: Broken pipe");
    std::signal(SIGPIPE, handler);
}

TEST(OutputFile, WritesToDevicesInPlace) {
    EXPECT_FALSE(OutputFile("/dev/null").is_staged());
    EXPECT_EQ(write_whole("/dev/null", "hits"), "");
    EXPECT_EQ(write_whole("/dev/full", "hits"), "/dev/full: cannot write: No space left on device");
}

TEST(OutputFile, RefusesImpossibleTargetsAtOnce) {
    const testing::ScratchFolder folder;
    fs::create_symlink("loop", folder.path("loop"));
    folder.write("file", "x");
    for (const std::string name : {".", "absent/out", "absent/", "file/out", "loop"})
        EXPECT_THROW(OutputFile{folder.path(name)}, Error) << name;
    EXPECT_THROW(OutputFile{folder.path(std::string(300, 'n'))}, Error);
    EXPECT_THROW(OutputFile{""}, Error);
    EXPECT_EQ(write_whole(folder.path("."), ""), folder.path(".") + ": cannot write: Is a directory");
    EXPECT_EQ(folder.names(), (FileNames{"file", "loop"}));
}

TEST(OutputFile, RespectsWriteProtection) {
    if (::geteuid() == 0) GTEST_SKIP() << "root may write anything";
    const testing::ScratchFolder folder;
    const std::string path = folder.write("out", "old");
    fs::permissions(path, fs::perms{0444});
    EXPECT_EQ(write_whole(path, "new"), path + ": cannot write: Permission denied");
}

}  // namespace
}  // namespace strandline
