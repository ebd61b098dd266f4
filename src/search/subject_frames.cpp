#include "search/subject_frames.hpp"

#include <vector>

namespace strandline {

SubjectFrames::SubjectFrames(std::span<const std::span<const Candidate>> pairs, const SearchContext& context,
                             ThreadPool& pool, std::uint64_t memory)
    : pairs_(pairs), context_(context) {
    // A region is read about so many times, with its surroundings.
    constexpr std::uint64_t kReadsOfRegion = 4;
    std::map<std::pair<std::uint64_t, int>, std::uint64_t> letters_read;
    for (const std::span<const Candidate> pair : pairs) {
        if (pair.front().is_whole_pair()) continue;
        std::uint64_t& letters = letters_read[{pair.front().subject, pair.front().frame}];
        for (const Candidate& candidate : pair) letters += kReadsOfRegion * candidate.region.subject.size();
    }
    std::vector<SubjectFrame*> kept;
    for (const auto& [key, letters] : letters_read) {
        const auto frame = frame_of({.subject = key.first, .frame = key.second});
        // A translation reads three letters for each.
        if (letters < frame->length() || 4ULL * frame->length() > memory) continue;
        memory -= 4ULL * frame->length();
        kept.push_back(frame.get());
        shared_.emplace(key, frame);
    }
    pool.for_each_of_many(kept.size(), [&](std::size_t i) { kept[i]->keep(); });
}

std::shared_ptr<const SubjectFrame> SubjectFrames::of(std::size_t pair) const {
    const Candidate& first = pairs_[pair].front();
    if (const auto found = shared_.find({first.subject, first.frame}); found != shared_.end())
        return found->second;
    std::shared_ptr<SubjectFrame> frame = frame_of(first);
    if (first.is_whole_pair()) frame->keep();
    return frame;
}

std::shared_ptr<SubjectFrame> SubjectFrames::frame_of(const Candidate& candidate) const {
    return std::make_shared<SubjectFrame>(context_.source, context_.letters_of(candidate.subject),
                                          context_.subject_code ? &*context_.subject_code : nullptr,
                                          candidate.frame);
}

}  // namespace strandline
