// SEG (Wootton and Federhen, 1993).
//
// A window whose entropy is at most low_cut starts a raw segment, which takes in the neighbouring windows
// of at most high_cut. The raw segment is then trimmed to the part with the least probable composition.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "sequence/masking.hpp"

namespace strandline {
namespace {

// These two are BLAST's.
constexpr std::uint32_t kMaxTrim = 50;
constexpr int kMaxOddResidues = 2;  // Ambiguous, rare or stops. A window with more is never masked.

// Logarithms are in fixed point, so that a sum does not depend on the order of its terms and ties are exact.
using FixedBits = std::int64_t;
constexpr double kOneBit = 1 << 24;

[[gnu::noinline]] FixedBits compute_log(std::size_t n) {
    return n == 0 ? 0 : std::llround(std::log2(static_cast<double>(n)) * kOneBit);
}

std::array<FixedBits, 512> table_of(FixedBits (*compute)(std::size_t)) {
    std::array<FixedBits, 512> table{};
    for (std::size_t n = 0; n < table.size(); ++n) table[n] = compute(n);
    return table;
}

const auto kSmallLogs = table_of(compute_log);

inline FixedBits log_of(std::size_t n) { return n < kSmallLogs.size() ? kSmallLogs[n] : compute_log(n); }

// The chance that L random residues have the counts n(r), in any assignment of residues to counts, is
//   20! / product of F(k)!  *  L! / product of n(r)!  /  20^L,    where F(k) residues occur k times.
class Composition {
public:
    explicit Composition(std::size_t max_length) : with_count_(max_length + 1) {
        with_count_[0] = kStandardResidues;
    }

    [[nodiscard]] FixedBits log_probability() const { return log_probability_; }

    void add(Letter residue) {
        log_probability_ += log_of(++length_) - log_of(kStandardResidues);
        if (residue >= kStandardResidues) return;
        const std::uint32_t count = ++counts_[residue];
        log_probability_ += log_of(with_count_[count - 1]--) - log_of(++with_count_[count]) - log_of(count);
    }

    void remove(Letter residue) {
        log_probability_ -= log_of(length_--) - log_of(kStandardResidues);
        if (residue >= kStandardResidues) return;
        const std::uint32_t count = counts_[residue]--;
        log_probability_ -= log_of(++with_count_[count - 1]) - log_of(with_count_[count]--) - log_of(count);
    }

private:
    std::array<std::uint32_t, kStandardResidues> counts_{};
    std::vector<std::uint8_t> with_count_;
    std::size_t length_ = 0;
    FixedBits log_probability_ = 0;
};

// The least probable part; of equals the longest, then the first.
Interval trim(Letters residues, Interval raw) {
    Composition composition(raw.size());
    for (std::uint32_t i = raw.begin; i < raw.end; ++i) composition.add(residues[i]);
    const std::uint32_t shortest = raw.size() > kMaxTrim ? raw.size() - kMaxTrim + 1 : 2;
    Interval best = raw;
    FixedBits least = std::numeric_limits<FixedBits>::max();
    const auto judge = [&](Interval part) {
        const FixedBits chance = composition.log_probability();
        if (chance > least || (chance == least && part.size() <= best.size())) return;
        least = chance;
        best = part;
    };
    // For each begin the end sweeps over all its places, to the left and to the right in turn.
    Interval part = raw;
    for (bool leftwards = true; raw.end - part.begin >= shortest; leftwards = !leftwards) {
        if (leftwards) {
            for (judge(part); part.size() > shortest; judge(part)) composition.remove(residues[--part.end]);
        } else {
            while (part.end < raw.end) {
                composition.add(residues[part.end++]);
                judge(part);
            }
        }
        composition.remove(residues[part.begin++]);
    }
    return best;
}

enum class Complexity : std::uint8_t { low, middle, high };

// From n to n + 1.
[[gnu::noinline]] FixedBits compute_growth(std::size_t n) {
    const auto count = static_cast<FixedBits>(n);
    return (count + 1) * compute_log(n + 1) - count * compute_log(n);
}

const auto kSmallGrowths = table_of(compute_growth);

inline FixedBits growth_of_n_log_n(std::size_t n) {
    return n < kSmallGrowths.size() ? kSmallGrowths[n] : compute_growth(n);
}

// One for each window, by its start.
// With n counted residues, n * entropy = n log n - sum of n(r) log n(r).
std::vector<Complexity> classify_windows(Letters residues, const SegOptions& options) {
    const std::size_t window = options.window;
    // The slack keeps an entropy that equals a cut from being rounded above it.
    const auto in_bits = [](double cut) { return std::llround(std::clamp(cut, 0.0, 5.0) * kOneBit) + 2; };
    const FixedBits low = in_bits(options.low_cut),
                    high = std::max<FixedBits>(low, in_bits(options.high_cut));

    // Stops are too common in a translation for a branch on the kind of residue.
    std::array<std::uint32_t, kMaxLetters> counts{};
    std::int64_t counted = 0;
    FixedBits sum = 0;
    const auto add = [&](Letter residue) {
        const std::int64_t is_standard = residue < kStandardResidues;
        sum += is_standard * growth_of_n_log_n(counts[residue]++);
        counted += is_standard;
    };
    const auto remove = [&](Letter residue) {
        const std::int64_t is_standard = residue < kStandardResidues;
        sum -= is_standard * growth_of_n_log_n(--counts[residue]);
        counted -= is_standard;
    };
    std::vector<Complexity> classes(residues.size() - window + 1);
    for (const Letter residue : residues.first(window - 1)) add(residue);
    for (std::size_t start = 0; start < classes.size(); ++start) {
        add(residues[start + window - 1]);
        const FixedBits entropy = counted * log_of(counted) - sum;
        const int passed = (entropy > low * counted) + (entropy > high * counted);
        classes[start] = options.window - counted > kMaxOddResidues ? Complexity::high : Complexity(passed);
        remove(residues[start]);
    }
    return classes;
}

class Segmenter {
public:
    Segmenter(Letters residues, const SegOptions& options)
        : residues_(residues), window_(options.window), classes_(classify_windows(residues, options)) {}

    void mask(Interval range, std::vector<Interval>& segments) const {
        const std::uint32_t windows_end = range.end - window_ + 1;
        std::uint32_t unused = range.begin;  // The first window that no raw segment has used up.
        for (std::uint32_t trigger = range.begin; trigger < windows_end; ++trigger) {
            if (classes_[trigger] != Complexity::low) continue;
            std::uint32_t first = trigger, last = trigger;
            while (first > unused && classes_[first - 1] != Complexity::high) --first;
            while (last + 1 < windows_end && classes_[last + 1] != Complexity::high) ++last;
            const Interval segment = trim(residues_, {first, last + window_});
            // What was trimmed off, on either side, may hold a segment of its own.
            if (trigger + window_ <= segment.begin) mask({first, segment.begin}, segments);
            segments.push_back(segment);
            trigger = std::min(last, segment.end - 1);
            unused = trigger + 1;
        }
    }

private:
    Letters residues_;
    std::uint32_t window_;
    std::vector<Complexity> classes_;
};

}  // namespace

std::vector<Interval> seg(Letters residues, const SegOptions& options) {
    if (options.window < 1 || residues.size() < static_cast<std::size_t>(options.window)) return {};
    std::vector<Interval> segments;
    Segmenter(residues, options).mask({0, static_cast<std::uint32_t>(residues.size())}, segments);
    return merged(std::move(segments));
}

}  // namespace strandline
