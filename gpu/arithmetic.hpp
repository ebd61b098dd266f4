// Which of the scan's two arithmetics is the faster on a card.
#pragma once

namespace strandline::gpu {

// `major` is the card's compute capability, and `code_version` the architecture that the running code was
// compiled for, such as 90. The DPX instructions are single ones only on 9.x and 10.x, and only in code that
// knows of them. Elsewhere they are emulated, in up to five times the instructions of half precision.
[[nodiscard]] constexpr bool is_dpx_faster(int major, int code_version) {
    return (major == 9 || major == 10) && code_version >= 90;
}

}  // namespace strandline::gpu
