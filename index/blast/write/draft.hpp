// The files of a database while it is written. They appear together, in place of an older database's.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/spool.hpp"
#include "sequence/alphabet.hpp"
#include "support/output_file.hpp"

namespace strandline::blast::writing {

// Hears of a file that may be replaced or removed, and throws to forbid that.
using ReplacementCheck = std::function<void(const std::string& path)>;

// Until publish(), no file has a name, and each takes a descriptor. Throws Fault::output.
class Draft {
public:
    // Fails at once if an older database of the name could not be replaced.
    Draft(std::string name, Alphabet alphabet, ReplacementCheck check);

    // A file of one volume, or else of the whole database. The ending is as for blast_file.
    [[nodiscard]] OutputFile& add(std::string_view ending, std::optional<std::size_t> volume = std::nullopt);
    [[nodiscard]] const std::shared_ptr<Scratch>& scratch() const { return scratch_; }

    // Without the folder. They hold once the last volume is begun.
    [[nodiscard]] std::vector<std::string> volume_names() const;

    // Returns whether an older database was replaced.
    bool publish();

private:
    struct File {
        std::string ending;
        std::optional<std::size_t> volume;
        std::unique_ptr<OutputFile> output;
    };

    [[nodiscard]] std::string prefix_of(std::optional<std::size_t> volume) const;
    [[nodiscard]] std::vector<std::string> files_in_the_way() const;

    std::string name_;
    Alphabet alphabet_;
    ReplacementCheck check_;
    std::shared_ptr<Scratch> scratch_;
    std::vector<File> files_;
    std::size_t volume_count_ = 0;
};

}  // namespace strandline::blast::writing
