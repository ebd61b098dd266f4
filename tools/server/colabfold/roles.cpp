#include "server/colabfold/roles.hpp"

#include <fmt/format.h>

#include "program/arguments.hpp"

namespace strandline::server::colabfold {
namespace {

bool holds_proteins(const ServedDatabase& served) {
    return served.searcher.database().alphabet() == Alphabet::protein;
}

bool can_pair(const ServedDatabase& served) {
    return holds_proteins(served) && served.searcher.database().has_taxa();
}

}  // namespace

OptionGroup role_options() {
    return {"ColabFold's routes",
            {{"colabfold-db", "NAME",
              "The served database that gives the main alignments. Default: the first of proteins."},
             {"colabfold-env", "NAME", "The one that gives the environmental alignments. Default: none."},
             {"colabfold-pairs", "NAME",
              "The one whose hits are paired by species. Default: the main one if it has taxa, or else the "
              "first of proteins that has."}}};
}

Roles roles_of(const Arguments& arguments, ServedDatabases& databases) {
    const auto named_by = [&](const char* option, auto is_fit, std::string_view needs) -> ServedDatabase* {
        const std::optional<std::string> name = arguments.text(option);
        if (!name) return nullptr;
        ServedDatabase& served = databases.find(name);
        if (!is_fit(served))
            throw Error(Fault::usage,
                        fmt::format("--{} needs a database of {}, which '{}' is not", option, needs, *name));
        return &served;
    };
    const auto first_that = [&](auto is_fit) -> ServedDatabase* {
        for (ServedDatabase& served : databases.all())
            if (is_fit(served)) return &served;
        return nullptr;
    };
    Roles roles{.main = named_by("colabfold-db", holds_proteins, "proteins"),
                .environment = named_by("colabfold-env", holds_proteins, "proteins"),
                .pairs = named_by("colabfold-pairs", can_pair, "proteins with taxa")};
    if (!roles.main) roles.main = first_that(holds_proteins);
    if (!roles.pairs) roles.pairs = roles.main && can_pair(*roles.main) ? roles.main : first_that(can_pair);
    return roles;
}

}  // namespace strandline::server::colabfold
