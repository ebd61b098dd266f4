// An alignment as runs of paired letters, insertions and deletions.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "report/output_format.hpp"
#include "search/result.hpp"

namespace strandline {

struct CigarRun {
    char operation;        // 'M' for pairs, 'I' where the reference has a gap, 'D' where the other has one.
    std::uint32_t length;  // Columns, so codons on a translated side.
};
using Cigar = std::vector<CigarRun>;

// In the order of the alignment's columns.
[[nodiscard]] Cigar cigar_of(const Hsp& hsp, AlignmentSide reference);
// Along the reference's forward strand.
[[nodiscard]] Cigar forward_cigar_of(const Hsp& hsp, AlignmentSide reference);

// "45M2I33M"
void append_cigar(std::string& out, const Cigar& cigar);

}  // namespace strandline
