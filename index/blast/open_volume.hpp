// A volume as one part of a database.
#pragma once
#include <memory>
#include <vector>

#include "index/blast/aliases.hpp"
#include "index/blast/volume.hpp"

namespace strandline::blast {

struct OpenVolume {
    std::shared_ptr<const Volume> volume;
    Range ordinals;  // Of its sequences, counted through the whole database.
    std::vector<AliasFilter> filters;
};

}  // namespace strandline::blast
