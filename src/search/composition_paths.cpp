#include "search/composition_paths.hpp"

namespace strandline {
namespace {

// A place between two columns of an alignment: in which run, and after how many letters.
struct Place {
    std::size_t run = 0;
    std::uint32_t in_run = 0, query = 0, subject = 0;
};

// Both places lie in runs of pairs.
Alignment between(const Alignment& whole, const Place& from, const Place& to, int score) {
    Alignment part{score,
                   {whole.query.begin + from.query, whole.query.begin + to.query},
                   {whole.subject.begin + from.subject, whole.subject.begin + to.subject},
                   {whole.path.begin() + from.run, whole.path.begin() + to.run + 1}};
    part.path.back().length = to.in_run;
    part.path.front().length -= from.in_run;
    return part;
}

}  // namespace

std::uint32_t count_identities(const Alignment& alignment, Letters query, Letters subject) {
    std::uint32_t identities = 0;
    for (const auto [edit, length] : alignment.path) {
        if (edit == Edit::pair)
            for (std::uint32_t i = 0; i < length; ++i) identities += query[i] == subject[i];
        if (edit != Edit::subject_only) query = query.subspan(length);
        if (edit != Edit::query_only) subject = subject.subspan(length);
    }
    return identities;
}

std::vector<Alignment> split_at_drops(const Alignment& alignment, const Profile& query, Letters subject, GapCosts gaps,
                                      std::int64_t max_drop, int min_score) {
    std::vector<Alignment> parts;
    Place here, start, peak;
    std::int64_t score = 0, best = 0;
    const auto end_part = [&] {
        if (best > 0 && best >= min_score) parts.push_back(between(alignment, start, peak, best));
        score = best = 0;
    };
    const auto add = [&](std::int64_t change) {
        score += change;
        if (score <= 0 || best - score > max_drop) {
            end_part();
        } else if (score >= best) {
            best = score;
            peak = here;
        }
    };
    for (const auto [edit, length] : alignment.path) {
        if (edit == Edit::pair) {
            for (here.in_run = 0; here.in_run < length;) {
                if (score == 0) start = here;
                ++here.in_run;
                add(query.row(here.query++)[subject[here.subject++]]);
            }
        } else {
            (edit == Edit::query_only ? here.query : here.subject) += length;
            add(-gaps.open - std::int64_t{length} * gaps.extend);
        }
        ++here.run;
    }
    end_part();
    return parts;
}

}  // namespace strandline
