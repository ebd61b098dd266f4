#include "sequence/input/notes.hpp"

#include <fmt/format.h>

#include "sequence/input/text_stream.hpp"

namespace strandline::input {
namespace {

// In the order of Note. The arguments are the count and the plural's "s".
constexpr std::array<std::string_view, kNoteKinds> kPhrases = {
    "skipped {} line{} of text above the first header",
    "skipped {} comment line{} among the sequences",
    "read the letters that have no header as {} sequence{}",
    "named {} record{} without an ID",
    "skipped {} record{} without a sequence",
    "kept {} record{} with a repeated ID",
    "dropped {} digit{}",
    "dropped {} gap mark{} ('-', '.' or '~')",
    "dropped {} no-break or invisible space{}",
    "read {} 'X' or '?' mark{} as unknown letters",
    "dropped {} letter{} that DNA does not have",
    "read {} lower-case word{} as letters, which may be a remark",
    "read {} DNA-like record{} as protein",
    "read only the stored part of {} hard-clipped read{}",
};

}  // namespace

std::string Notes::summary() const {
    std::string text;
    for (std::size_t kind = 0; kind < kNoteKinds; ++kind) {
        const Tally& tally = tallies_[kind];
        if (tally.count == 0) continue;
        if (!text.empty()) text += "; ";
        text += fmt::format(fmt::runtime(kPhrases[kind]), tally.count, tally.count == 1 ? "" : "s");
        std::string place = tally.id.empty() ? "" : quote(tally.id);
        if (tally.line > 0) place += fmt::format("{}on line {}", place.empty() ? "" : " ", tally.line);
        if (!place.empty()) text += fmt::format(" ({}{})", tally.count == 1 ? "" : "first ", place);
    }
    return text;
}

}  // namespace strandline::input
