// Protein families whose remote members only a profile finds, among unrelated proteins.
#pragma once
#include <string>
#include <vector>

#include "api/strandline.hpp"
#include "common/random_sequences.hpp"
#include "scoring/residue_counts.hpp"

namespace strandline::testing {

// With the usual composition, for which E-values hold.
inline std::string usual_protein(std::mt19937& random, std::size_t length) {
    std::discrete_distribution<int> residue(kBackground.begin(), kBackground.end());
    std::string protein(length, ' ');
    for (char& letter : protein) letter = kProteinLetters[residue(random)];
    return protein;
}

// Each position allows three residues of its own. A member has drawn so many per cent of them afresh.
class PlantedFamily {
public:
    PlantedFamily(std::mt19937& random, std::size_t length)
        : allowed_{usual_protein(random, length), usual_protein(random, length),
                   usual_protein(random, length)} {}

    [[nodiscard]] const std::string& founder() const { return allowed_[0]; }

    [[nodiscard]] std::string member(std::mt19937& random, int changed) const {
        std::string protein;
        for (std::size_t i = 0; i < founder().size(); ++i) {
            const int gap = between(random, 1, 200);
            if (gap == 1) protein += usual_protein(random, between(random, 1, 5));
            if (gap != 2)
                protein += allowed_[between(random, 1, 100) <= changed ? between(random, 1, 2) : 0][i];
        }
        return protein;
    }

private:
    std::array<std::string, 3> allowed_;
};

// Query qN has the subjects "qN_near_I", which it finds, and "qN_far_I", which share no residue with it but
// by chance. The last query has no relative.
struct PlantedFamilies {
    static constexpr int kNear = 20, kFar = 5;
    std::vector<NamedSequence> queries, subjects;

    PlantedFamilies(unsigned seed, int families, int unrelated = 200) {
        std::mt19937 random(seed);
        for (int number = 0; number < families; ++number) {
            const PlantedFamily family(random, between(random, 120, 300));
            const std::string name = "q" + std::to_string(number);
            queries.push_back({name, family.founder()});
            for (int i = 0; i < kNear + kFar; ++i) {
                std::string protein = usual_protein(random, between(random, 0, 60));
                protein += family.member(random, i < kNear ? between(random, 30, 60) : 100);
                subjects.push_back({name + (i < kNear ? "_near_" : "_far_") + std::to_string(i), protein});
            }
        }
        queries.push_back({"orphan", usual_protein(random, 150)});
        for (int i = 0; i < unrelated; ++i)
            subjects.push_back(
                {"other" + std::to_string(i), usual_protein(random, between(random, 20, 500))});
        std::ranges::shuffle(subjects, random);
    }

    // As DNA, each subject is a gene on either strand, and the last of them lie in one long sequence.
    [[nodiscard]] std::shared_ptr<const Database> database(Alphabet alphabet = Alphabet::protein) const {
        return pack(read_sequences(alphabet == Alphabet::dna ? genes() : subjects, {alphabet}),
                    {.threads = 1});
    }

    [[nodiscard]] std::string report(Searcher& searcher, const SearchRequest& request,
                                     const std::string& format) const {
        std::string bytes;
        Search search(searcher, read_sequences(queries, {Alphabet::protein}), request);
        write_report(search, format, [&](std::string_view more) { bytes += more; });
        return bytes;
    }

private:
    [[nodiscard]] std::vector<NamedSequence> genes() const {
        constexpr std::string_view kCodons = "GCTCGTAATGATTGTCAAGAAGGTCATATTCTTAAAATGTTTCCTTCTACTTGGTATGTT";
        std::vector<NamedSequence> all{{"chromosome", ""}};
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            std::string gene(i % 3, 'A');
            for (const char residue : subjects[i].letters)
                gene += kCodons.substr(3 * kProteinLetters.find(residue), 3);
            std::vector<Letter> bases = encode(gene, Alphabet::dna);
            if (i % 2 == 1) reverse_complement(bases);
            if (4 * i < 3 * subjects.size())
                all.push_back({subjects[i].title, decode(bases, Alphabet::dna)});
            else
                all.front().letters += decode(bases, Alphabet::dna);
        }
        return all;
    }
};

}  // namespace strandline::testing
