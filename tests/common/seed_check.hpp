// Holds a search by protein seeds, on any device, to the rules as they are plainly written.
#pragma once
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "align/reference.hpp"
#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "scan/protein_seeds/seeded_scanner.hpp"
#include "scan/protein_seeds/text.hpp"
#include "scoring/schemes.hpp"

namespace strandline::testing {

inline constexpr std::array<SeedLevel, 3> kSeedLevels = {SeedLevel::fast, SeedLevel::faster,
                                                         SeedLevel::fastest};

// One segment by itself, with the keys of its seeds.
class PlainSegment {
public:
    // A query's bytes have their flags.
    PlainSegment(Letters bytes, const protein_seeds::SeedRules& rules, std::uint8_t no_group)
        : bytes_(bytes.begin(), bytes.end()), rules_(rules), no_group_(no_group) {
        for (int shape = 0; shape < rules.shape_count; ++shape)
            for (int place = 0; place < length(); ++place)
                if (const std::uint32_t key = key_at(shape, place);
                    protein_seeds::is_sought(key, byte(place)))
                    seeds_.emplace(std::uint64_t{key} * protein_seeds::kMaxShapes + shape, place);
    }

    [[nodiscard]] bool is_chosen_with(const PlainSegment& subject) const {
        for (const auto& [seed, place] : seeds_)
            for (auto [other, end] = subject.seeds_.equal_range(seed); other != end; ++other)
                if (passes(place, subject, other->second)) return true;
        return false;
    }

private:
    [[nodiscard]] int length() const { return static_cast<int>(bytes_.size()); }
    [[nodiscard]] Letter byte(int place) const {
        return place >= 0 && place < length() ? bytes_[place] : protein_seeds::kSpacer;
    }
    [[nodiscard]] std::uint8_t group(int place) const { return rules_.group_of(byte(place), no_group_); }

    // From the first letter on.
    [[nodiscard]] std::uint32_t key_at(int shape, int place) const {
        std::uint64_t key = 0;
        std::uint32_t bits = 0;
        for (int letter = 0; std::cmp_less(bits, rules_.key_bits); ++letter) {
            const std::uint32_t code = rules_.codes[group(place + rules_.shapes[shape].at(letter))],
                                length = code % 32;
            key = key << length | code >> (32 - length);
            bits += length;
        }
        return key >> (bits - rules_.key_bits);
    }

    [[nodiscard]] bool passes(int place, const PlainSegment& subject, int other) const {
        using namespace protein_seeds;
        int agreeing = 0, score = 0, best = 0;
        for (int i = -kComparedBefore; i < kCompared - kComparedBefore; ++i)
            agreeing += group(place + i) == subject.group(other + i) ? 1 : 0;
        for (int i = -kScoredBefore; i < kScored - kScoredBefore; ++i) {
            score =
                std::max(0, score + rules_.scores[byte(place + i) & kLetterBits][subject.byte(other + i)]);
            best = std::max(best, score);
        }
        return agreeing >= rules_.least_agreeing && best >= rules_.least_score(length(), subject.length());
    }

    std::vector<Letter> bytes_;
    const protein_seeds::SeedRules& rules_;
    std::uint8_t no_group_;
    std::unordered_multimap<std::uint64_t, int> seeds_;  // The places of each key of each shape.
};

// Relatives of every degree, with and without masks, some of them too short for seeds or too long to be
// whole.
class SeedCheck {
public:
    explicit SeedCheck(unsigned seed)
        : seed_(seed),
          random_(seed),
          level_(kSeedLevels[seed % 3]),
          rules_(protein_seeds::seed_rules(level_)),
          scoring_(seed % 5 == 4 ? random_scoring(random_, Alphabet::protein)
                                 : make_scoring(Alphabet::protein)),
          translated_(seed % 4 == 1),
          frames_(seed % 7 < 2 ? 3 : 1),
          whole_pair_limit_(seed % 2 == 0 ? 3500 : 1000) {
        const Alphabet stored = translated_ ? Alphabet::dna : Alphabet::protein;
        for (int family = 0; family < 3; ++family) add_family(stored);
        database_ = database_of(subjects_, stored);
        for (std::size_t i = 0; i < queries_.size(); ++i)
            strands_.push_back({{queries_[i], scoring_.matrix}, masks_[i], query_of_strand_[i]});
        threshold_ = 6 * extremes_of(scoring_.matrix.rows).highest;
        expect_pairs();
    }

    [[nodiscard]] const Database& database() const { return *database_; }

    // Candidates must be those of the full scan, for the expected pairs and no others. Returns how many of
    // the full scan's pairs were kept and lost.
    std::pair<std::size_t, std::size_t> run(Scanner& full, ThreadPool& pool, std::uint64_t memory) const {
        RecordingListener all(subjects_.size(), threshold_, 1), seeded(subjects_.size(), threshold_, 1);
        full.scan(job(&all));
        make_seeded_scanner(full, level_, pool, memory)->scan(job(&seeded));
        EXPECT_TRUE(seeded.completed_once({0, subjects_.size()}));
        EXPECT_EQ(seeded.scanned, all.scanned);
        // A bound may reach a threshold that the pair's score does not.
        if (job(nullptr).accepts_bounds)
            std::erase_if(seeded.candidates, [&](const Candidate& one) {
                return one.is_whole_pair() && chosen_in_vain_.contains(unit_of(one));
            });
        const auto is_expected = [&](const Candidate& one) {
            return expected_.contains(unit_of(one)) || too_short_.contains(query_of_strand_[one.strand]);
        };
        EXPECT_TRUE(std::ranges::all_of(seeded.candidates, is_expected));
        std::set<Pair> found, lost;
        for (const Candidate& one : seeded.candidates) found.insert(unit_of(one));
        EXPECT_TRUE(std::ranges::includes(found, expected_));
        for (const Candidate& one : all.candidates)
            if (!is_expected(one)) lost.insert(unit_of(one));
        std::erase_if(all.candidates, std::not_fn(is_expected));

        std::map<Pair, int> scores = scores_of(seeded.candidates);
        const std::map<Pair, int> exact = scores_of(all.candidates);
        if (job(nullptr).accepts_bounds)
            for (auto& [pair, score] : scores)
                if (exact.contains(pair)) score = std::min(score, exact.at(pair));
        EXPECT_EQ(scores, exact);
        return {expected_.size(), lost.size()};
    }

private:
    using Pair = std::tuple<std::uint32_t, std::uint64_t, int>;  // Strand, subject and frame.

    struct Piece {
        PlainSegment seeds;
        std::vector<Letter> letters;
        std::uint32_t strand;
    };

    [[nodiscard]] ScanJob job(ScanListener* listener) const {
        const bool has_frames = translated_ || frames_ > 1;
        return {.strands = strands_,
                .scoring = &scoring_,
                .subject_code = translated_ ? &code_ : nullptr,
                .subjects = SubjectSet(*database_),
                .whole_pair_limit = whole_pair_limit_,
                .listener = listener,
                .accepts_bounds = !has_frames && seed_ % 10 < 4,
                .frames_stand_alone = seed_ % 8 < 4,
                .top = seed_ % 4};
    }

    // Stands for all the pairs that are kept or lost together.
    [[nodiscard]] Pair unit_of(const Candidate& one) const {
        const std::uint32_t query = query_of_strand_[one.strand];
        const bool is_long =
            long_queries_.contains(query) || subjects_[one.subject].size() > whole_pair_limit_;
        return is_long && job(nullptr).frames_stand_alone ? Pair{one.strand, one.subject, one.frame}
                                                          : Pair{query, one.subject, 0};
    }

    // Regions depend on how a scan is cut up, so only whole pairs are compared.
    static std::map<Pair, int> scores_of(const std::vector<Candidate>& candidates) {
        std::map<Pair, int> scores;
        for (const Candidate& one : candidates)
            if (one.is_whole_pair()) scores[{one.strand, one.subject, one.frame}] = one.score;
        return scores;
    }

    // A piece of the parent, changed, and now and then set in unrelated letters.
    std::vector<Letter> relative_of(Letters parent, Alphabet alphabet, int most_change) {
        const int length = between(random_, 1, std::min<int>(random_() % 2 ? 200 : 1200, parent.size()));
        const Letters piece =
            parent.subspan(between(random_, 0, std::min<int>(150, parent.size() - length)), length);
        const int long_flank = alphabet == Alphabet::dna ? 9000 : 3000;
        std::vector<Letter> letters =
            random_letters(random_, alphabet, random_() % 16 ? 0 : between(random_, 0, long_flank));
        for (const auto& part :
             {mutate(random_, alphabet, piece, between(random_, 0, most_change)),
              random_letters(random_, alphabet, random_() % 12 ? 0 : between(random_, 0, 1500))})
            letters.insert(letters.end(), part.begin(), part.end());
        return letters;
    }

    void add_family(Alphabet stored) {
        std::vector<Letter> parent = random_letters(random_, stored, translated_ ? 1200 : 500);
        if (random_() % 2)  // A repeat.
            for (std::size_t i = 60, period = between(random_, 1, 12); i < 150; ++i)
                parent[i] = parent[i - period];
        for (int left = between(random_, 1, 24); left > 0; --left) {
            subjects_.push_back(relative_of(parent, stored, translated_ ? 20 : 55));
            if (translated_ && random_() % 2) reverse_complement(subjects_.back());
        }
        const std::vector<Letter> protein = translated_ ? code_.translate(parent, 1) : parent;
        for (int left = between(random_, 1, 8); left > 0; --left) {
            const auto query = static_cast<std::uint32_t>(queries_.size());
            for (int frame = 0; frame < frames_; ++frame) {
                const auto length = static_cast<int>(
                    queries_.emplace_back(relative_of(protein, Alphabet::protein, 30)).size());
                const auto begin = static_cast<std::uint32_t>(between(random_, 0, length - 1));
                const auto end = static_cast<std::uint32_t>(between(random_, begin + 1, length));
                masks_.emplace_back(random_() % 2, Interval{begin, end});
                query_of_strand_.push_back(query);
            }
        }
    }

    [[nodiscard]] std::vector<Piece> query_pieces() {
        for (const QueryStrand& strand : strands_) {
            if (strand.profile.length() < protein_seeds::kShortestSeeded) too_short_.insert(strand.query);
            if (strand.profile.length() > whole_pair_limit_) long_queries_.insert(strand.query);
        }
        std::vector<Piece> pieces;
        ThreadPool pool(1);
        RecordingListener listener(0, 1);
        for (std::uint32_t strand = 0; strand < strands_.size(); ++strand) {
            const Profile& profile = strands_[strand].profile;
            if (too_short_.contains(strands_[strand].query)) continue;
            const bool is_long = long_queries_.contains(strands_[strand].query);
            for (const Interval window :
                 windows_of(profile.length(),
                            is_long ? protein_seeds::kWindowing : Windowing{profile.length(), 0})) {
                protein_seeds::QueryText alone;
                alone.add(strand, window, 0);
                alone.fill(job(&listener), rules_, pool);
                const Letters letters = profile.part(window).letters();
                pieces.push_back({{{&alone.bytes[protein_seeds::kSpacing], window.size()},
                                   rules_,
                                   protein_seeds::kNoQueryGroup},
                                  {letters.begin(), letters.end()},
                                  strand});
            }
        }
        return pieces;
    }

    void expect_pairs() {
        const std::vector<Piece> queries = query_pieces();
        const Windowing windowing = protein_seeds::seeded_chunk_shape(job(nullptr), 0, 0).windowing;
        for (std::uint64_t subject = 0; subject < subjects_.size(); ++subject) {
            for (const int frame : kFrames) {
                if (!translated_ && frame != 1) continue;
                const std::vector<Letter> all =
                    translated_ ? code_.translate(subjects_[subject], frame) : subjects_[subject];
                for (const Interval window : windows_of(all.size(), windowing)) {
                    const Letters letters = Letters(all).subspan(window.begin, window.size());
                    const PlainSegment seeds(letters, rules_, protein_seeds::kNoSubjectGroup);
                    for (const Piece& query : queries) {
                        if (!query.seeds.is_chosen_with(seeds)) continue;
                        const int score =
                            reference_score({query.letters, scoring_.matrix}, letters, scoring_.gaps);
                        (score >= threshold_ + static_cast<int>(query.strand) ? expected_ : chosen_in_vain_)
                            .insert(unit_of({subject, query.strand, translated_ ? frame : 0}));
                    }
                }
            }
        }
        for (const Pair& pair : expected_) chosen_in_vain_.erase(pair);
    }

    const unsigned seed_;
    std::mt19937 random_;
    const SeedLevel level_;
    const protein_seeds::SeedRules rules_;
    const Scoring scoring_;
    const bool translated_;
    const int frames_;  // Of each query.
    const std::uint32_t whole_pair_limit_;
    const GeneticCode code_{1};
    int threshold_ = 0;  // Of the first strand; each next one has 1 more.
    Sequences queries_, subjects_;
    std::vector<std::vector<Interval>> masks_;
    std::vector<std::uint32_t> query_of_strand_;
    std::vector<QueryStrand> strands_;
    std::unique_ptr<Database> database_;
    std::set<std::uint32_t> too_short_, long_queries_;
    std::set<Pair> expected_,
        chosen_in_vain_;  // What the seeds choose, at or above the threshold and below it.
};

// Copies of one protein on both sides, so that every pair is chosen.
inline void expect_all_pairs_of_copies(
    std::size_t queries, std::size_t subjects,
    const std::function<std::unique_ptr<Scanner>(const Database&)>& make_scanner, ThreadPool& pool,
    std::uint64_t memory) {
    std::mt19937 random(1);
    const Scoring scoring = make_scoring(Alphabet::protein);
    const Sequences query_letters(queries, random_letters(random, Alphabet::protein, 40));
    Sequences subject_letters(subjects, query_letters.front());
    const auto database = database_of(subject_letters, Alphabet::protein);
    const std::vector<QueryStrand> strands = strands_of(query_letters, scoring);
    const int score = reference_score(strands.front().profile, subject_letters.front(), scoring.gaps);
    RecordingListener listener(subjects, score);
    const std::unique_ptr<Scanner> full = make_scanner(*database);
    make_seeded_scanner(*full, SeedLevel::faster, pool, memory)
        ->scan({strands, &scoring, nullptr, SubjectSet(*database), 1000, &listener});
    std::vector<int> times(queries * subjects);
    for (const Candidate& one : listener.candidates)
        times[one.strand * subjects + one.subject] += one.score == score ? 1 : 2;
    EXPECT_EQ(std::ranges::count(times, 1), queries * subjects);
    EXPECT_TRUE(listener.completed_once({0, subjects}));
    EXPECT_EQ(full->report().costs.pool_overflows > 0, full->report().is_gpu);
}

}  // namespace strandline::testing
