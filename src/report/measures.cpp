#include "report/measures.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "report/numbers.hpp"
#include "scan/sites/rules.hpp"

namespace strandline {
namespace {

class IntervalSet {
public:
    void add(Interval added) {
        auto next = ends_.upper_bound(added.begin);
        if (next != ends_.begin() && std::prev(next)->second >= added.begin) --next;
        for (; next != ends_.end() && next->first <= added.end; next = ends_.erase(next))
            added = {std::min(added.begin, next->first), std::max(added.end, next->second)};
        ends_.emplace(added.begin, added.end);
    }

    [[nodiscard]] bool contains(std::uint32_t position) const {
        const auto next = ends_.upper_bound(position);
        return next != ends_.begin() && position < std::prev(next)->second;
    }

    [[nodiscard]] std::uint32_t size() const {
        std::uint32_t total = 0;
        for (const auto& [begin, end] : ends_) total += end - begin;
        return total;
    }

private:
    std::map<std::uint32_t, std::uint32_t> ends_;  // By their beginnings; the intervals do not touch.
};

}  // namespace

std::uint32_t covered_query_letters(const Hit& hit) {
    if (hit.hsps.size() == 1) return hit.hsps.front().query.size();
    IntervalSet covered;
    for (const Hsp& hsp : hit.hsps) covered.add(hsp.query);
    return covered.size();
}

std::uint32_t uniquely_covered_query_letters(const Hit& hit) {
    IntervalSet covered, used;
    for (const Hsp& hsp : hit.hsps) {
        Interval run{hsp.query.begin, hsp.query.begin};  // Query letters opposite unused subject letters.
        std::uint32_t passed = 0;
        bool is_used = false;
        for (std::size_t column = 0; column < hsp.length(); ++column) {
            if (hsp.subject_row[column] != '-') {
                is_used = used.contains(hsp.subject_frame < 0 ? hsp.subject.end - 1 - passed
                                                              : hsp.subject.begin + passed);
                ++passed;
            }
            if (hsp.query_row[column] == '-') continue;
            if (is_used && !run.empty()) covered.add(run);
            ++run.end;
            if (is_used) run.begin = run.end;
        }
        covered.add(run);
        used.add(hsp.subject);
    }
    return covered.size();
}

bool counts_as_identical(Letter query, Letter subject, const SearchOptions& options) {
    return query == subject ||
           (options.max_mismatches &&
            sites::holds(sites::matching_letters(options.scoring.matrix.alphabet)[query], subject));
}

std::string midline(const Hsp& hsp, const SearchOptions& options) {
    const ScoreMatrix& matrix = options.scoring.matrix;
    const auto& codes = letter_codes(matrix.alphabet);
    const bool is_dna = matrix.alphabet == Alphabet::dna;
    std::string line(hsp.length(), ' ');
    for (std::size_t column = 0; column < line.size(); ++column) {
        const Letter query = codes[static_cast<unsigned char>(hsp.query_row[column])];
        const Letter subject = codes[static_cast<unsigned char>(hsp.subject_row[column])];
        if (query == kNotALetter || subject == kNotALetter) continue;
        if (counts_as_identical(query, subject, options))
            line[column] = is_dna ? '|' : hsp.query_row[column];
        else if (!is_dna && matrix.rows[query][subject] > 0)
            line[column] = '+';
    }
    return line;
}

void append_btop(std::string& out, const Hsp& hsp) {
    std::int64_t run = 0;
    for (std::size_t column = 0; column < hsp.length(); ++column) {
        if (hsp.query_row[column] == hsp.subject_row[column]) {
            ++run;
            continue;
        }
        if (run > 0) append_integer(out, run);
        run = 0;
        out += hsp.query_row[column];
        out += hsp.subject_row[column];
    }
    if (run > 0) append_integer(out, run);
}

}  // namespace strandline
