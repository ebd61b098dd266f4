#include "mpi/gpu_shares.hpp"

#include <algorithm>
#include <map>

namespace strandline {

GpuShare share_of_gpus(std::vector<GpuNames> visible, std::size_t rank) {
    std::map<GpuNames, std::vector<std::size_t>> ranks_that_see;
    for (std::size_t i = 0; i < visible.size(); ++i) {
        std::ranges::sort(visible[i]);
        if (!visible[i].empty()) ranks_that_see[visible[i]].push_back(i);
    }
    GpuShare own;
    std::map<std::string, int> users;
    for (const auto& [gpus, ranks] : ranks_that_see) {
        // Ranks get equal work, so a GPU that is left over would not shorten the job.
        const std::size_t each = std::max<std::size_t>(gpus.size() / ranks.size(), 1);
        for (std::size_t dealt = 0; dealt < each * ranks.size(); ++dealt) {
            const std::string& gpu = gpus[dealt % gpus.size()];
            ++users[gpu];
            if (ranks[dealt / each] == rank) own.gpus.push_back(gpu);
        }
    }
    for (const std::string& gpu : own.gpus) own.sharers = std::max(own.sharers, users[gpu]);
    return own;
}

}  // namespace strandline
