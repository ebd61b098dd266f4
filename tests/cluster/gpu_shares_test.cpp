#include "mpi/gpu_shares.hpp"

#include <gtest/gtest.h>

namespace strandline {
namespace {

// Each letter is a GPU. Returns each rank's, with the number of sharers if there are several.
std::string dealt(const std::vector<std::string>& seen) {
    std::vector<GpuNames> visible;
    for (const std::string& letters : seen) {
        visible.emplace_back();
        for (const char letter : letters) visible.back().emplace_back(1, letter);
    }
    std::string shares;
    for (std::size_t rank = 0; rank < visible.size(); ++rank) {
        const GpuShare share = share_of_gpus(visible, rank);
        for (const std::string& gpu : share.gpus) shares += gpu;
        shares += (share.sharers > 1 ? std::to_string(share.sharers) : "") + ';';
    }
    return shares;
}

TEST(GpuShares, ARankThatAloneSeesItsGpusGetsThemAll) {
    EXPECT_EQ(dealt({"ab", "cd"}), "ab;cd;");
    EXPECT_EQ(dealt({"a", "b", "c", ""}), "a;b;c;;");
}

TEST(GpuShares, RanksThatSeeTheSameGpusDivideThem) {
    EXPECT_EQ(dealt({"abcde", "edcba"}), "ab;cd;");
    EXPECT_EQ(dealt({"ab", "ab", "ab"}), "a2;b;a2;");
    EXPECT_EQ(dealt({"ab", "cd", "ab", "cd"}), "a;c;b;d;");
}

TEST(GpuShares, AGpuThatUnlikeRanksSeeIsCountedAsShared) {
    EXPECT_EQ(dealt({"ab", "bc", "d"}), "ab2;bc2;d;");
}

}  // namespace
}  // namespace strandline
