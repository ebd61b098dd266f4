#include "sequence/input/encode_run.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sequence/input/encode_run.cpp"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strandline::input::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Encodes up to the first character that is not in the table, and returns how many came before it.
HWY_INLINE std::size_t encode_letters(const std::uint8_t* text, const CaseTable& table, Letter* out) {
    std::size_t done = 0;
#if HWY_TARGET == HWY_SCALAR
    for (;; ++done) {
        const std::uint8_t index = text[done] - table.first;
        if (index >= table.codes.size() || table.codes[index] == kNotALetter) return done;
        out[done] = table.codes[index];
    }
#else
    const hn::CappedTag<std::uint8_t, 64> d;
    const auto low = hn::LoadDup128(d, table.codes.data()), high = hn::LoadDup128(d, table.codes.data() + 16);
    for (;; done += hn::Lanes(d)) {
        const auto characters = hn::LoadU(d, text + done);
        const auto index = hn::And(characters, hn::Set(d, 15));
        const auto codes =
            hn::IfThenElse(hn::TestBit(characters, hn::Set(d, 16)), hn::TableLookupBytes(high, index),
                           hn::TableLookupBytes(low, index));
        hn::StoreU(codes, d, out + done);
        const auto outside = hn::Ne(hn::And(characters, hn::Set(d, 0xe0)), hn::Set(d, table.first));
        const auto stop = hn::FindFirstTrue(d, hn::Or(outside, hn::Eq(codes, hn::Set(d, kNotALetter))));
        if (stop >= 0) return done + stop;
    }
#endif
}

EncodedRun encode_lines(const char* text, const CaseTable& shared_table, bool cross_lines, Letter* out) {
    const CaseTable table = shared_table;  // The stores cannot alias a copy, so it stays in registers.
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text);
    std::size_t at = 0, letters = 0;
    for (std::size_t lines = 0;; ++lines) {
        const std::size_t count = encode_letters(bytes + at, table, out + letters);
        at += count;
        letters += count;
        if (cross_lines && bytes[at] == '\n')
            at += 1;
        else if (cross_lines && bytes[at] == '\r' && bytes[at + 1] == '\n')
            at += 2;
        else
            return {at, letters, lines};
    }
}

}  // namespace strandline::input::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline::input {

HWY_EXPORT(encode_lines);

CaseTable case_table(Alphabet alphabet, bool lowercase) {
    CaseTable table;
    table.first = (lowercase ? 'a' : 'A') - 1;
    std::copy_n(letter_codes(alphabet).begin() + table.first, table.codes.size(), table.codes.begin());
    return table;
}

EncodedRun encode_run(const char* text, const CaseTable& table, bool cross_lines, Letter* out) {
    return HWY_DYNAMIC_DISPATCH(encode_lines)(text, table, cross_lines, out);
}

}  // namespace strandline::input
#endif
