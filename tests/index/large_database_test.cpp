// A database beyond format version 1's limit, whose letters are made up as they are read.
#include "index/database_fixtures.hpp"
#include "index/format.hpp"
#include "scan/chunk_planner.hpp"

namespace strandline::testing {
namespace {

// 2^15 subjects of 2^31 bases. All are A, but for a run of N near the end. Titles are empty.
class HugeFile final : public RandomAccessBytes {
public:
    static constexpr std::uint64_t kSubjects = 1 << 15, kLength = 1ULL << 31, kLetters = kSubjects * kLength;
    static constexpr std::uint64_t kFirstN = kLetters - 10;

    explicit HugeFile(std::uint32_t version)
        : header_(format::bytes_of(format::Header{format::kMagic, version, 0})) {
        std::string positions, entries;
        for (std::uint64_t subject = 0; subject < kSubjects; ++subject) {
            positions += format::bytes_of(format::U40(subject));
            entries += format::bytes_of(format::Entry{subject, 0});
        }
        directory_ = format::bytes_of(format::DirectoryEntry{
            static_cast<std::uint64_t>(format::Section::letters), 0, header_.size(), kLetters / 4});
        add(format::Section::summary, format::bytes_of(format::Summary{1, 0}));
        add(format::Section::lengths, format::bytes_of(format::LengthCount{kLength, kSubjects}));
        add(format::Section::ambiguities, format::bytes_of(format::Stretch{kFirstN, 3, kAnyBase}));
        if (version == 1) add(format::Section::lowercase, "");
        add(format::Section::positions, positions);
        add(format::Section::entries, entries);
        add(format::Section::titles, "");
        add(format::Section::ids, "");
        footer_ = {body_end() + directory_.size(), body_end(), 0, 0};
        footer_.checksum =
            format::hash(format::bytes_of(footer_).substr(0, offsetof(format::Footer, checksum)));
        tail_ += directory_;
    }

    [[nodiscard]] std::uint64_t size() const override {
        return body_end() + (body_end() + format::kBlockBytes - 1) / format::kBlockBytes * 8 + sizeof footer_;
    }

    void read(std::uint64_t offset, std::size_t bytes, void* out) const override {
        std::string found;
        if (offset < body_end()) found = body(offset, bytes);
        if (offset == size() - sizeof footer_) found = format::bytes_of(footer_);
        for (std::uint64_t block = (offset - body_end()) / 8; found.size() < bytes; ++block)
            found += format::bytes_of(format::hash(body(block * format::kBlockBytes, format::kBlockBytes)));
        found.copy(static_cast<char*>(out), bytes);
    }

private:
    [[nodiscard]] std::uint64_t tail_begin() const { return header_.size() + kLetters / 4; }
    [[nodiscard]] std::uint64_t body_end() const { return tail_begin() + tail_.size(); }

    void add(format::Section section, std::string_view bytes) {
        directory_ += format::bytes_of(
            format::DirectoryEntry{static_cast<std::uint64_t>(section), 0, body_end(), bytes.size()});
        tail_ += bytes;
    }

    [[nodiscard]] std::string body(std::uint64_t offset, std::size_t most) const {
        std::string bytes;
        for (std::uint64_t at = offset; at < std::min(offset + most, body_end()); ++at)
            bytes += at < header_.size() ? header_[at] : at < tail_begin() ? '\0' : tail_[at - tail_begin()];
        return bytes;
    }

    std::string header_, tail_, directory_;
    format::Footer footer_{};
};

TEST(LargeDatabase, HoldsTwoToThe46Letters) {
    const auto database = open_database_file(std::make_unique<HugeFile>(2), "huge");
    EXPECT_EQ(database->totals().letters, std::uint64_t{1} << 46);
    EXPECT_FALSE(database->fits_in_memory());
    EXPECT_TRUE(database->lowercase({HugeFile::kFirstN, HugeFile::kLetters}).empty());

    // The last chunk of the last subject.
    const SubjectSet last = SubjectSet(*database).only(std::array{HugeFile::kSubjects - 1});
    const Windowing windowing{8192, 256};
    Chunk chunk;
    ASSERT_TRUE(ChunkPlanner(last, {windowing, false, 0, 1000, 1000},
                             {0, window_count(HugeFile::kLength, windowing) - 1})
                    .next(chunk));
    EXPECT_TRUE(decode(read_chunk(*database, chunk), Alphabet::dna).ends_with("AANNNAAAAAAA"));
}

TEST(LargeDatabase, IsDamageInVersion1) {
    EXPECT_MENTIONS(error_of([] { std::ignore = open_database_file(std::make_unique<HugeFile>(1), "huge"); }),
                    "lengths make no sense");
}

}  // namespace
}  // namespace strandline::testing
