// The input is a score matrix, for proteins or for DNA.
#include "fuzz/checks.hpp"
#include "scoring/matrix_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline;
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna})
        fuzz::may_refuse(Fault::input, [&] {
            const ScoreMatrix matrix = parse_matrix({data, size}, alphabet, "matrix");
            for (const ScoreRow& row : matrix.rows)
                for (const int score : row)
                    fuzz::require(std::abs(score) <= kMaxLetterScore, "scores are in range");
        });
    return 0;
}
