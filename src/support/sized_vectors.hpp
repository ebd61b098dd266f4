// Keeps Highway from the targets whose vectors have no size, since those cannot be members or form arrays.
// A kernel includes it before Highway's headers.
#pragma once

#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
