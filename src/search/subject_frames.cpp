#include "search/subject_frames.hpp"

#include <vector>

namespace strandline {

SubjectFrames::SubjectFrames(std::span<const SubjectCandidates> subjects, const SearchContext& context,
                             const KeptSubjects& whole, ThreadPool& pool, std::uint64_t memory)
    : context_(context), whole_(whole) {
    // A region is read about so many times, with its surroundings.
    constexpr std::uint64_t kReadsOfRegion = 4;
    std::map<std::pair<std::uint64_t, int>, std::uint64_t> letters_read;
    for (const SubjectCandidates& subject : subjects)
        for (const Candidate& one : subject.candidates)
            if (!one.is_whole_pair())
                letters_read[{one.subject, one.frame}] += kReadsOfRegion * one.region.subject.size();
    std::vector<SubjectFrame*> kept;
    for (const auto& [key, letters] : letters_read) {
        const SubjectFrame frame(context, context.letters_of(key.first), key.second);
        // A translation reads three letters for each.
        if (letters < frame.length() || 4ULL * frame.length() > memory) continue;
        memory -= 4ULL * frame.length();
        kept.push_back(&shared_.emplace(key, frame).first->second);
    }
    pool.for_each_of_many(kept.size(), [&](std::size_t i) { kept[i]->keep(); });
}

const SubjectFrame& SubjectFrames::of(const Candidate& candidate, Range letters,
                                      std::optional<SubjectFrame>& own) const {
    if (const auto found = shared_.find({candidate.subject, candidate.frame}); found != shared_.end())
        return found->second;
    if (!candidate.is_whole_pair()) return own.emplace(context_, letters, candidate.frame);
    if (const SubjectFrame* kept = whole_.find(candidate.subject, letters, candidate.frame)) return *kept;
    SubjectFrame& frame = own.emplace(context_, letters, candidate.frame);
    frame.keep();
    return frame;
}

}  // namespace strandline
