#include "index/blast/write/repeated_ids.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "support/big_endian.hpp"
#include "support/error.hpp"
#include "support/letter_case.hpp"

namespace strandline::blast::writing {
namespace {

// A use of an ID is its label, a zero byte, and three numbers: the sequence's ordinal, how many IDs that has,
// and which of them this is.
constexpr std::size_t kBytesAfterLabel = 1 + 3 * 4;

std::string distinctive_part(const TypedId& id) {
    if (id.kind == IdKind::pir || id.kind == IdKind::prf) return id.name.empty() ? id.main : id.name;
    if (id.kind == IdKind::gnl) return id.main + '|' + id.name;
    if (id.kind == IdKind::pat) return id.main + '|' + id.name + '|' + id.version;
    if (id.main.empty()) return id.name;
    return id.version.empty() ? id.main : id.main + '.' + id.version;
}

// Two IDs are the same if their labels are.
std::string label_of(const TypedId& id) {
    std::string label = upper_case(std::string(tag_of(id.kind)) + '|' + distinctive_part(id));
    if (id.kind == IdKind::pdb && !id.name.empty()) label.append("|").append(id.name);
    return label;
}

}  // namespace

void RepeatedIds::add(const Headers& headers, std::uint32_t ordinal) {
    std::uint32_t count = 0, place = 0;
    for (const Header& header : headers) count += header.ids.size();
    for (const Header& header : headers) {
        for (const TypedId& id : header.ids) {
            use_.assign(label_of(id)) += '\0';
            for (const std::uint32_t number : {ordinal, count, place++}) append_big_endian(use_, number);
            uses_.add(use_);
        }
    }
}

void RepeatedIds::refuse_any() {
    std::string first_label;
    std::uint32_t first_ordinal = 0;
    std::unordered_map<std::uint32_t, std::uint32_t> repeats_by_ordinal;
    uses_.drain([&](std::string_view use) {
        const std::string_view label = use.substr(0, use.size() - kBytesAfterLabel);
        const std::string_view numbers = use.substr(label.size() + 1);
        const std::uint32_t ordinal = big_endian(numbers), id_count = big_endian(numbers.substr(4));
        if (label != first_label) {
            first_label = label;
            first_ordinal = ordinal;
        } else if (!label.starts_with("LCL|") || ++repeats_by_ordinal[ordinal] == id_count) {
            throw Error(Fault::input,
                        fmt::format("Duplicate seq_ids are found: {} names sequences {} and {}, "
                                    "which -parse_seqids does not allow",
                                    label, first_ordinal + 1, ordinal + 1));
        }
    });
}

}  // namespace strandline::blast::writing
