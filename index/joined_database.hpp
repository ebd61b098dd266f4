// Several databases as one, without copying a letter.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "index/database.hpp"

namespace strandline {

// It behaves as a database made from the inputs of all the members in turn. There is at least one, and they
// agree in their alphabet and in whether IDs are parsed.
[[nodiscard]] std::unique_ptr<Database> join_databases(std::vector<std::shared_ptr<const Database>> members,
                                                       std::string title, const OpenOptions& options = {});

}  // namespace strandline
