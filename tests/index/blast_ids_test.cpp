#include <fmt/format.h>

#include <set>

#include "index/blast/ids/asked_id.hpp"
#include "index/blast/ids/id_index.hpp"
#include "index/database_fixtures.hpp"
#include "support/big_endian.hpp"

namespace strandline::testing {
namespace {

using Ordinals = std::vector<std::uint64_t>;

// Works on databases that NCBI's makeblastdb makes. The parameter is their version.
class BlastIds : public ::testing::TestWithParam<int> {
protected:
    // A sequence for each header. Returns the volumes.
    std::vector<blast::IndexedVolume> make(const std::vector<std::string>& headers,
                                           const std::string& flags = "-parse_seqids") {
        std::string fasta;
        for (const std::string& header : headers) fasta += '>' + header + "\nMKVL\n";
        const std::string command = fmt::format(
            "BLAST_USAGE_REPORT=false makeblastdb -dbtype prot <'{}' -title t -out '{}' -blastdb_version {} "
            "{} "
            ">/dev/null",
            folder.write("in.fa", fasta), folder.path("db"), GetParam(), flags);
        if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);

        std::vector<blast::IndexedVolume> volumes;
        std::uint64_t first = 0;
        for (const std::string& name : folder.names()) {
            if (!name.ends_with(".pin")) continue;
            // The number of sequences follows the date, which is padded with zeros to a multiple of 8 bytes.
            const std::string head = folder.read(name);
            const std::size_t date_end = std::min(head.find(" AM"), head.find(" PM")) + 3;
            const std::uint32_t count = big_endian(head.substr((date_end + 7) / 8 * 8));
            volumes.push_back({folder.path(name.substr(0, name.size() - 4)), GetParam() == 5 ? "db.pdb" : "",
                               first, count});
            first += count;
        }
        return volumes;
    }

    // Enough for several levels of pages. Version 5 keeps the 1,100 ordinals of 1ABC in a tree of their own.
    static std::vector<std::string> many_headers(int count = 1100) {
        std::vector<std::string> headers;
        headers.reserve(count);
        for (int i = 0; i < count; ++i)
            headers.push_back(fmt::format("gi|{}|ref|WP_{:06}.1| a\x01pdb|1ABC|c{} b", 3 * i + 1, i, i));
        return headers;
    }

    void replace(const std::string& name, const std::string& bytes) const {
        std::filesystem::remove(folder.path(name));
        folder.write(name, bytes);
    }

    [[nodiscard]] static std::vector<std::string> index_files() {
        if (GetParam() == 5) return {"db.pdb", "db.pni", "db.pnd"};
        return {"db.psi", "db.psd", "db.pni", "db.pnd"};
    }

    ScratchFolder folder;
};

INSTANTIATE_TEST_SUITE_P(Version, BlastIds, ::testing::Values(4, 5));

TEST_P(BlastIds, AreFoundInEveryForm) {
    const std::vector<std::vector<std::string>> forms = {
        {"WP_000002.1", "WP_000002", "ref|WP_000002.1|", "ref|WP_000002", "wp_000002.1"},
        {"sp|P12345|AATM_RABIT", "P12345", "p12345", "sp|P12345"},
        {"gi|129295|ref|NP_000001.2|", "gi|129295", "129295", "NP_000001"},
        {"gnl|MyDb|Id7", "MyDb:Id7", "mydb:id7", "gnl|mydb|id7"},
        {"gnl|other|Id7", "other:Id7"},
        {"gnl|mydb|42", "mydb:42"},
        {"pir||S12345", "S12345", "pir||s12345"},
        {"prf||1234567A", "1234567A"},
        {"Loc_1", "lcl|Loc_1", "LOC_1", "loc_1"},
        {"12345", "lcl|12345"},
        {"pat|US|RE33188|1", "USRE33188_1"},
        {"pdb|1ABC|a", "1ABC_a", "1abc_a"},
        {"pdb|1ABC|A", "1ABC_A", "1abc_A"},
        {"pdb|2xyz|B", "2xyz_B", "2XYZ_B", "2XYZ"},
        {"gnl|lab|both|gb|AAC11111.1|", "lab:both", "AAC11111"},
        {"lcl|3abc_local", "3abc_local", "3ABC_LOCAL"}};
    std::vector<std::string> headers;
    headers.reserve(forms.size());
    for (const auto& ids : forms) headers.push_back(ids.front());
    const blast::IdIndex index(make(headers), Alphabet::protein);
    EXPECT_TRUE(index.coverage(0).any());
    for (std::size_t i = 0; i < forms.size(); ++i)
        for (const std::string& id : forms[i]) {
            EXPECT_EQ(index.find(id), Ordinals{i}) << id;
            for (std::size_t j = 0; j < forms.size(); ++j)
                EXPECT_EQ(blast::AskedId(id, Alphabet::protein).names(headers[j]), i == j)
                    << id << ' ' << headers[j];
        }
    EXPECT_EQ(index.find("1ABC"), (Ordinals{11, 12}));
    EXPECT_EQ(index.find("AATM_RABIT"), GetParam() == 4 ? Ordinals{1} : Ordinals{});
    for (const std::string id : {"", "|", "WP_000002.2", "2xyz_C", "2XYZ_b", "gi|5", "0", "zzz"})
        EXPECT_EQ(index.find(id), Ordinals{}) << id;
}

TEST_P(BlastIds, AreFoundInTheVolumesThatAreGiven) {
    std::vector<blast::IndexedVolume> volumes = make(many_headers(), "-parse_seqids -max_file_sz 3000B");
    ASSERT_GT(volumes.size(), 40);
    const std::uint64_t left_out = volumes.front().sequence_count;
    volumes.erase(volumes.begin());
    for (blast::IndexedVolume& volume : volumes) volume.first_ordinal -= left_out;

    const auto open_files = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
    const auto before = open_files();
    const blast::IdIndex index(volumes, Alphabet::protein);
    for (std::uint64_t i = 0; i < 1100; i += 7)
        for (const std::string& id : {fmt::format("WP_{:06}", i), std::to_string(3 * i + 1)})
            ASSERT_EQ(index.find(id), i < left_out ? Ordinals{} : Ordinals{i - left_out}) << id;
    EXPECT_EQ(index.find("1ABC").size(), 1100 - left_out);
    EXPECT_LT(open_files(), before + 40);
}

TEST_P(BlastIds, AreFoundOnEveryPage) {
    const blast::IdIndex index(make(many_headers()), Alphabet::protein);
    for (std::uint64_t i = 0; i < 1100; ++i) {
        for (const std::string& id :
             {fmt::format("WP_{:06}.1", i), fmt::format("1ABC_c{}", i), std::to_string(3 * i + 1)})
            ASSERT_EQ(index.find(id), Ordinals{i}) << id;
        ASSERT_EQ(index.find(std::to_string(3 * i + 2)), Ordinals{});
    }
    const Ordinals chains = index.find("1ABC");
    EXPECT_EQ(std::set(chains.begin(), chains.end()).size(), 1100);
}

// makeblastdb 2.12 cannot write these.
TEST_P(BlastIds, GiNumbersMayHaveEightBytes) {
    const auto volumes = make({"gi|1|lcl|a", "gi|2|lcl|b"});
    const auto bytes_of = [](const std::vector<std::uint32_t>& numbers) {
        std::string bytes;
        for (const std::uint32_t number : numbers)
            for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
        return bytes;
    };
    replace("db.pnd", bytes_of({0, 7, 1, 1, 7, 0}));
    replace("db.pni", bytes_of({1, 5, 24, 2, 1, 256, 0, 0, 0, 0, 7, 1, ~0U, ~0U, 0}));
    const blast::IdIndex index(volumes, Alphabet::protein);
    EXPECT_EQ(index.find("gi|7"), Ordinals{1});
    EXPECT_EQ(index.find("gi|4294967303"), Ordinals{0});
}

TEST_P(BlastIds, VolumesWithoutAnIndexAreNotCovered) {
    EXPECT_FALSE(blast::IdIndex(make({"a", "b"}, "-hash_index"), Alphabet::protein).coverage(0).any());
    const auto volumes = make({"gi|1", "gi|2"});
    EXPECT_EQ(blast::IdIndex(volumes, Alphabet::protein).find("gi|2"), Ordinals{1});
    std::filesystem::remove(folder.path(GetParam() == 5 ? "db.pdb" : "db.pni"));
    EXPECT_FALSE(blast::IdIndex(volumes, Alphabet::protein).coverage(0).any());
}

// The files have no checksums, so a changed key or ordinal can go unseen.
TEST_P(BlastIds, DamageGivesAnErrorOrValidOrdinals) {
    const auto volumes = make(many_headers());
    const auto look_up = [&] {
        const blast::IdIndex index(volumes, Alphabet::protein);
        Ordinals all;
        for (const char* id : {"1ABC", "WP_000000", "WP_000500.1", "WP_001099", "1", "3298"})
            std::ranges::copy(index.find(id), std::back_inserter(all));
        return all;
    };
    const Ordinals right = look_up();
    std::mt19937 random(1);
    for (const std::string& name : index_files()) {
        const std::string whole = folder.read(name);
        for (std::size_t size = 0; size < whole.size(); size += 1 + size / 4) {
            replace(name, whole.substr(0, size));
            const std::string error = error_of([&] { EXPECT_EQ(look_up(), right) << name; });
            if (!error.empty()) EXPECT_MENTIONS(error, name);
        }
        int refused = 0;
        for (int trial = 0; trial < 150; ++trial) {
            std::string changed = whole;
            // The heads of the file and of its pages hold most of what leads a reader on.
            const std::size_t at = trial % 2 == 0 ? random() % whole.size()
                                                  : random() % whole.size() / 4096 * 4096 + random() % 64;
            changed[at % whole.size()] ^= static_cast<char>(between(random, 1, 255));
            replace(name, changed);
            const std::string error = error_of([&] {
                for (const std::uint64_t ordinal : look_up()) ASSERT_LT(ordinal, 1100);
            });
            if (!error.empty()) EXPECT_MENTIONS(error, name);
            refused += !error.empty();
        }
        EXPECT_GT(refused, 0) << name;
        replace(name, whole);
    }
}

}  // namespace
}  // namespace strandline::testing
