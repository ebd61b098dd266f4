// The output of `classify`: a row for each query, and the summary of all in Kraken's layout.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "search/classification.hpp"

namespace strandline {

inline constexpr std::string_view kClassHeader = "query\ttaxid\trank\tname\tlineage\tidentity\tsubjects\n";

// The ID is printable.
void append_class_row(std::string& out, std::string_view id, const Classification& verdict);

class ClassTally {
public:
    void add(const Classification& verdict) {
        ++queries_;
        if (verdict.taxon != nullptr) ++direct_[verdict.taxon];
    }

    [[nodiscard]] std::uint64_t classified() const;
    [[nodiscard]] std::string kraken_report() const;

private:
    std::uint64_t queries_ = 0;
    std::unordered_map<const Taxon*, std::uint64_t> direct_;
};

}  // namespace strandline
