#include "scoring/matrix_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <system_error>

#include "sequence/input/lines.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

constexpr std::size_t kMaxFileBytes = 1 << 20;
using LetterSet = std::bitset<kMaxLetters>;
using LineWords = std::vector<std::string>;

// Short and harmless enough for a message.
std::string shown_word(std::string_view word) {
    std::string text(word.substr(0, 20));
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return text;
}

// The letters of the file whose scores stand in for those of `letter`. None for a stop that it lacks.
std::vector<Letter> stand_ins(Letter letter, Alphabet alphabet, LetterSet given) {
    if (given[letter]) return {letter};
    if (alphabet == Alphabet::dna) {
        std::vector<Letter> bases;
        for (Letter base = 0; base < kPlainBases; ++base)
            if (base_set(letter) & base_set(base)) bases.push_back(base);
        return bases;
    }
    const std::string_view any = given[kAnyResidue] ? "X" : kProteinLetters.substr(0, kStandardResidues);
    switch (kProteinLetters[letter]) {
        case 'B':
            return encode("DN", alphabet);
        case 'J':
            return encode("IL", alphabet);
        case 'Z':
            return encode("EQ", alphabet);
        case 'U':
            return encode("C", alphabet);
        case '*':
            return {};
        default:
            return encode(any, alphabet);
    }
}

class MatrixParser {
public:
    MatrixParser(Alphabet alphabet, const std::string& source) : source_(source), matrix_{alphabet} {}

    void read_line(std::string_view line) {
        ++line_;
        const LineWords words = split(line.substr(0, line.find('#')));
        if (words.empty()) return;
        if (columns_.empty())
            read_header(words);
        else
            read_row(words);
    }

    ScoreMatrix finish() {
        if (columns_.empty()) fail("the file holds no matrix");
        for (const Letter letter : columns_)
            if (!has_row_[letter])
                fail(fmt::format("there is no row for '{}'; is the file cut?", labels_[letter]));
        if (highest_ <= 0) fail("no score is above 0, so nothing could align");
        return with_every_letter();
    }

private:
    // DNA matrices often have a column for X or *, or for both T and U. These get spare codes and are
    // dropped.
    static constexpr std::string_view kSpareDnaLabels = "X*U";

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(Fault::input, fmt::format("{}:{}: {}", source_, line_, cause));
    }

    [[nodiscard]] Letter letter_of(std::string_view word) const {
        const char c = word[0] >= 'a' && word[0] <= 'z' ? word[0] - 'a' + 'A' : word[0];
        const std::size_t code = word.size() == 1 ? labels_.find(c) : std::string::npos;
        if (code == std::string::npos)
            fail(fmt::format("'{}' is not a {} letter", shown_word(word), name_of(matrix_.alphabet)));
        return code;
    }

    [[nodiscard]] int score_of(std::string_view word) const {
        const std::optional<int> score = parse_number<int>(word);
        if (!score || *score < -kMaxLetterScore || *score > kMaxLetterScore)
            fail(fmt::format("'{0}' is not a whole number from -{1} to {1}", shown_word(word),
                             kMaxLetterScore));
        return *score;
    }

    void read_header(const LineWords& words) {
        const bool dna = matrix_.alphabet == Alphabet::dna;
        labels_ = letters_of(matrix_.alphabet);
        if (dna) {
            labels_ += kSpareDnaLabels;
            const bool rna =
                std::ranges::none_of(words, [](auto word) { return word == "T" || word == "t"; });
            if (rna) labels_[labels_.find('T')] = 'U';
        }
        for (const std::string_view word : words) {
            const Letter letter = letter_of(word);
            if (has_column_[letter]) fail(fmt::format("there are two columns for '{}'", word));
            has_column_.set(letter);
            columns_.push_back(letter);
        }
        for (int letter = 0; letter < (dna ? kPlainBases : kStandardResidues); ++letter)
            if (!has_column_[letter])
                fail(fmt::format("a {} matrix needs a column for '{}'", name_of(matrix_.alphabet),
                                 letters_of(matrix_.alphabet)[letter]));
    }

    void read_row(const LineWords& words) {
        const Letter letter = letter_of(words[0]);
        if (!has_column_[letter]) fail(fmt::format("'{}' has a row but no column", words[0]));
        if (has_row_[letter]) fail(fmt::format("there are two rows for '{}'", words[0]));
        if (words.size() != columns_.size() + 1)
            fail(fmt::format("row '{}' has {} scores for {} columns", words[0], words.size() - 1,
                             columns_.size()));
        has_row_.set(letter);
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            const int score = score_of(words[i + 1]);
            matrix_.rows[letter][columns_[i]] = score;
            if (std::max(letter, columns_[i]) >= letters_of(matrix_.alphabet).size()) continue;
            lowest_ = std::min(lowest_, score);
            highest_ = std::max(highest_, score);
        }
    }

    [[nodiscard]] int mean_score(Letters rows, Letters columns) const {
        if (rows.empty() || columns.empty()) return lowest_;
        double sum = 0;
        for (const Letter row : rows)
            for (const Letter column : columns) sum += matrix_.rows[row][column];
        return std::lround(sum / (rows.size() * columns.size()));
    }

    [[nodiscard]] ScoreMatrix with_every_letter() const {
        std::vector<std::vector<Letter>> sets(letters_of(matrix_.alphabet).size());
        for (std::size_t letter = 0; letter < sets.size(); ++letter)
            sets[letter] = stand_ins(letter, matrix_.alphabet, has_column_);
        ScoreMatrix full{matrix_.alphabet};
        for (std::size_t a = 0; a < sets.size(); ++a)
            for (std::size_t b = 0; b < sets.size(); ++b) full.rows[a][b] = mean_score(sets[a], sets[b]);
        return full;
    }

    const std::string& source_;
    std::size_t line_ = 0;
    std::string labels_;  // The character of each code.
    std::vector<Letter> columns_;
    LetterSet has_column_, has_row_;
    ScoreMatrix matrix_;
    int lowest_ = 0, highest_ = 0;
};

}  // namespace

ScoreMatrix parse_matrix(std::string_view text, Alphabet alphabet, const std::string& source) {
    MatrixParser parser(alphabet, source);
    input::for_each_line(text, source, Fault::input, [&](std::string_view line) { parser.read_line(line); });
    return parser.finish();
}

ScoreMatrix read_matrix(const std::string& path, Alphabet alphabet) {
    std::ifstream file(path, std::ios::binary);
    std::string text(kMaxFileBytes + 1, '\0');
    if (file) file.read(text.data(), text.size());
    if (!file.is_open() || file.bad())
        throw Error(Fault::input, fmt::format("{}: cannot read the matrix: {}", path,
                                              std::generic_category().message(errno)));
    text.resize(file.gcount());
    if (text.size() > kMaxFileBytes)
        throw Error(Fault::input,
                    fmt::format("{}: a matrix file may have at most {} bytes", path, kMaxFileBytes));
    return parse_matrix(text, alphabet, path);
}

}  // namespace strandline
