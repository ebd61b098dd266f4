#include "scoring/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace strandline {
namespace {

// Shorter subjects count as this long, or the tiniest would set the scan's threshold for all beside them.
constexpr std::uint32_t kShortestTrial = 50;

// The first of low ... high at which `holds`, or else high. Once true, `holds` stays true. It takes few steps
// if the guess is close.
template <class Predicate>
std::int64_t first_true(std::int64_t low, std::int64_t high, std::int64_t guess, Predicate holds) {
    for (std::int64_t stride = 1; low < high; stride = std::min(2 * stride, high)) {
        if (guess < low || guess >= high) guess = low + (high - low) / 2;
        if (holds(guess)) {
            high = guess;
            guess -= stride;
        } else {
            low = guess + 1;
            guess += stride;
        }
    }
    return low;
}

double value_at(const Trend& trend, double score) {
    return std::max(trend.least, trend.slope * score + trend.intercept);
}

// Spouge's count of the places at which an alignment of one score can start in the query and a subject.
class StartingPlaces {
public:
    StartingPlaces(const ChanceLengths& lengths, double score, double query_length)
        : mean_(value_at(lengths.mean, score)),
          deviation_(std::sqrt(value_at(lengths.variance, score))),
          covariance_(value_at(lengths.covariance, score)),
          query_(room(query_length)) {}

    // E is in proportion to this.
    [[nodiscard]] double per_letter(double subject_length) const {
        return count(room(subject_length)) / subject_length;
    }

    // The count is convex in the subject's length up to one point, and concave beyond. So per_letter falls,
    // may rise, and may fall again. This finds the first length at which it has stopped falling.
    [[nodiscard]] std::uint32_t end_of_first_fall(std::uint32_t shortest, std::uint32_t longest) const {
        if (query_.fits == 0) return shortest;
        const double turn = mean_ + deviation_ * deviation_ * query_.slack / (covariance_ * query_.fits);
        const double last = std::clamp<double>(std::ceil(turn), shortest, longest);
        return first_true(shortest, last, shortest, [&](double length) {
            const Room subject = room(length);
            const double slope = query_.slack * subject.fits + covariance_ * query_.fits * subject.density;
            return slope * length >= count(subject);
        });
    }

private:
    // The chance that the alignment fits into a sequence, its derivative, and the mean length left over.
    struct Room {
        double fits, density, slack;
    };

    [[nodiscard]] Room room(double length) const {
        const double z = (length - mean_) / deviation_;
        if (z > 9) return {1, 0, length - mean_};  // To the last bit.
        const double fits = std::erfc(-z / std::numbers::sqrt2) / 2;
        const double bell = std::exp(-z * z / 2) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
        return {fits, bell / deviation_, std::max(0.0, deviation_ * (z * fits + bell))};
    }

    [[nodiscard]] double count(const Room& subject) const {
        return query_.slack * subject.slack + covariance_ * query_.fits * subject.fits;
    }

    double mean_, deviation_, covariance_;
    Room query_;
};

// Through logarithms, and without denormals, whose coarse steps could let E rise with the score.
double expected_count(const Statistics& statistics, double places, double score) {
    const double count = std::exp(std::log(statistics.k * places) - statistics.lambda * score);
    return count < std::numeric_limits<double>::min() ? 0 : count;
}

double space_without_edges(std::uint32_t query_length, const SearchSpace& space, double edge) {
    return std::max(1.0, query_length - edge) * std::max(1.0, space.letters - space.sequences * edge);
}

// The longest edge that stays below the length of a chance alignment in the space that it leaves.
std::uint32_t find_length_adjustment(const Statistics& statistics, std::uint32_t query_length,
                                     const SearchSpace& space) {
    const auto too_long = [&](double edge) {
        const double places = statistics.k * space_without_edges(query_length, space, edge);
        return places < std::max<double>(query_length, space.letters) ||
               edge > statistics.edge_slope * std::log(places) + statistics.edge_intercept;
    };
    return first_true(1, query_length, 24, too_long) - 1;
}

}  // namespace

QueryStatistics::QueryStatistics(const Statistics& statistics, std::uint32_t query_length,
                                 const SearchSpace& space)
    : statistics_(statistics),
      query_length_(query_length),
      length_adjustment_(find_length_adjustment(statistics, query_length, space)),
      database_letters_(std::max<std::uint64_t>(space.letters, 1)),
      effective_space_(
          space.effective.value_or(space_without_edges(query_length, space, length_adjustment_))),
      trials_(space.trials) {
    if (space.effective) statistics_.lengths.reset();
}

double QueryStatistics::bits(double score) const {
    score /= statistics_.scale;
    if (statistics_.score_step != 0) score = std::floor(score);
    return (statistics_.lambda * score - std::log(statistics_.k)) / std::numbers::ln2;
}

double QueryStatistics::evalue(double score, std::uint32_t subject_length) const {
    score /= statistics_.scale;
    if (const int step = statistics_.score_step; step != 0) score = std::floor(score / step) * step;
    if (!statistics_.lengths) return expected_count(statistics_, effective_space_, score);
    const StartingPlaces places(*statistics_.lengths, score, query_length_);
    if (trials_) {
        const double length = std::max(subject_length, kShortestTrial);
        return expected_count(statistics_, places.per_letter(length) * length * *trials_, score);
    }
    return expected_count(statistics_, places.per_letter(std::max(subject_length, 1U)) * database_letters_,
                          score);
}

bool QueryStatistics::some_length_reaches(double evalue, int score, std::uint32_t shortest,
                                          std::uint32_t longest) const {
    if (!statistics_.lengths || trials_ || shortest >= longest)
        return this->evalue(score, shortest) <= evalue;
    const double unscaled = static_cast<double>(score) / statistics_.scale;
    const StartingPlaces places(*statistics_.lengths, unscaled, query_length_);
    const std::uint32_t dip = places.end_of_first_fall(shortest, longest);
    double fewest = std::min(places.per_letter(dip), places.per_letter(longest));
    if (dip > shortest) fewest = std::min(fewest, places.per_letter(dip - 1));
    constexpr double kRoundingMargin = 1 - 1e-9;
    return expected_count(statistics_, fewest * database_letters_ * kRoundingMargin, unscaled) <= evalue;
}

int QueryStatistics::min_score(double evalue, std::uint32_t shortest, std::uint32_t longest) const {
    constexpr int kHighest = std::numeric_limits<int>::max();
    const double nats = std::log(statistics_.k * effective_space_) -
                        std::log(std::max(std::numeric_limits<double>::min(), evalue));
    const double guess =
        std::min<double>(kHighest, std::max(1.0, nats / statistics_.lambda * statistics_.scale));
    return first_true(1, kHighest, guess, [&](int score) {
        return some_length_reaches(evalue, score, std::max(shortest, 1U), longest);
    });
}

}  // namespace strandline
