// A profile as the table of psiblast's -out_ascii_pssm.
#pragma once
#include <string>

#include "profile/model.hpp"

namespace strandline {

// `model` is that of `query` under `scoring`.
[[nodiscard]] std::string ascii_pssm(const Sequence& query, const ProfileModel& model,
                                     const Scoring& scoring);

}  // namespace strandline
