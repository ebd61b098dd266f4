#include "commands/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "program/text.hpp"
#include "sequence/reader.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

constexpr double kSlowScanSeconds = 120;

// Names such as /dev/stdin may share their position with the search's own reader.
bool can_be_read_twice(const std::string& path) {
    return path != "-" && !path.starts_with("/dev/") && is_file(path);
}

}  // namespace

double cells_per_query_letter(const SearchOptions& options, const SubjectSource& subjects) {
    // Three frames of a strand have as many letters as the strand.
    const bool has_strands = options.mode == SearchMode::blastn || translates_query(options.mode);
    const int query_strands = has_strands && options.strands == Strands::both ? 2 : 1;
    const int subject_strands = translates_subjects(options.mode) ? 2 : 1;
    return static_cast<double>(subjects.letter_count()) * query_strands * subject_strands;
}

ProgressMeter::ProgressMeter(const QueryBuffer& queries, const std::string& path, double cells_per_letter,
                             Console& console)
    : console_(console),
      cells_per_letter_(cells_per_letter),
      letters_(queries.letters()),
      is_total_(queries.is_whole()) {
    const std::optional<Alphabet> alphabet = queries.alphabet();
    if (console.shows_progress() && !is_total_ && alphabet && can_be_read_twice(path))
        counter_ = std::jthread(
            [this, path, type = *alphabet](const std::stop_token& stop) { count_letters(path, type, stop); });
}

void ProgressMeter::foresee(SearchMode mode, const ScannerReport& scanner) {
    clock_ = {};
    if (mode != SearchMode::blastn || !scanner.is_exact || scanner.typical_cells_per_second <= 0) return;
    const double seconds =
        static_cast<double>(letters_) * cells_per_letter_ / scanner.typical_cells_per_second;
    if (seconds >= kSlowScanSeconds)
        console_.note(
            fmt::format("the full scan will take {} {}; --fast is far quicker, but may miss weak hits",
                        is_total_ ? "about" : "at least", readable_time(seconds)));
}

void ProgressMeter::show(const SearchProgress& progress) {
    if (progress.cells_done == 0) return;
    console_.progress([&] {
        const double done = progress.cells_done;
        const double speed = done / clock_.seconds();
        const bool is_total = is_total_;
        const double total =
            std::max({static_cast<double>(letters_) * cells_per_letter_, progress.cells_read, done});
        const std::string left = readable_time((total - done) / speed);
        if (!is_total) return fmt::format("searching: {}, at least {} left", readable_speed(speed), left);
        return fmt::format("searching: {:.0f}%, {}, {} left", 100 * done / total, readable_speed(speed),
                           left);
    });
}

void ProgressMeter::count_letters(const std::string& path, Alphabet alphabet, const std::stop_token& stop) {
    try {
        SequenceReader reader(path, {.alphabet = alphabet});
        std::uint64_t letters = 0;
        for (Sequence query; reader.next(query);) {
            if (stop.stop_requested()) return;
            letters += query.letters.size();
        }
        letters_ = letters;
        is_total_ = true;
    } catch (const std::exception&) {
        // The search's own reader will meet the same fault and report it.
        is_total_ = false;
    }
}

}  // namespace strandline
