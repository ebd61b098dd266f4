#include "hmmer/targets.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace strandline {
namespace {

// Repeats in the query align one part of a subject many times, and HMMER explains each letter once.
void keep_domains(std::vector<Hsp>& hsps) {
    std::vector<Hsp> domains;
    for (Hsp& hsp : hsps) {
        std::uint64_t shared = 0;
        for (const Hsp& better : domains) {
            const std::uint32_t begin = std::max(hsp.subject.begin, better.subject.begin);
            shared += std::max(std::min(hsp.subject.end, better.subject.end), begin) - begin;
        }
        if (4 * shared <= hsp.subject.size()) domains.push_back(std::move(hsp));
    }
    hsps = std::move(domains);
}

// By how many nats the best r domains together are less likely than the best alone, for the best r. If their
// surprises add up to t, their chance is about exp(-t) t^(r-1) / (r! (r-1)!), by Karlin and Altschul's sum
// statistics. Each further domain doubles it, which pays for the choice of r.
double gain_of_further_domains(const std::vector<Hsp>& domains, double z) {
    constexpr double kLeastSurprise = 5;  // The formula holds only for a t far above r.
    const auto surprise = [&](const Hsp& hsp) {
        return std::isnormal(hsp.evalue) ? std::log(z) - std::log(hsp.evalue) : hsp.bits * std::numbers::ln2;
    };
    const double first = surprise(domains.front());
    double total = first, log_factorials = 0, gain = 0;
    for (std::size_t further = 1; further < domains.size() && surprise(domains[further]) >= kLeastSurprise;
         ++further) {
        total += surprise(domains[further]);
        log_factorials += std::log(further * (further + 1));
        gain = std::max(gain, total - first + log_factorials - further * std::log(2 * total));
    }
    return gain;
}

}  // namespace

double HmmerLimits::laxest_evalue() const { return std::max(reported, 10.0); }

std::vector<Target> choose_targets(std::vector<Hit> hits, const HmmerLimits& limits) {
    std::vector<Target> targets;
    for (Hit& hit : hits) {
        keep_domains(hit.hsps);
        const double gain = gain_of_further_domains(hit.hsps, limits.z);
        const double evalue = hit.hsps.front().evalue * std::exp(-gain);
        const double bits = hit.hsps.front().bits + gain / std::numbers::ln2;
        if (evalue <= limits.reported)
            targets.push_back({std::move(hit), evalue, bits, evalue <= limits.included});
    }
    std::ranges::stable_sort(targets, {},
                             [](const Target& target) { return std::pair(target.evalue, -target.bits); });

    const double conditional = limits.domain_z.value_or(targets.size()) / limits.z;
    for (Target& target : targets) {
        const std::vector<Hsp>& domains = target.hit.hsps;
        const auto count_within = [&](double limit) {
            const auto fails = [&](const Hsp& hsp) { return hsp.evalue * conditional > limit; };
            return std::ranges::find_if(domains, fails) - domains.begin();
        };
        target.reported_domains = count_within(limits.reported_domain);
        if (target.is_included) target.included_domains = count_within(limits.included_domain);
    }
    return targets;
}

std::vector<Hit> included_hits(std::vector<Target> targets) {
    std::vector<Hit> hits;
    for (Target& target : targets) {
        if (target.included_domains == 0) continue;
        target.hit.hsps.resize(target.included_domains);
        hits.push_back(std::move(target.hit));
    }
    return hits;
}

}  // namespace strandline
