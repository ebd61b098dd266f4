// BLAST's PSSM checkpoint: a PssmWithParameters in ASN.1 text.
#pragma once
#include <string>
#include <string_view>

#include "profile/model.hpp"
#include "sequence/input/text_stream.hpp"

namespace strandline {

// `first_bytes` may begin with white space.
[[nodiscard]] bool starts_checkpoint(std::string_view first_bytes);

// Reads one checkpoint and the white space after it, so that the next one or the end follows. The result has
// `family.frequencies`, all above 0. Throws input::BadInput.
[[nodiscard]] Sequence read_checkpoint(input::TextStream& text);

// `model` is that of `query` under `scoring`.
[[nodiscard]] std::string checkpoint_text(const Sequence& query, const ProfileModel& model,
                                          const Scoring& scoring);

}  // namespace strandline
