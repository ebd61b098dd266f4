// Every flag of BLAST+ 2.12's programs, and what becomes of it here.
#pragma once
#include <span>
#include <string_view>

#include "program/command.hpp"

namespace strandline {

// One bit each, so that a flag can name several.
enum BlastProgram : unsigned {
    kBlastp = 1,
    kBlastn = 2,
    kBlastx = 4,
    kTblastn = 8,
    kTblastx = 16,
    kPsiblast = 32,
    kMakeblastdb = 64,
    kBlastdbcmd = 128,
};

inline constexpr unsigned kSearchPrograms = kBlastp | kBlastn | kBlastx | kTblastn | kTblastx | kPsiblast;

enum class FlagStatus {
    supported,
    accepted,  // Without effect, because it tunes a heuristic or a detail of storage that we lack.
    refused,   // Its help gives the reason.
};

struct BlastFlag {
    unsigned programs;
    FlagStatus status;
    Option option;
};

[[nodiscard]] std::span<const BlastFlag> blast_flags();

}  // namespace strandline
