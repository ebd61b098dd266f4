// Searches for sites in random sequences, and the same by brute force.
#pragma once
#include <map>
#include <tuple>

#include "common/planted_hits.hpp"

namespace strandline::testing {

class SiteCheck {
public:
    // The query, the subject, the frame or strand, the start on the forward strand, and the mismatches.
    using Site = std::tuple<std::size_t, std::size_t, int, std::uint32_t, std::uint32_t>;

    // Two subjects are little but copies of the queries, so that sites cross every border of a window or
    // tile.
    SiteCheck(unsigned seed, std::size_t long_length) : random_(seed) {
        constexpr std::array kModes = {SearchMode::blastn, SearchMode::blastp, SearchMode::tblastn};
        constexpr std::array kAllowed = {0U, 1U, 2U, 3U, 4U, 7U, 8U, 63U};
        options_.mode = kModes[seed % kModes.size()];
        allowed_ = kAllowed[seed % kAllowed.size()];
        alphabet_ = options_.mode == SearchMode::blastn ? Alphabet::dna : Alphabet::protein;
        options_.scoring = make_scoring(alphabet_);
        options_.top = 0;
        options_.evalue = std::numeric_limits<double>::infinity();
        options_.max_mismatches = allowed_;

        const Alphabet stored = options_.mode == SearchMode::blastp ? Alphabet::protein : Alphabet::dna;
        Sequences originals;
        for (const int extra : {4, 9, 20, between(random_, 20, 240), between(random_, 250, 400)}) {
            const std::size_t length = allowed_ * 3 / 2 + extra;
            const bool is_gene = options_.mode == SearchMode::tblastn;
            originals.push_back(is_gene ? random_gene(random_, length)
                                        : random_letters(random_, stored, length));
            queries_.push_back(is_gene ? GeneticCode(1).translate(originals.back(), 1) : originals.back());
        }
        std::fill_n(queries_.back().begin(), 3, alphabet_ == Alphabet::dna ? kAnyBase : kAnyResidue);
        for (Letter& letter : queries_[2])
            if (random_() % 4 == 0) letter = code_that_includes(letter);

        for (int i = 0; i < 80; ++i) {
            std::vector<Letter>& subject = subjects_.emplace_back();
            do {
                if (random_() % 2 == 0)
                    append(subject, random_letters(random_, stored, between(random_, 1, 9)));
                append(subject, copy_of(originals[random_() % originals.size()], stored));
            } while (i < 2 && subject.size() < long_length);
            if (i % 8 == 7) subject.pop_back();  // A site must not run on into the next subject.
        }
        subjects_.push_back({0});
        database_ = database_of(subjects_, stored);
    }

    [[nodiscard]] const Database& database() const { return *database_; }

    [[nodiscard]] std::vector<Site> by_brute_force() const {
        std::vector<Site> sites;
        for (std::size_t subject = 0; subject < subjects_.size(); ++subject) {
            const auto length = static_cast<std::uint32_t>(subjects_[subject].size());
            const bool is_translated = options_.mode == SearchMode::tblastn;
            for (const auto& [frame, letters] : readings_of(subjects_[subject]))
                for (std::size_t query = 0; query < queries_.size(); ++query)
                    for (std::uint32_t at = 0; at + queries_[query].size() <= letters.size(); ++at) {
                        const std::uint32_t mismatches = mismatches_of(queries_[query], &letters[at]);
                        if (mismatches > allowed_) continue;
                        const std::uint32_t width = is_translated ? 3 : 1,
                                            size = width * queries_[query].size(),
                                            begin = width * at + (is_translated ? std::abs(frame) - 1 : 0);
                        sites.emplace_back(query, subject, frame, frame < 0 ? length - begin - size : begin,
                                           mismatches);
                    }
        }
        std::ranges::sort(sites);
        return sites;
    }

    [[nodiscard]] std::vector<Site> by_search(std::unique_ptr<Scanner> scanner, ThreadPool& pool,
                                              std::uint64_t memory = kAmpleSearchBytes) const {
        Engine engine(*database_, std::move(scanner), pool, memory);
        std::vector<Site> sites;
        for (const QueryResult& result : results_of(engine, options_, queries_))
            for (const Hit& hit : result.hits)
                for (const Hsp& hsp : hit.hsps) {
                    EXPECT_EQ(hsp.query,
                              (Interval{0, static_cast<std::uint32_t>(result.query.letters.size())}));
                    sites.emplace_back(result.number, hit.subject, hsp.subject_frame, hsp.subject.begin,
                                       hsp.length() - hsp.identities);
                }
        std::ranges::sort(sites);
        return sites;
    }

private:
    static void append(std::vector<Letter>& to, Letters more) {
        to.insert(to.end(), more.begin(), more.end());
    }

    [[nodiscard]] static std::string_view meaning_of(char code, Alphabet alphabet) {
        static const std::map<char, std::string_view> kBases = {{'R', "AG"},
                                                                {'Y', "CT"},
                                                                {'S', "CG"},
                                                                {'W', "AT"},
                                                                {'K', "GT"},
                                                                {'M', "AC"},
                                                                {'B', "CGTYSK"},
                                                                {'D', "AGTRWK"},
                                                                {'H', "ACTYWM"},
                                                                {'V', "ACGRSM"},
                                                                {'N', "ACGTRYSWKMBDHV"}};
        static const std::map<char, std::string_view> kResidues = {
            {'B', "DN"}, {'Z', "EQ"}, {'J', "IL"}, {'X', "ARNDCQEGHILKMFPSTWYVBJZUO"}};
        const auto& codes = alphabet == Alphabet::dna ? kBases : kResidues;
        return codes.contains(code) ? codes.at(code) : "";
    }

    [[nodiscard]] bool includes(Letter code, Letter letter) const {
        const std::string_view spelled = letters_of(alphabet_);
        return code == letter ||
               (code >= (alphabet_ == Alphabet::dna ? kPlainBases : kStandardResidues) &&
                meaning_of(spelled[code], alphabet_).find(spelled[letter]) != std::string_view::npos);
    }

    [[nodiscard]] Letter code_that_includes(Letter letter) {
        while (true)
            if (const Letter code = random_() % letters_of(alphabet_).size(); includes(code, letter))
                return code;
    }

    // With about as many changes as are allowed.
    [[nodiscard]] std::vector<Letter> copy_of(std::vector<Letter> letters, Alphabet alphabet) {
        for (int left = between(random_, 0, static_cast<int>(allowed_) * 3 / 2 + 1); left > 0; --left)
            letters[random_() % letters.size()] = random_letter(random_, alphabet);
        if (alphabet == Alphabet::dna && random_() % 2 == 0) reverse_complement(letters);
        return letters;
    }

    [[nodiscard]] std::map<int, std::vector<Letter>> readings_of(const std::vector<Letter>& subject) const {
        if (options_.mode == SearchMode::blastp) return {{0, subject}};
        std::map<int, std::vector<Letter>> readings{{1, subject}, {-1, subject}};
        reverse_complement(readings[-1]);
        if (options_.mode == SearchMode::tblastn)
            for (const int frame : kFrames) readings[frame] = GeneticCode(1).translate(subject, frame);
        return readings;
    }

    [[nodiscard]] std::uint32_t mismatches_of(Letters query, const Letter* subject) const {
        std::uint32_t count = 0;
        for (std::size_t i = 0; i < query.size() && count <= allowed_; ++i)
            count += includes(query[i], subject[i]) ? 0 : 1;
        return count;
    }

    std::mt19937 random_;
    SearchOptions options_;
    unsigned allowed_ = 0;
    Alphabet alphabet_ = Alphabet::dna;  // Of the queries.
    Sequences queries_, subjects_;
    std::unique_ptr<Database> database_;
};

}  // namespace strandline::testing
