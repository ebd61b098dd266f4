#include "resume/fingerprint.hpp"

#include <xxhash.h>

#include <filesystem>
#include <fstream>

#include "support/error.hpp"

namespace strandline {

STRANDLINE_SERIALIZE(ScoreMatrix, alphabet, rows)
STRANDLINE_SERIALIZE(GapCosts, open, extend)
STRANDLINE_SERIALIZE(Scoring, matrix, gaps, scale, matrix_name, match, mismatch)
STRANDLINE_SERIALIZE(Filters, identity, query_cover, subject_cover, judges_parts, best_of_subject)
STRANDLINE_SERIALIZE(BestHitRule, overhang, score_edge)
STRANDLINE_SERIALIZE(SeedTuning, shapes, tries_every_seed, trial_must_pass, separation)
STRANDLINE_SERIALIZE(XDrops, ungapped, trial, final)
STRANDLINE_SERIALIZE(DustOptions, level, window, linker)
STRANDLINE_SERIALIZE(SegOptions, window, low_cut, high_cut)
STRANDLINE_SERIALIZE(MaskOptions, dust, seg, lowercase, only_stop_seeds)
STRANDLINE_SERIALIZE(Rounds, most, inclusion, reports_all)
STRANDLINE_SERIALIZE(SearchOptions, mode, scoring, top, max_hsps, evalue, min_score, filters, culling_limit,
                     best_hit, composition, masks, strands, query_code, subject_code, database_letters,
                     search_space, seeds, tuning, drops, has_profiles, rounds, within, per_locus,
                     max_mismatches, skips_self)

namespace {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_of_file(const std::string& path) {
    std::error_code ignored;
    if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return 0;
    std::ifstream file(path, std::ios::binary);
    std::string block(1 << 20, '\0');
    std::uint64_t hash = 0;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
        hash = hash_of(std::string_view(block).substr(0, file.gcount()), hash);
    if (!file.eof()) throw Error(Fault::input, path + ": cannot be read to its end");
    return hash;
}

}  // namespace

Fingerprint fingerprint_of(const Search& search, const std::string& query_file) {
    const std::span<const std::uint64_t> chosen = search.subjects().bitmap();
    return {.version = hash_of(STRANDLINE_VERSION, kEncodingVersion),
            .queries = hash_of_file(query_file),
            .database = search.searcher().database().fingerprint(),
            .options = hash_of(to_bytes(search.options(), search.word_size(), search.taxa().description()),
                               XXH3_64bits(chosen.data(), chosen.size_bytes()))};
}

std::string_view difference(const Fingerprint& one, const Fingerprint& other) {
    if (one.version != other.version) return "another version of Strandline";
    if (one.queries != other.queries) return "other queries";
    if (one.database != other.database) return "another database";
    if (one.options != other.options) return "other options";
    return {};
}

}  // namespace strandline
