#include <gtest/gtest.h>

#include <random>
#include <set>

#include "common/scratch_folder.hpp"
#include "index/blast/deflines.hpp"
#include "index/blast/write/database_writer.hpp"
#include "index/blast/write/encode_headers.hpp"
#include "index/blast/write/lmdb_writer.hpp"
#include "index/record_sorter.hpp"
#include "sequence/seq_id.hpp"

namespace strandline::blast::writing {
namespace {

std::string random_id_word(std::mt19937& random) {
    constexpr auto kForms = std::to_array<std::string_view>(
        {"lcl|a#", "lcl|#", "lcl|0#", "gi|#", "bbs|#", "gim|#", "gb|X#.2|N#", "emb||N#", "tr|Q#|",
         "ref|WP_00000#.1|", "pir|A#.1|", "prf||#A", "gnl|db|#", "gnl|db|x#", "pdb|1ABC|a", "pdb|1ABC|A#",
         "pdb|1ABC|", "pat|US|#|#"});
    std::string word;
    for (unsigned count = 1 + random() % 3; count > 0; --count) {
        if (!word.empty()) word += '|';
        for (const char c : kForms[random() % kForms.size()])
            word += c == '#' ? std::to_string(1 + (random() >> (2 + random() % 30))) : std::string(1, c);
    }
    return word;
}

TEST(BlastWriter, HeadersComeBackAsTheyWereWritten) {
    for (unsigned seed = 0; seed < 2000; ++seed) {
        std::mt19937 random(seed);
        std::vector<std::string> words, texts;
        std::string title, record;
        for (unsigned count = 1 + random() % 3; count > 0; --count) {
            title += words.emplace_back(random_id_word(random)) + ' ';
            title += texts.emplace_back(random() % (2U << random() % 17), 't');
            if (count > 1) title += '\x01';
        }
        Headers headers = parsed_headers(title, Alphabet::protein, 0);
        const auto random_taxon = [&]() -> TaxonId { return random() >> (1 + random() % 31); };
        for (Header& header : headers) {
            header.taxon = random_taxon();
            while (random() % 2 == 0) header.further_taxa.push_back(random_taxon() | 1);
        }
        encode_headers(headers, record);

        const auto deflines = decode_deflines(record, Alphabet::protein).value_or(std::vector<Defline>());
        ASSERT_EQ(deflines.size(), words.size()) << "seed " << seed;
        for (std::size_t i = 0; i < words.size(); ++i) {
            ASSERT_EQ(split_id_word(deflines[i].id, Alphabet::protein).ids,
                      split_id_word(words[i], Alphabet::protein).ids)
                << words[i] << " became " << deflines[i].id;
            ASSERT_EQ(deflines[i].text, texts[i]) << "seed " << seed;
            ASSERT_EQ(deflines[i].taxon, headers[i].taxon) << "seed " << seed;
            ASSERT_EQ(deflines[i].further_taxa, headers[i].further_taxa) << "seed " << seed;
        }
        ASSERT_FALSE(decode_deflines(record.substr(0, random() % record.size()), Alphabet::protein))
            << "seed " << seed;
    }
}

TEST(BlastWriter, HeadersWithStatedLengthsAreReadToo) {
    using std::string_view_literals::operator""sv;
    const auto deflines =
        decode_deflines(
            "\x30\x16\x30\x14\xa0\x03\x1a\x01t\xa1\x07\x30\x05\xab\x03\x02\x01\x05\xa5\x04\x30\x80\0\0"sv,
            Alphabet::dna)
            .value_or(std::vector<Defline>());
    ASSERT_EQ(deflines.size(), 1);
    EXPECT_EQ(deflines[0].id + ' ' + deflines[0].text, "gi|5 t");
}

TEST(BlastWriter, RecordsAreSortedAlikeInAnyMemory) {
    for (const std::size_t memory : {1, 5000, 1 << 20}) {
        std::mt19937 random(memory);
        RecordSorter sorter(std::make_shared<Scratch>(10'000, ""), memory);
        std::set<std::string> expected;
        for (unsigned i = 0; i < (memory == 1 ? 100 : 20'000); ++i) {
            std::string record(random() % 14, '\0');
            for (char& byte : record) byte = "\0a\xff"[random() % 3];
            sorter.add(record);
            expected.insert(record);
        }
        std::vector<std::string> sorted;
        sorter.drain([&](std::string_view record) { sorted.emplace_back(record); });
        EXPECT_TRUE(std::ranges::equal(sorted, expected)) << memory;
        EXPECT_TRUE(sorter.empty());
    }
}

// A file system without nameless files gives the hidden name that this test asks for.
TEST(BlastWriter, TheMapOfLmdbGrowsWithAnyShapeOfData) {
    const testing::ScratchFolder folder;
    for (const auto [key_bytes, values_per_key] :
         {std::pair(8U, 1U), {8, 520}, {500, 1}, {500, 300}, {8, 60'000}}) {
        OutputFile file(folder.path("table"), Staging::named);
        LmdbWriter writer(file);
        writer.begin_table("t", LmdbWriter::Table::several_values);
        for (unsigned i = 0; i < 480'000 / key_bytes; ++i)
            writer.put(std::string(key_bytes - 6, 'k') + std::to_string(100'000 + i / values_per_key),
                       std::to_string(100'000 + i));
        writer.finish();
    }
    EXPECT_TRUE(folder.names().empty());
}

TEST(BlastWriter, NoSequencesMakeNoFiles) {
    const testing::ScratchFolder folder;
    EXPECT_EQ(write_database([](Sequence&) { return false; }, {folder.path("d")}).sequences, 0);
    EXPECT_TRUE(folder.names().empty());
}

}  // namespace
}  // namespace strandline::blast::writing
