#include "blast/profiles.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace strandline {

std::optional<std::string> profile_file(const Arguments& arguments) {
    arguments.forbid_together("in_msa", "in_pssm");
    const char* const flag = arguments.has("in_msa") ? "in_msa" : "in_pssm";
    arguments.forbid_together(flag, "query");
    arguments.forbid_together(flag, "query_loc");
    return arguments.text(flag);
}

ProfileInputOptions master_of(const Arguments& arguments) {
    for (const char* const flag : {"msa_master_idx", "ignore_msa_master"})
        if (arguments.has(flag) && !arguments.has("in_msa"))
            throw Error(Fault::usage, fmt::format("-{} needs -in_msa", flag));
    arguments.forbid_together("msa_master_idx", "ignore_msa_master");
    return {.master = arguments.count("msa_master_idx", 1).value_or(1) - 1,
            .ignore_master = arguments.has("ignore_msa_master")};
}

Rounds rounds_of(const Arguments& arguments) {
    const unsigned rounds = arguments.integer("num_iterations", 0).value_or(1);
    return {.most = rounds == 0 ? kMostRounds : std::min(rounds, kMostRounds),
            .inclusion = arguments.number("inclusion_ethresh", 0).value_or(0.002),
            .reports_all = true};
}

}  // namespace strandline
