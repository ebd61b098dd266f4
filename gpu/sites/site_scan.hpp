// The scan for sites in one pipe.
#pragma once
#include "gpu/pipe.hpp"
#include "gpu/sites/kernels.hpp"
#include "scan/sites/probes.hpp"

namespace strandline::gpu {

class SiteScan final : public ChunkWork {
public:
    // Sends the probes to the device.
    SiteScan(Pipe& pipe, const ScanJob& job, const sites::Probes& probes);

    void prepare_async(const Chunk& /*chunk*/, const ChunkLayout& /*layout*/) override {}
    void launch_async(const Chunk& chunk, const ChunkLetters& letters) override;
    [[nodiscard]] std::uint64_t collect(const Chunk& chunk) override;

private:
    void find_async(SitePart part);

    Pipe& pipe_;
    const ScanJob& job_;
    const sites::Probes& probes_;
    SiteLaunch launch_;
};

}  // namespace strandline::gpu
