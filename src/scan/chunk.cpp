#include "scan/chunk.hpp"

#include <algorithm>

namespace strandline {

std::uint64_t Chunk::place_of(std::uint64_t letter) const {
    const ChunkPart& part = *std::prev(
        std::ranges::upper_bound(parts, letter, {}, [](const ChunkPart& one) { return one.letters.begin; }));
    return part.place + (letter - part.letters.begin);
}

std::vector<Letter> read_chunk(const ChunkSource& source, const Chunk& chunk) {
    std::vector<Letter> letters(chunk.letter_count());
    for (const ChunkPart& part : chunk.parts) source.read(part.letters, letters.data() + part.place);
    return letters;
}

std::vector<AmbiguityRun> chunk_ambiguities(const ChunkSource& source, const Chunk& chunk) {
    std::vector<AmbiguityRun> runs;
    for (const ChunkPart& part : chunk.parts)
        for (const AmbiguityRun& run : source.ambiguities(part.letters))
            runs.push_back({run.first_letter - part.letters.begin + part.place, run.length, run.letter});
    return runs;
}

void prefetch_chunk(const ChunkSource& source, const Chunk& chunk) {
    for (const ChunkPart& part : chunk.parts) source.prefetch(part.letters);
}

}  // namespace strandline
