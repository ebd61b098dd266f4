// Does what the options of `makedb` say.
#pragma once
#include <optional>
#include <string>

#include "api/databases.hpp"
#include "program/arguments.hpp"

namespace strandline {

// Packs the files that the operands name, or `sequences` in their place. The observer gets a closing note.
void pack_as_told(const Arguments& arguments, const Observer& observer,
                  std::optional<SequenceInput> sequences = std::nullopt);

}  // namespace strandline
