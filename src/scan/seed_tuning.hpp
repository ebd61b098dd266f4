// What BLAST's flags can change about seeds and their extension.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace strandline {

// An extension ends once its score is so many bits below its best. The final drop is at least the trial's.
struct XDrops {
    double ungapped = 0, trial = 0, final = 0;
};

inline constexpr XDrops kDnaDrops{20, 30, 100}, kProteinDrops{7, 15, 25};
// With a wider band, an extension would reach its limit on cells before it had crossed a poor stretch.
inline constexpr double kMostDropBits = 5000;

// For the seeds of DNA.
struct SeedTuning {
    // If given, these take the place of whole words: one or two of one length, such as "1101101", in which a
    // 1 is a base that must be equal.
    std::vector<std::string> shapes = {};
    // Whether a seed gets a trial with gaps however little it scores without.
    bool tries_every_seed = false;
    // Whether a trial must reach the search's threshold, as in BLAST, and not only come near it.
    bool trial_must_pass = false;
    // What lies within a better alignment must be so many diagonals from it. Unless given, it is megablast's
    // for linear gap costs or long words, and otherwise blastn's.
    std::optional<std::uint32_t> separation = std::nullopt;
};

inline constexpr std::uint32_t kBlastnSeparation = 50, kMegablastSeparation = 6;

}  // namespace strandline
