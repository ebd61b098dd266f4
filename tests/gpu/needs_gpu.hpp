// A base for the tests that are skipped without a GPU.
#pragma once
#include <gtest/gtest.h>

#include "gpu/gpu_scanner.hpp"

namespace strandline::testing {

inline constexpr std::uint64_t kLeastMemory = 64 << 20;

class NeedsGpu : public ::testing::Test {
protected:
    void SetUp() override {
        if (const GpuInventory inventory = find_gpus(); inventory.gpus.empty())
            GTEST_SKIP() << inventory.problem;
    }

    ThreadPool pool{4};
};

}  // namespace strandline::testing
