#include "search/subject_frames.hpp"

#include <vector>

namespace strandline {

SubjectFrames::SubjectFrames(std::span<const SubjectCandidates> subjects, const SearchContext& context,
                             ThreadPool& pool, std::uint64_t memory)
    : context_(context) {
    // A region is read about so many times, with its surroundings.
    constexpr std::uint64_t kReadsOfRegion = 4;
    std::map<std::pair<std::uint64_t, int>, std::uint64_t> letters_read;
    for (const SubjectCandidates& subject : subjects)
        for (const Candidate& one : subject.candidates)
            if (!one.is_whole_pair())
                letters_read[{one.subject, one.frame}] += kReadsOfRegion * one.region.subject.size();
    std::vector<SubjectFrame*> kept;
    for (const auto& [key, letters] : letters_read) {
        const SubjectFrame frame = frame_of(context.letters_of(key.first), key.second);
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
    SubjectFrame& frame = own.emplace(frame_of(letters, candidate.frame));
    if (candidate.is_whole_pair()) frame.keep();
    return frame;
}

SubjectFrame SubjectFrames::frame_of(Range letters, int frame) const {
    return {context_.source, letters, context_.subject_code ? &*context_.subject_code : nullptr, frame};
}

}  // namespace strandline
