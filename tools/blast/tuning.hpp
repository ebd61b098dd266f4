// The flags that tune BLAST's seeds and extensions, as far as they change what it finds.
#pragma once
#include <string_view>

#include "program/arguments.hpp"
#include "scan/seed_tuning.hpp"

namespace strandline {

[[nodiscard]] XDrops x_drops_of(const Arguments& arguments, XDrops defaults);

[[nodiscard]] SeedTuning seed_tuning_of(const Arguments& arguments, std::string_view task, int word_size);

// Whether the flags make BLAST's -fast tasks more sensitive than they are by default.
[[nodiscard]] bool asks_for_sensitive_words(const Arguments& arguments);

}  // namespace strandline
