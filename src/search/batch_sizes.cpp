#include "search/batch_sizes.hpp"

#include <algorithm>

#include "search/batch.hpp"

namespace strandline {
namespace {

// A full scan gains nothing from more.
constexpr std::uint64_t kMostScannedQueries = 1 << 14;
// A CPU scans profiles fastest if they fill the lanes of its vectors.
constexpr std::uint64_t kLettersOfProfiles = 1 << 18;
// A scan for sites is so quick that only many queries repay its pass over the subjects.
constexpr std::uint64_t kLettersForSites = 1 << 17;
constexpr std::uint64_t kFewestBytes = 4 << 20;

// Halving the last batches pays where finishing runs beside the scan, and a pass over the database is cheap.
bool tapers(const Scanner& scanner, const SearchContext& context) {
    return scanner.report().is_gpu && context.source.fits_in_memory();
}

std::uint64_t query_letters(const Scanner& scanner, const SearchContext& context) {
    return std::max<std::uint64_t>(
        scanner.batch_letters(context.subjects.totals().letters) / directions_of_query(context.options), 1);
}

BatchSize size_for_scan(const Scanner& scanner, const SearchContext& context) {
    const bool taper = tapers(scanner, context);
    // Adjusting matrices keeps the host as busy as the scan keeps the GPU, so it must begin early.
    const bool is_shortened = taper && context.options.composition == CompositionMode::adjust_matrix;
    const bool fills_lanes = context.options.has_profiles && !scanner.report().is_gpu;
    const std::uint64_t least = fills_lanes                      ? kLettersOfProfiles
                                : context.options.max_mismatches ? kLettersForSites
                                                                 : 1;
    const std::uint64_t letters = std::max(query_letters(scanner, context) / (is_shortened ? 4 : 1), least);
    // A strand costs a scan up to a strip of 32 rows more than it has.
    const std::uint64_t overhead = translates_query(context.options.mode) ? 3 * 32 : 32;
    return {letters, taper ? letters / (is_shortened ? 4 : 8) : letters, overhead, kMostScannedQueries};
}

// A pass over the subjects has a cost of its own, which a batch repays if it has this share of their letters.
BatchSize size_for_seeds(const Scanner& scanner, const SearchContext& context) {
    constexpr std::uint64_t kSubjectLettersPerQueryLetter = 64, kFewestLetters = 1 << 20;
    const std::uint64_t letters = query_letters(scanner, context);
    const std::uint64_t repaying =
        std::max(context.subjects.totals().letters / kSubjectLettersPerQueryLetter, kFewestLetters);
    if (!tapers(scanner, context)) return {letters, letters, 0};
    // Larger ones would only take more memory, and keep the stages from overlapping.
    return {std::min(letters, 8 * repaying), std::min(letters, repaying), 0};
}

}  // namespace

// With seeds the first batches are small too, as the GPU waits while the very first is read.
BatchSizes::BatchSizes(const Scanner& scanner, const SearchContext& context, std::uint64_t memory)
    : full_(context.options.seeds ? size_for_seeds(scanner, context) : size_for_scan(scanner, context)),
      next_letters_(context.options.seeds ? full_.last_letters : full_.letters) {
    full_.bytes = std::max(memory, kFewestBytes);
    full_.query_bytes = Batch::query_bytes(context.options);
}

BatchSize BatchSizes::next() {
    BatchSize size = full_;
    size.letters = next_letters_;
    next_letters_ += std::min(next_letters_, full_.letters - next_letters_);
    return size;
}

}  // namespace strandline
