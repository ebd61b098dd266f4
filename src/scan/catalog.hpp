// What is known of a database's subjects without reading their letters.
#pragma once
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/alphabet.hpp"
#include "support/range.hpp"

namespace strandline {

// Consecutive subjects of one length, whose letters lie end to end.
struct LengthRun {
    std::uint64_t first_subject, first_letter, count;
    std::uint32_t length;

    [[nodiscard]] Range subjects() const { return {first_subject, first_subject + count}; }
    [[nodiscard]] Range letters() const { return {first_letter, first_letter + count * length}; }
};

// All are 0 if there is no subject.
struct SubjectTotals {
    std::uint64_t count = 0, letters = 0;
    std::uint32_t shortest = 0, longest = 0;

    void add(const SubjectTotals& more) {
        if (more.count == 0) return;
        shortest = count == 0 ? more.shortest : std::min(shortest, more.shortest);
        longest = std::max(longest, more.longest);
        count += more.count;
        letters += more.letters;
    }
    void add(const LengthRun& run) {
        add(SubjectTotals{run.count, run.letters().size(), run.length, run.length});
    }
};

struct IdMatch {
    std::vector<std::uint64_t> subjects;  // In input order.
    // How far the ID had to be bent to find them. Of several databases, only the least bent matches count.
    unsigned looseness = 0;
};

// Subjects are numbered from 0 in the order in which their letters are stored. Any order is right, and scans
// are fastest where lengths descend. All functions may be called from several threads. They check what they
// read, and throw Fault::database.
class SubjectCatalog {
public:
    virtual ~SubjectCatalog() = default;

    [[nodiscard]] virtual Alphabet alphabet() const = 0;
    [[nodiscard]] virtual SubjectTotals totals() const = 0;
    // This subject, and any number of those after it that have its length.
    [[nodiscard]] virtual LengthRun run_from(std::uint64_t subject) const = 0;
    [[nodiscard]] virtual std::string title(std::uint64_t subject) const = 0;
    // Its number in the input from which the database was made, and the way back.
    [[nodiscard]] virtual std::uint64_t input_position(std::uint64_t subject) const = 0;
    [[nodiscard]] virtual std::uint64_t subject_at(std::uint64_t input_position) const = 0;
    // If IDs are parsed, case does not count, and an accession with or without its version, an entry name or
    // a GI number will do.
    [[nodiscard]] virtual IdMatch match(std::string_view id) const = 0;

    [[nodiscard]] std::vector<std::uint64_t> find(std::string_view id) const { return match(id).subjects; }
    // As the database's ChunkSource numbers them.
    [[nodiscard]] Range letters_of(std::uint64_t subject) const {
        const LengthRun run = run_from(subject);
        return {run.first_letter, run.first_letter + run.length};
    }
};

}  // namespace strandline
