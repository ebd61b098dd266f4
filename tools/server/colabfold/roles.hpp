// Which of the served databases ColabFold's routes search.
#pragma once
#include "program/command.hpp"
#include "server/served_database.hpp"

namespace strandline::server::colabfold {

// Each is null if no database has that role.
struct Roles {
    ServedDatabase* main = nullptr;
    ServedDatabase* environment = nullptr;
    ServedDatabase* pairs = nullptr;
};

[[nodiscard]] OptionGroup role_options();

// Throws Fault::usage if an option names a database that is not served, or is unfit for the role.
[[nodiscard]] Roles roles_of(const Arguments& arguments, ServedDatabases& databases);

}  // namespace strandline::server::colabfold
