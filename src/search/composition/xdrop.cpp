#include "search/composition/xdrop.hpp"

#include <algorithm>
#include <functional>

#include "align/extender.hpp"

namespace strandline {
namespace {

struct Parts {
    struct Part {
        std::int64_t score = 0;
        Anchor anchor;  // The middle pair of its best stretch without gaps.
    };
    std::vector<Part> parts;
    bool cut = false;
};

// Cuts an alignment wherever its score has fallen too far.
Parts find_parts(const Alignment& alignment, const DropRule& rule) {
    Parts found;
    Parts::Part part;
    Anchor at{alignment.query.begin, alignment.subject.begin};
    std::int64_t score = 0, gain = 0, best_gain = 0;
    std::uint32_t gain_length = 0;
    const auto end_part = [&] {
        if (part.score >= rule.least_part) found.parts.push_back(part);
        part.score = score = best_gain = 0;
    };
    const auto add = [&](std::int64_t change) {
        score += change;
        part.score = std::max(part.score, score);
        if (score >= 0 && part.score - score <= rule.max_drop) return;
        found.cut = true;
        end_part();
    };
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::pair) {
            (edit == Edit::query_only ? at.query : at.subject) += length;
            add(-rule.gaps.open - std::int64_t{length} * rule.gaps.extend);
            gain = 0;
            continue;
        }
        for (std::uint32_t k = 0; k < length; ++k) {
            const int change = rule.query.row(at.query++)[rule.subject[at.subject++]];
            if (gain <= 0 || score == 0) gain = gain_length = 0;
            gain += change;
            ++gain_length;
            if (gain > best_gain) {
                best_gain = gain;
                part.anchor = {at.query - 1 - gain_length / 2, at.subject - 1 - gain_length / 2};
            }
            add(change);
        }
    }
    end_part();
    return found;
}

bool hides(const Alignment& better, const Alignment& other) {
    return better.box().contains(other.box()) ||
           (better.query.begin == other.query.begin && better.subject.begin == other.subject.begin) ||
           (better.query.end == other.query.end && better.subject.end == other.subject.end);
}

void add_extensions(std::vector<Parts::Part> parts, const DropRule& rule, std::vector<Alignment>& results) {
    std::ranges::stable_sort(parts, std::greater(), &Parts::Part::score);
    const std::size_t first = results.size();
    const LettersInMemory subject(rule.subject);
    Extender extender(*rule.query.matrix(), rule.gaps, Extender::Paths::traced);
    for (const Parts::Part& part : parts) {
        const Anchor at = part.anchor;
        const Alignment anchor{0, {at.query, at.query}, {at.subject, at.subject}, {}};
        if (std::none_of(results.begin() + first, results.end(),
                         [&](const Alignment& done) { return hides(done, anchor); }))
            results.push_back(extender.extend_from(rule.query.letters(), subject, at, rule.max_drop));
    }
}

}  // namespace

std::vector<Alignment> within_drop(std::vector<Alignment> alignments, const DropRule& rule) {
    std::vector<Alignment> results;
    bool changed = false;
    for (Alignment& alignment : alignments) {
        Parts found = find_parts(alignment, rule);
        changed |= found.cut;
        if (found.cut)
            add_extensions(std::move(found.parts), rule, results);
        else
            results.push_back(std::move(alignment));
    }
    if (!changed) return results;
    std::ranges::stable_sort(results, std::greater(), &Alignment::score);
    std::vector<Alignment> distinct;
    for (Alignment& alignment : results)
        if (std::ranges::none_of(distinct, [&](const Alignment& better) { return hides(better, alignment); }))
            distinct.push_back(std::move(alignment));
    return distinct;
}

}  // namespace strandline
