// Host memory stands in for the device's, so these need no GPU.
#include "gpu/resident_pages.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "common/random_subjects.hpp"
#include "gpu/arithmetic.hpp"
#include "scan/chunk_planner.hpp"

namespace strandline::gpu {
namespace {

using namespace strandline::testing;

constexpr std::uint64_t kSmallPage = 256, kSmallChunk = 1500;

class PagedDevice {
public:
    PagedDevice(const Database& database, double share_that_fits)
        : database_(database),
          pages_(database.alphabet(), database.letter_end(), kSmallPage),
          memory_(static_cast<std::size_t>(pages_.bytes_of_all() * share_that_fits)) {
        pages_.set_memory(memory_);
    }

    // Returns the bytes copied. Pages arrive only after the next chunk is read, as with several pipes.
    std::size_t pass(const SubjectSet& subjects, bool translated) {
        ChunkPlanner planner(subjects, {{300, 20}, translated, 100, kSmallChunk, 1000});
        std::size_t copied = 0;
        for (Chunk chunk; planner.next(chunk);) {
            std::vector<std::byte> transit(bytes(in_whole_units(chunk.letter_count())));
            const Delivery delivery = pages_.plan(chunk, transit);
            std::vector<std::byte> staged(transit.size() + kSparePages * pages_.page_bytes());
            for (const Delivery::Read& read : delivery.reads) {
                EXPECT_LE(read.offset + bytes(read.letters.size()), staged.size());
                database_.read_packed(read.letters, &staged.at(read.offset));
            }
            const auto passing = staged.begin() + std::ssize(delivery.page_memory);
            std::copy(staged.begin(), passing, delivery.page_memory.begin());
            std::copy_n(passing, delivery.transit_memory.size(), delivery.transit_memory.begin());
            expect_gathered(chunk, delivery);
            copied += delivery.page_memory.size() + delivery.transit_memory.size();
            arrive();
            // Whoever reads these pages before they arrive finds nothing.
            travelling_ = {delivery.new_pages, delivery.page_memory, {staged.begin(), passing}};
            std::ranges::fill(delivery.page_memory, std::byte{0});
        }
        arrive();
        return copied;
    }

private:
    struct Travelling {
        std::vector<std::uint64_t> pages;
        std::span<std::byte> memory;
        std::vector<std::byte> bytes;
    };

    [[nodiscard]] std::size_t bytes(std::uint64_t letters) const {
        return packed_bytes(letters, database_.alphabet());
    }

    void arrive() {
        std::ranges::copy(travelling_.bytes, travelling_.memory.begin());
        pages_.mark_arrived(std::exchange(travelling_, {}).pages);
    }

    void expect_gathered(const Chunk& chunk, const Delivery& delivery) const {
        for (const ChunkPart& part : chunk.parts) {
            for (std::uint64_t done = 0; done < part.letters.size(); done += kPackingUnit) {
                const std::uint64_t unit = (part.place + done) / kPackingUnit,
                                    first = part.letters.begin + done;
                const PackedPart& found =
                    *std::prev(std::ranges::upper_bound(delivery.parts, unit, {}, &PackedPart::first_unit));
                const Range letters{first, std::min(first + kPackingUnit, part.letters.end)};
                std::vector<std::byte> expected(bytes(letters.size()));
                database_.read_packed(letters, expected.data());
                const auto* held = reinterpret_cast<const std::byte*>(found.words) +
                                   bytes((unit - found.first_unit) * kPackingUnit);
                ASSERT_EQ(std::memcmp(held, expected.data(), expected.size()), 0);
            }
        }
    }

    const Database& database_;
    ResidentPages pages_;
    std::vector<std::byte> memory_;
    Travelling travelling_;
};

TEST(ResidentPages, GatherEveryChunkAndAreCopiedOnce) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const bool is_dna = seed % 2 == 0;
        const RandomSubjects subjects(random, is_dna ? Alphabet::dna : Alphabet::protein, 30, 3000);
        const SubjectSet all(*subjects.database), &some = subjects.set.value();
        const double share_that_fits = std::array{1.0, 0.4, 0.0}[seed % 3];
        PagedDevice device(*subjects.database, share_that_fits);
        if (seed % 5 == 0) device.pass(some, false);
        device.pass(all, false);
        const std::size_t later = device.pass(some, is_dna) + device.pass(all, is_dna);
        EXPECT_EQ(later == 0, share_that_fits == 1);
    }
}

TEST(ResidentPages, AFewSubjectsDoNotLoadTheDatabase) {
    Sequences subjects(2000, std::vector<Letter>(40));
    const auto database = database_of(subjects, Alphabet::protein);
    std::vector<std::uint64_t> few;
    for (std::uint64_t subject = 0; subject < subjects.size(); subject += 100) few.push_back(subject);
    EXPECT_LT(PagedDevice(*database, 1).pass(SubjectSet(*database).only(few), false),
              packed_bytes(database->letter_end(), Alphabet::protein) / 20);
}

TEST(Arithmetic, IsDpxOnlyWhereTheCardAndTheCodeHaveIt) {
    EXPECT_TRUE(is_dpx_faster(9, 90) && is_dpx_faster(10, 100) && is_dpx_faster(10, 90));
    EXPECT_FALSE(is_dpx_faster(8, 80) || is_dpx_faster(9, 80) || is_dpx_faster(11, 110) ||
                 is_dpx_faster(12, 120));
}

}  // namespace
}  // namespace strandline::gpu
