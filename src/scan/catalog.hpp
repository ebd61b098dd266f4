// What is known of a database's subjects without reading their letters.
#pragma once
#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/alphabet.hpp"
#include "sequence/taxon_link.hpp"
#include "support/range.hpp"

namespace strandline {

class Taxonomy;

// Consecutive subjects of one length, whose letters lie end to end.
struct LengthRun {
    std::uint64_t first_subject, first_letter, count;
    std::uint32_t length;

    [[nodiscard]] Range subjects() const { return {first_subject, first_subject + count}; }
    [[nodiscard]] Range letters() const { return {first_letter, first_letter + count * length}; }
};

// All are 0 if there is no subject. A catalog that does not know its shortest subject gives a lower bound.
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

struct SubjectCount {
    std::uint64_t count = 0, letters = 0;

    void operator+=(const SubjectCount& more) {
        count += more.count;
        letters += more.letters;
    }
};

// What BLAST's alias files say of a database's size, in place of what its subjects add up to.
struct StatedSize {
    std::optional<SubjectCount> reported = std::nullopt;  // Of the whole database.
    SubjectCount for_statistics = {};                     // Of any part of it; 0 where nothing is stated.
};

struct IdMatch {
    std::vector<std::uint64_t> subjects;  // In input order.
    // How far the ID had to be bent to find them. Of several databases, only the least bent matches count.
    unsigned looseness = 0;
};

struct SubjectHeaders {
    std::string title;
    TaxonLinks taxa = {};
};

using TaxonVisitor = std::function<void(std::uint64_t input_position, TaxonId taxon)>;

// Subjects are numbered from 0 in the order in which their letters are stored. Any order is right, and scans
// are fastest where lengths descend. All functions may be called from several threads. They check what they
// read, and throw Fault::database.
class SubjectCatalog {
public:
    virtual ~SubjectCatalog() = default;

    [[nodiscard]] virtual Alphabet alphabet() const = 0;
    [[nodiscard]] virtual SubjectTotals totals() const = 0;
    // Whether lengths descend, but for a few breaks. Otherwise only large chunks have many of like length.
    [[nodiscard]] virtual bool is_sorted() const { return true; }
    // This subject, and any number of those after it that have its length, which may be 0.
    [[nodiscard]] virtual LengthRun run_from(std::uint64_t subject) const = 0;
    [[nodiscard]] virtual std::string title(std::uint64_t subject) const = 0;
    // Whether the title begins with one of NCBI's IDs, as after makeblastdb -parse_seqids.
    [[nodiscard]] virtual bool has_parsed_id(std::uint64_t /*subject*/) const { return false; }
    // Its number in the input from which the database was made, and the way back.
    [[nodiscard]] virtual std::uint64_t input_position(std::uint64_t subject) const = 0;
    [[nodiscard]] virtual std::uint64_t subject_at(std::uint64_t input_position) const = 0;
    // If IDs are parsed, case does not count, and an accession with or without its version, an entry name or
    // a GI number will do.
    [[nodiscard]] virtual IdMatch match(std::string_view id) const = 0;

    // An alias of BLAST's may leave some subjects out. They keep their numbers and count in totals(), but no
    // ID matches them and no SubjectSet holds them.
    [[nodiscard]] virtual bool leaves_out_subjects() const { return false; }
    virtual void for_each_included(const std::function<void(Range)>& visit) const {
        visit({0, totals().count});
    }
    [[nodiscard]] virtual StatedSize stated_size() const { return {}; }

    // Whether any subject has a taxon.
    [[nodiscard]] virtual bool has_taxa() const { return false; }
    // The title, with the taxa of its headers.
    [[nodiscard]] virtual SubjectHeaders headers(std::uint64_t subject) const { return {title(subject)}; }
    // Visits, in any order, what distinct_taxa() gives for each subject. It may pass over those left out.
    virtual void for_each_taxon(const TaxonVisitor& visit) const;
    // What is known of those taxa, which may be nothing.
    [[nodiscard]] virtual const Taxonomy& taxonomy() const;

    [[nodiscard]] std::vector<std::uint64_t> find(std::string_view id) const { return match(id).subjects; }
    // As the database's ChunkSource numbers them.
    [[nodiscard]] Range letters_of(std::uint64_t subject) const {
        const LengthRun run = run_from(subject);
        return {run.first_letter, run.first_letter + run.length};
    }
};

}  // namespace strandline
