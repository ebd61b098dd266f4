// Tells the files that hold alignments or profiles from those that hold sequences.
#pragma once
#include <optional>

#include "sequence/input/text_file.hpp"

namespace strandline {

enum class ProfileFormat { stockholm, clustal, a3m, aligned_fasta, checkpoint };

// Nothing for a file of sequences or of an unknown kind, nor for aligned FASTA. The file stays at its start.
// Throws Fault::input if that cannot be read.
[[nodiscard]] std::optional<ProfileFormat> detect_profile_format(input::TextFile& file, bool may_be_a3m);

}  // namespace strandline
