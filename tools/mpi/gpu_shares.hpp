// Deals out GPUs among the ranks that see them.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

namespace strandline {

using GpuNames = std::vector<std::string>;  // Unique among all machines, as UUIDs are.

struct GpuShare {
    GpuNames gpus;
    int sharers = 1;  // The most ranks that got any one of them.
};

// `visible` has the GPUs that each rank sees. Ranks that see the same ones divide them, so a rank that alone
// sees its GPUs gets them all.
[[nodiscard]] GpuShare share_of_gpus(std::vector<GpuNames> visible, std::size_t rank);

}  // namespace strandline
