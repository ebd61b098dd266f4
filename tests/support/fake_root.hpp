// A folder that stands in for the one with proc and sys.
#pragma once
#include "common/scratch_folder.hpp"

namespace strandline::testing {

class FakeRoot {
public:
    [[nodiscard]] std::filesystem::path path() const { return folder_.path(""); }

    void put(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories((path() / name).parent_path());
        folder_.write(name, text);
    }

private:
    ScratchFolder folder_;
};

}  // namespace strandline::testing
