// Keeps an output from destroying an input or another output.
#pragma once
#include <sys/types.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "api/source.hpp"

namespace strandline {

// The regular files that some sources read, under whatever names they have.
class InputFiles {
public:
    explicit InputFiles(const std::vector<Source>& inputs);

    // Whether writing `output` would replace or change one of them. "-" is stdout.
    [[nodiscard]] bool holds(const std::string& output) const;

private:
    std::set<std::pair<dev_t, ino_t>> files_;
};

// Throws Fault::usage if writing `output` would replace or change one of the inputs. "-" is stdout.
void refuse_overwriting(const std::string& output, const std::vector<Source>& inputs);

// Whether one of two outputs would replace the other, as in `--stats x > x`. Two streams never do.
[[nodiscard]] bool outputs_collide(const std::string& one, const std::string& other);

}  // namespace strandline
