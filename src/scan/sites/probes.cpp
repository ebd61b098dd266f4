#include "scan/sites/probes.hpp"

#include <algorithm>
#include <bit>

namespace strandline::sites {

Probes::Probes(const ScanJob& job)
    : letter_codes(letters_of(job.scoring->matrix.alphabet).size()), planes{~LetterSet{0}} {
    const Alphabet alphabet = job.scoring->matrix.alphabet;
    const Letter wildcard = alphabet == Alphabet::dna ? kAnyBase : kAnyResidue;
    std::array<std::uint32_t, kMaxLetters> plane_of{};
    for (const QueryStrand& strand : job.strands) {
        const Letters all = strand.profile.letters();
        std::uint32_t begin = 0;
        while (begin + 1 < all.size() && all[begin] == wildcard) ++begin;
        const Interval place{begin, begin + std::min<std::uint32_t>(all.size() - begin, kLongestProbe)};
        const auto first_step = static_cast<std::uint32_t>(steps.size());
        for (std::uint32_t i = 0; i < place.size(); ++i) {
            const Letter letter = all[begin + i];
            if (letter == wildcard) continue;
            if (plane_of[letter] == 0) {
                plane_of[letter] = planes.size();
                planes.push_back(matching_letters(alphabet)[letter]);
            }
            steps.push_back(plane_of[letter] * kPlaneRows + i);
        }
        while (steps.size() % kStepsAtOnce != 0) steps.push_back(0);
        steps_of.push_back({first_step, static_cast<std::uint32_t>(steps.size())});
        places.push_back(place);
        shortest = std::min(shortest, place.size());
        longest = std::max(longest, place.size());
        letters += all.size();
    }
}

Finds::Finds(const ScanJob& job, const Probes& probes, const Chunk& chunk)
    : job_(job), probes_(probes), chunk_(chunk) {}

void Finds::add(std::uint32_t strand, std::uint32_t first_segment, std::uint32_t row, std::uint64_t bits) {
    constexpr std::size_t kAtOnce = 1 << 14;
    if (run_ends_.empty())
        for (std::uint32_t end = 0; const SegmentRun& run : chunk_.runs)
            run_ends_.push_back(end += run.count);
    const Interval probe = probes_.places[strand];
    const std::uint32_t length = job_.strands[strand].profile.length();
    for (; bits != 0; bits &= bits - 1) {
        const std::uint32_t segment = first_segment + std::countr_zero(bits);
        const auto end = std::ranges::upper_bound(run_ends_, segment);
        if (end == run_ends_.end()) break;
        const SegmentRun& run = chunk_.runs[end - run_ends_.begin()];
        const std::int64_t begin = std::int64_t{run.window.begin} + row - probe.begin;
        const std::uint32_t room = length_in(run.frame, run.subject_length);
        if (row + probe.size() > run.window.size() || begin < 0 || begin + length > room) continue;
        const Interval site{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + length)};
        candidates_.push_back({run.first_subject + run.count - (*end - segment),
                               strand,
                               run.frame,
                               kUnknownScore,
                               {{0, length}, site}});
    }
    if (candidates_.size() >= kAtOnce) flush();
}

void Finds::flush() {
    if (!candidates_.empty()) job_.listener->add(candidates_);
    candidates_.clear();
}

}  // namespace strandline::sites
