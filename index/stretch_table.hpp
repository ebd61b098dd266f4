// The runs of ambiguous or of lower-case letters in a database file.
#pragma once
#include <cstdint>
#include <variant>
#include <vector>

#include "index/container_reader.hpp"
#include "scan/chunk_source.hpp"

namespace strandline {

// A record that makes no sense throws Fault::database.
class StretchTable {
public:
    // `section` is that of the ambiguities or of the lower case. If the file lacks it, there are no runs.
    StretchTable(const ContainerReader& file, format::Section section, std::uint64_t letter_count);

    // The runs that meet `letters`, cut to fit.
    [[nodiscard]] std::vector<AmbiguityRun> within(Range letters) const;
    void verify() const;

private:
    // Returns its letters, which may not begin before `earliest`.
    [[nodiscard]] Range checked(const format::Stretch& stretch, std::uint64_t earliest) const;

    using Records = std::variant<Table<format::NarrowStretch>, Table<format::Stretch>>;

    const ContainerReader& file_;
    Records records_;
    bool is_lowercase_;
    std::uint64_t letter_count_;
};

}  // namespace strandline
