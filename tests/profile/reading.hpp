// Reads text through a ProfileReader and puts the outcome in a form that is easy to compare.
#pragma once
#include <sstream>
#include <string>
#include <vector>

#include "common/errors.hpp"
#include "profile/files/profile_reader.hpp"

namespace strandline::testing {

inline std::optional<ProfileFormat> format_of(const std::string& text, const std::string& name = "in",
                                              bool may_be_a3m = true) {
    std::istringstream stream(text);
    input::TextFile file(stream, name);
    return detect_profile_format(file, may_be_a3m);
}

// FASTA is taken to be aligned.
inline std::vector<Sequence> queries_in(const std::string& text, const ProfileReaderOptions& options = {}) {
    std::istringstream stream(text);
    auto file = std::make_unique<input::TextFile>(stream, "in");
    const ProfileFormat format = detect_profile_format(*file, true).value_or(ProfileFormat::aligned_fasta);
    ProfileReader reader(std::move(file), format, options);
    std::vector<Sequence> queries;
    for (Sequence query; reader.next(query);) queries.push_back(query);
    return queries;
}

// A line for each query: its title and letters, and its relatives as A3M, with '.' before a row's start and
// 'x' for an inserted letter.
inline std::string families_in(const std::string& text, const ProfileReaderOptions& options = {}) {
    std::string shown;
    for (const Sequence& query : queries_in(text, options)) {
        shown += query.title + "=" + decode(query.letters, Alphabet::protein) + ":";
        for (const Relative& relative : query.family.relatives) {
            shown += " " + std::string(relative.begin, '.');
            auto insertion = relative.insertions.begin();
            for (std::uint32_t position = relative.begin; position < relative.end(); ++position) {
                const Letter letter = relative.letters[position - relative.begin];
                shown += letter == kDeleted ? '-' : kProteinLetters[letter];
                if (insertion != relative.insertions.end() && insertion->after == position)
                    shown.append(insertion++->length, 'x');
            }
            EXPECT_EQ(insertion, relative.insertions.end());
        }
        shown += "\n";
    }
    return shown;
}

inline std::string refusal_of(const std::string& text, const ProfileReaderOptions& options = {}) {
    return error_of([&] { queries_in(text, options); }, Fault::input);
}

}  // namespace strandline::testing
