// Hits as HMMER sees them: sequences with domains, each reported, included or neither.
#pragma once
#include <cstddef>
#include <optional>
#include <vector>

#include "search/result.hpp"

namespace strandline {

// The highest E-values. That of a domain is conditional: it is for `domain_z` sequences.
struct HmmerLimits {
    double reported = 10, included = 0.001;
    double reported_domain = 10, included_domain = 0.001;
    double z = 1;                                   // The sequences that the search's E-values are for.
    std::optional<double> domain_z = std::nullopt;  // Unless given, the number of those reported.

    // For the search. A domain that means little alone may count beside others.
    [[nodiscard]] double laxest_evalue() const;
};

struct Target {
    Hit hit;                      // Its alignments are its domains, which hardly overlap on the subject.
    double evalue = 0, bits = 0;  // Of the domains together.
    bool is_included = false;
    std::size_t reported_domains = 0, included_domains = 0;  // The first so many.
};

// Those that are reported, best first.
[[nodiscard]] std::vector<Target> choose_targets(std::vector<Hit> hits, const HmmerLimits& limits);

// The hits with their included domains alone.
[[nodiscard]] std::vector<Hit> included_hits(std::vector<Target> targets);

}  // namespace strandline
