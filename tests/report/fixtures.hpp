// Made-up results, and what the reporters make of them.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "common/scratch_folder.hpp"
#include "report/reporter.hpp"
#include "scoring/schemes.hpp"
#include "support/output_file.hpp"

namespace strandline {

struct ListedSubject {
    std::string title;
    std::uint32_t length;
};

// Subjects without letters. They are numbered backwards, as a database's numbers are not input positions.
class SubjectList final : public SubjectCatalog {
public:
    std::vector<ListedSubject> in_input_order;

    [[nodiscard]] Alphabet alphabet() const override { return Alphabet::dna; }
    [[nodiscard]] SubjectTotals totals() const override { return {in_input_order.size(), 1'234'567}; }
    [[nodiscard]] LengthRun run_from(std::uint64_t subject) const override {
        return {subject, 0, 1, in_input_order[input_position(subject)].length};
    }
    [[nodiscard]] std::uint64_t subject_at(std::uint64_t position) const override {
        return input_position(position);
    }
    [[nodiscard]] IdMatch match(std::string_view) const override { return {}; }
    [[nodiscard]] std::string title(std::uint64_t subject) const override {
        return in_input_order[input_position(subject)].title;
    }
    [[nodiscard]] std::uint64_t input_position(std::uint64_t subject) const override {
        return in_input_order.size() - 1 - subject;
    }
};

// An alignment of DNA that begins at these 0-based positions.
inline Hsp make_hsp(const std::string& query_row, const std::string& subject_row, std::uint32_t query_begin,
                    std::uint32_t subject_begin, int subject_frame = 1) {
    const auto gaps = [](const std::string& row) {
        return static_cast<std::uint32_t>(std::ranges::count(row, '-'));
    };
    const auto length = static_cast<std::uint32_t>(query_row.size());
    Hsp hsp{.score = 40,
            .bits = 37.25,
            .evalue = 1.5e-60,
            .query = {query_begin, query_begin + length - gaps(query_row)},
            .subject = {subject_begin, subject_begin + length - gaps(subject_row)},
            .query_frame = 1,
            .subject_frame = subject_frame,
            .query_row = query_row,
            .subject_row = subject_row,
            .gaps = gaps(query_row) + gaps(subject_row)};
    for (std::size_t i = 0; i < length; ++i) {
        hsp.identities += query_row[i] == subject_row[i];
        for (const std::string* row : {&query_row, &subject_row})
            hsp.gap_opens += (*row)[i] == '-' && (*row)[i - 1] != '-';
    }
    hsp.positives = hsp.identities;
    return hsp;
}

// A DNA search: the first query has two alignments with the second subject, and the second query has none.
class ReportTest : public ::testing::Test {
protected:
    ReportTest() {
        subjects.in_input_order = {{"other", 50}, {"chr1 a genome", 1000}};
        context.options.mode = SearchMode::blastn;
        context.options.scoring = make_scoring(Alphabet::dna);
        all_subjects = SubjectSet(subjects);
        context.subjects = &all_subjects;
        context.database_name = "db";
        results.resize(2);
        results[0].query = {"gene one", encode("TTACGTACCGGTAAAAGGGC", Alphabet::dna)};
        results[0].hits = {
            {1,
             "chr1 a genome",
             1000,
             {make_hsp("ACGT--ACCGGT", "ACGTTTACAG-T", 2, 100, -1), make_hsp("GGTAAA", "GGTAAA", 9, 500)}}};
        results[1].number = 1;
        results[1].query = {"lonely", encode("ACGT", Alphabet::dna)};
    }

    std::string report(const OutputFormat& format, unsigned threads = 1) {
        ThreadPool pool(threads);
        all_subjects = SubjectSet(subjects);
        OutputFile out(path);
        const auto reporter = make_reporter(format, context, out.sink());
        reporter->write(results, pool);
        reporter->finish();
        out.commit();
        return folder.read("report");
    }
    std::string report(const std::string& format) { return report(parse_output_format(format)); }

    Hit& hit() { return results[0].hits[0]; }

    testing::ScratchFolder folder;
    const std::string path = folder.path("report");
    SubjectList subjects;
    SubjectSet all_subjects{subjects};
    ReportContext context;
    std::vector<QueryResult> results;
};

inline ::testing::AssertionResult holds(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "no\n" << part << "\nin\n" << text;
}

}  // namespace strandline
