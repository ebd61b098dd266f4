#include "index/blast/write/draft.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>

#include "index/blast/file_names.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"

namespace strandline::blast::writing {
namespace {

constexpr std::uint64_t kSpoolMemory = 16 << 20;

// Of every file that a makeblastdb may leave. Programs find a database by the first two.
constexpr auto kDatabaseEndings = std::to_array<std::string_view>(
    {"al", "in", "sq", "hr", "db", "os", "ot", "tf", "to", "og", "sd", "si",      "nd",
     "ni", "hd", "hi", "pd", "pi", "td", "ti", "aa", "ab", "ac", "js", "db-lock", "tf-lock"});

std::string volume_prefix(const std::string& name, std::size_t volume, std::size_t digits) {
    return fmt::format("{}.{:0{}}", name, volume, digits);
}

// Only an alias file shows that NAME.00 is a part of NAME, and not a database of its own.
void add_older_volumes(const std::string& name, Alphabet alphabet, std::vector<std::string>& prefixes) {
    if (!is_file(blast_file(name, alphabet, "al"))) return;
    for (std::size_t digits = 2; digits <= 5; ++digits)
        for (std::size_t volume = 0; is_file(blast_file(volume_prefix(name, volume, digits), alphabet, "sq"));
             ++volume)
            prefixes.push_back(volume_prefix(name, volume, digits));
}

// Whether there is such a file. Removing it would get past its write protection.
bool exists_and_may_go(const std::string& path) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0) {
        if (errno == ENOENT) return false;
    } else if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
    } else if (!S_ISREG(status.st_mode) || ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0) {
        return true;
    }
    throw Error(Fault::output, fmt::format("{}: cannot write: {}", path, system_cause()));
}

// Signals wait while it lives.
class SignalPause {
public:
    SignalPause() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before_);
    }
    SignalPause(const SignalPause&) = delete;
    SignalPause& operator=(const SignalPause&) = delete;
    ~SignalPause() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

}  // namespace

Draft::Draft(std::string name, Alphabet alphabet, ReplacementCheck check)
    : name_(std::move(name)), alphabet_(alphabet), check_(std::move(check)) {
    std::ignore = files_in_the_way();
    const std::filesystem::path folder = std::filesystem::path(name_).parent_path();
    scratch_ = std::make_shared<Scratch>(kSpoolMemory, folder.empty() ? "." : folder.string());
}

OutputFile& Draft::add(std::string_view ending, std::optional<std::size_t> volume) {
    if (volume) volume_count_ = std::max(volume_count_, *volume + 1);
    auto output = std::make_unique<OutputFile>(blast_file(prefix_of(volume), alphabet_, ending),
                                               OutputFile::NamedLater());
    return *files_.emplace_back(File{std::string(ending), volume, std::move(output)}).output;
}

// BLAST orders volumes by name, so all must have as many digits.
std::string Draft::prefix_of(std::optional<std::size_t> volume) const {
    if (!volume || volume_count_ == 1) return name_;
    return volume_prefix(name_, *volume, std::max<std::size_t>(2, std::to_string(volume_count_ - 1).size()));
}

std::vector<std::string> Draft::volume_names() const {
    std::vector<std::string> names;
    for (std::size_t volume = 0; volume < volume_count_; ++volume)
        names.push_back(std::filesystem::path(prefix_of(volume)).filename());
    return names;
}

std::vector<std::string> Draft::files_in_the_way() const {
    std::vector<std::string> prefixes = {name_}, paths;
    add_older_volumes(name_, alphabet_, prefixes);
    for (std::size_t volume = 0; volume < volume_count_; ++volume) prefixes.push_back(prefix_of(volume));
    std::ranges::sort(prefixes);
    prefixes.erase(std::unique(prefixes.begin(), prefixes.end()), prefixes.end());
    for (const std::string& prefix : prefixes) {
        for (const std::string_view ending : kDatabaseEndings) {
            const std::string path = blast_file(prefix, alphabet_, ending);
            if (check_) check_(path);
            if (exists_and_may_go(path)) paths.push_back(path);
        }
    }
    return paths;
}

bool Draft::publish() {
    const std::vector<std::string> older = files_in_the_way();
    if (!older.empty()) {
        // A power cut must not take the older database and the new one too. Writes that start together share
        // their wait for the disk.
        for (const File& file : files_)
            ::sync_file_range(file.output->descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
        for (const File& file : files_) file.output->sync();
    }
    const SignalPause pause;
    for (const File& file : files_) file.output->prepare();

    // What a database is found by goes first and comes last, so that nobody opens a mixture.
    for (const std::string& path : older)
        if (::unlink(path.c_str()) != 0 && errno != ENOENT)
            throw Error(Fault::output,
                        fmt::format("{}: cannot remove the old database's file: {}", path, system_cause()));
    std::ranges::stable_sort(
        files_, {}, [](const File& file) { return (file.ending == "in") + 2 * (file.ending == "al"); });
    for (const File& file : files_)
        file.output->commit_as(blast_file(prefix_of(file.volume), alphabet_, file.ending));
    return !older.empty();
}

}  // namespace strandline::blast::writing
