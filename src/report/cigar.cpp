#include "report/cigar.hpp"

#include <algorithm>

#include "report/numbers.hpp"

namespace strandline {

Cigar cigar_of(const Hsp& hsp, AlignmentSide reference) {
    const std::string& reference_row = reference == AlignmentSide::query ? hsp.query_row : hsp.subject_row;
    const std::string& other_row = reference == AlignmentSide::query ? hsp.subject_row : hsp.query_row;
    Cigar cigar;
    for (std::size_t column = 0; column < hsp.length(); ++column) {
        const char operation = other_row[column] == '-' ? 'D' : reference_row[column] == '-' ? 'I' : 'M';
        if (cigar.empty() || cigar.back().operation != operation) cigar.push_back({operation, 0});
        ++cigar.back().length;
    }
    return cigar;
}

Cigar forward_cigar_of(const Hsp& hsp, AlignmentSide reference) {
    Cigar cigar = cigar_of(hsp, reference);
    if ((reference == AlignmentSide::query ? hsp.query_frame : hsp.subject_frame) < 0)
        std::ranges::reverse(cigar);
    return cigar;
}

void append_cigar(std::string& out, const Cigar& cigar) {
    for (const auto [operation, length] : cigar) {
        append_integer(out, length);
        out += operation;
    }
}

}  // namespace strandline
