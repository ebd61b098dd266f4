#include "profile/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scoring/pair_model.hpp"
#include "scoring/statistics.hpp"

namespace strandline {

bool suits_profiles(const Scoring& scoring) {
    return scoring.matrix.alphabet == Alphabet::protein && scoring.gaps != kNoGaps &&
           StandardModel::find(scoring.matrix_name) != nullptr && find_statistics(scoring);
}

ProfileModel build_profile(const Sequence& query, const Scoring& scoring) {
    const PairModel& pairs = StandardModel::find(scoring.matrix_name)->pairs();
    const std::size_t length = query.letters.size();
    ProfileModel model{std::vector<Frequencies>(length), std::vector<double>(length),
                       std::vector<Frequencies>(length), std::vector<ScoreRow>(length),
                       std::vector<GapChances>(length)};
    for (std::size_t i = 0; i < length; ++i) {
        const Letter letter = query.letters[i];
        model.scores[i] = scoring.matrix.rows[letter];
        model.frequencies[i] = pairs.subject;
        if (letter >= kStandardResidues) continue;
        model.observed[i][letter] = 1;
        for (int b = 0; b < kStandardResidues; ++b) model.frequencies[i][b] *= pairs.odds[letter][b];
    }
    return model;
}

}  // namespace strandline
