#include <random>

#include "report/fixtures.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

class Msa : public ReportTest {
protected:
    Msa() {
        context.options.mode = SearchMode::blastp;
        results[0].query = {"q a kinase", encode("MKVLAAGIW*", Alphabet::protein)};
        results[0].hits = {{0,
                            "one first hit",
                            50,
                            {make_hsp("KV--LAAG", "KVPQL-*G", 1, 4, 0), make_hsp("G-IW", "GHIW", 6, 30, 0)}},
                           {1, "two", 50, {make_hsp("MKV-LA", "MRVELA", 0, 0, 0)}}};
        results[1].query = {"lonely", encode("WW", Alphabet::protein)};
    }
};

TEST_F(Msa, A3mHasInsertionsInLowerCase) {
    EXPECT_EQ(report("a3m"),
              ">q a kinase\nMKVLAAGIWX\n"
              ">one/5-11 first hit\n-KVpqL-XG---\n"
              ">one/31-34 first hit\n------GhIW-\n"
              ">two/1-6\nMRVeLA-----\n"
              "#lonely\n>lonely\nWW\n");
}

TEST_F(Msa, AlignedFastaHasColumnsForInsertions) {
    EXPECT_EQ(report("afa"),
              ">q a kinase\nMKV--LAAG-IWX\n"
              ">one/5-11 first hit\n-KVPQL-XG----\n"
              ">one/31-34 first hit\n--------GHIW-\n"
              ">two/1-6\nMRVE-LA------\n"
              "#lonely\n>lonely\nWW\n");
}

TEST_F(Msa, StockholmMarksTheQuerysColumns) {
    EXPECT_EQ(report("sto"),
              "# STOCKHOLM 1.0\n#=GF ID q\n#=GF DE a kinase\n\n"
              "#=GS one/5-11  DE [subseq from] first hit\n"
              "#=GS one/31-34 DE [subseq from] first hit\n"
              "#=GS two/1-6   DE [subseq from] two\n\n"
              "q         MKV--LAAG-IWX\n"
              "one/5-11  -KVpqL-XG----\n"
              "one/31-34 --------GhIW-\n"
              "two/1-6   MRVe-LA------\n"
              "#=GC RF   xxx..xxxx.xxx\n//\n"
              "# STOCKHOLM 1.0\n#=GF ID lonely\n\n\nlonely  WW\n#=GC RF xx\n//\n");
}

TEST_F(Msa, NamesAreUniqueAndNeverMarkup) {
    results[0].query.title = "a/1-6";
    const Hit model = results[0].hits[1];
    results[0].hits.clear();
    for (const char* title : {"a", "a", "a/2", "#=GC x", "//", "b\xc2\xa0z\x1b"})
        results[0].hits.emplace_back(model).title = title;
    hit().hsps.push_back(make_hsp("MK", "MK", 0, 10, -2));
    const std::string text = report("sto");
    for (const char* name :
         {"a/2/1-6", "a/12-11", "a/3/1-6", "a/2/2/1-6", "_#=GC/1-6", "_///1-6", "b__z___/1-6"})
        EXPECT_TRUE(holds(text, std::string("\n") + name + ' '));
}

TEST_F(Msa, DroppedRowsLeaveNoColumns) {
    OutputFormat format = parse_output_format("afa");
    format.thinning.max_rows = 2;
    EXPECT_TRUE(holds(report(format), "MKV--LAAGIWX\n>one/5-11 first hit\n-KVPQL-XG---\n#lonely"));
    format.thinning = {.max_identity = 80};
    EXPECT_TRUE(holds(report(format), "-KVPQL-XG---\n>two/1-6\nMRVE-LA-----\n#lonely"));
    format.thinning = {.max_identity = 0, .max_rows = 1};
    EXPECT_TRUE(holds(report(format), "MKVLAAGIWX\n#lonely"));
}

TEST_F(Msa, OnlyTheLastRoundIsWritten) {
    results[0].is_last_round = false;
    EXPECT_EQ(report("a3m"), ">lonely\nWW\n");
}

TEST_F(Msa, ThreadsDoNotChangeTheBytes) {
    results[0].hits.resize(5000, Hit(hit()));
    for (const char* name : {"a3m", "sto", "afa"})
        EXPECT_TRUE(report(parse_output_format(name), 4) == report(name)) << name;
}

TEST_F(Msa, DnaQueriesAreRefused) {
    for (const SearchMode mode : {SearchMode::blastn, SearchMode::blastx, SearchMode::tblastx}) {
        context.options.mode = mode;
        EXPECT_THROW(report("a3m"), Error);
    }
}

// Compares each row with each earlier one.
std::vector<std::size_t> thin_plainly(const std::string& query, const std::vector<Hsp>& rows,
                                      double identity) {
    std::vector<std::string> kept = {query};
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::string row(rows[i].query.begin, '-');
        for (std::size_t k = 0; k < rows[i].length(); ++k)
            if (rows[i].query_row[k] != '-') row += rows[i].subject_row[k];
        row.resize(query.size(), '-');
        const auto is_too_like = [&](const std::string& other) {
            double letters = 0, equal = 0;
            for (std::size_t k = 0; k < row.size(); ++k) {
                letters += row[k] != '-';
                equal += row[k] != '-' && row[k] == other[k];
            }
            return 100 * equal > identity * letters;
        };
        if (std::ranges::any_of(kept, is_too_like)) continue;
        kept.push_back(row);
        chosen.push_back(i);
    }
    return chosen;
}

TEST(Thinning, EqualsThePlainRule) {
    ThreadPool pool(3);
    for (unsigned seed = 0; seed < 12; ++seed) {
        std::mt19937 random(seed);
        const auto letter = [&] { return kProteinLetters[random() % kStandardResidues]; };
        std::string query(20 + random() % 150, 'A');
        std::ranges::generate(query, letter);
        std::vector<std::string> ancestors = {query};
        std::vector<Hsp> hsps;
        while (hsps.size() < 700) {
            std::string whole = ancestors[random() % ancestors.size()], above, below;
            for (char& c : whole) c = random() % 8 == 0 ? letter() : c;
            ancestors.push_back(whole);
            const std::size_t begin = random() % (query.size() / 2), end = query.size() - random() % 9;
            for (std::size_t i = begin; i < end; ++i) {
                above += query[i];
                below += i > begin && random() % 30 == 0 ? '-' : whole[i];
                if (random() % 30 != 0) continue;
                above += '-';
                below += letter();
            }
            hsps.push_back(make_hsp(above, below, begin, 0));
        }
        std::vector<const Hsp*> rows(hsps.size());
        std::ranges::transform(hsps, rows.begin(), [](const Hsp& hsp) { return &hsp; });
        const std::vector<Letter> letters = encode(query, Alphabet::protein);
        for (const double identity : {0.0, 50.0, 75.0, 87.5, 99.0, 100.0}) {
            std::vector<std::size_t> expected = thin_plainly(query, hsps, identity);
            ASSERT_EQ(thin(letters, rows, {identity}, pool), expected) << identity << "%, seed " << seed;
            expected.resize(std::min<std::size_t>(expected.size(), 299));
            ASSERT_EQ(thin(letters, rows, {identity, 300}, pool), expected) << identity << "%, seed " << seed;
        }
    }
}

}  // namespace
}  // namespace strandline
