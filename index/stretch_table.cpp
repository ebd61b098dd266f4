#include "index/stretch_table.hpp"

#include <algorithm>

namespace strandline {

StretchTable::StretchTable(const ContainerReader& file, format::Section section, std::uint64_t letter_count)
    : file_(file),
      records_(file.version() == 1 ? Records(Table<format::NarrowStretch>(file, section))
                                   : Records(Table<format::Stretch>(file, section))),
      is_lowercase_(section == format::Section::lowercase),
      letter_count_(letter_count) {}

std::vector<AmbiguityRun> StretchTable::within(Range letters) const {
    std::vector<AmbiguityRun> found;
    const auto collect = [&](const auto& table) {
        std::uint64_t index = table.partition_point(
            [&](const auto& record) { return record.first_letter + record.length <= letters.begin; });
        for (Range whole; index < table.size(); ++index) {
            const auto stretch = format::converted<format::Stretch>(table[index]);
            whole = checked(stretch, whole.end);
            const Range cut{std::max(whole.begin, letters.begin), std::min(whole.end, letters.end)};
            if (cut.begin >= cut.end) break;
            found.push_back({cut.begin, static_cast<std::uint32_t>(cut.size()), stretch.letter});
        }
    };
    std::visit(collect, records_);
    return found;
}

void StretchTable::verify() const {
    Range last;
    const auto check = [&](const auto& record) {
        last = checked(format::converted<format::Stretch>(record), last.end);
    };
    std::visit([&](const auto& table) { table.for_each(check); }, records_);
}

Range StretchTable::checked(const format::Stretch& stretch, std::uint64_t earliest) const {
    const Range letters{stretch.first_letter, stretch.first_letter + stretch.length};
    const bool letter_fits =
        is_lowercase_ ? stretch.letter == 0 : stretch.letter >= kPlainBases && stretch.letter <= kAnyBase;
    if (!letter_fits || letters.begin < earliest || letters.size() == 0 || letters.end > letter_count_)
        file_.damaged("a run of ambiguous or lower-case letters makes no sense");
    return letters;
}

}  // namespace strandline
