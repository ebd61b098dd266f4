#include "taxonomy/tree_builder.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "support/error.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

using stored_taxa::Key;

template <class Record>
void append_table(std::string& out, const std::vector<Record>& records) {
    out.append(reinterpret_cast<const char*>(records.data()), std::span(records).size_bytes());
}

std::uint32_t flags_of(TaxonomyTraits traits) {
    return (traits.has_names ? stored_taxa::kHasNames : 0) | (traits.has_tree ? stored_taxa::kHasTree : 0) |
           (traits.has_own_numbers ? stored_taxa::kHasOwnNumbers : 0);
}

std::uint32_t bit_of(TreeBuilder::Field field) { return 1U << (static_cast<char>(field) - 'a'); }

bool is_sought_by(TreeBuilder::Field field) {
    using enum stored_taxa::Field;
    return field == name || field == common_name || field == synonym;
}

}  // namespace

std::uint32_t stored_taxa::name_key(std::string_view name) {
    return static_cast<std::uint32_t>(XXH3_64bits(lower_case(name).data(), name.size()));
}

bool TreeBuilder::add(TaxonId id, TaxonId parent) {
    if (!node_of_.try_emplace(id, nodes_.size()).second) return false;
    nodes_.push_back({id, parent});
    return true;
}

bool TreeBuilder::add(const TaxonRecord& record) {
    if (!add(record.id, record.parent)) return false;
    add_text(record.id, Field::rank, record.rank);
    add_text(record.id, Field::name, record.name);
    add_text(record.id, Field::common_name, record.common_name);
    add_text(record.id, Field::blast_name, record.blast_name);
    add_text(record.id, Field::superkingdom, record.superkingdom);
    for (const std::string& synonym : record.synonyms) add_text(record.id, Field::synonym, synonym);
    return true;
}

bool TreeBuilder::add_text(TaxonId id, Field field, std::string_view text) {
    const auto node = node_of_.find(id);
    if (node == node_of_.end()) return false;
    if (text.empty()) return true;
    std::uint32_t& fields = nodes_[node->second].fields;
    if ((std::exchange(fields, fields | bit_of(field)) & bit_of(field)) != 0) {
        if (!is_sought_by(field)) return true;
        field = Field::synonym;
    }
    lines_.push_back({node->second, static_cast<std::uint32_t>(text.size() + 1), text_.size()});
    text_ += static_cast<char>(field);
    std::ranges::replace_copy(text, std::back_inserter(text_), '\n', ' ');
    return true;
}

std::vector<std::uint32_t> TreeBuilder::top_down() const {
    std::vector<std::uint32_t> by_parent(nodes_.size()), order;
    std::iota(by_parent.begin(), by_parent.end(), 0);
    std::ranges::sort(by_parent, {},
                      [&](std::uint32_t i) { return std::pair(nodes_[i].parent, nodes_[i].id); });
    const auto descend = [&](const auto& self, TaxonId parent, unsigned depth) -> void {
        auto next = std::ranges::lower_bound(by_parent, parent, {},
                                             [&](std::uint32_t i) { return nodes_[i].parent; });
        for (; next != by_parent.end() && nodes_[*next].parent == parent; ++next) {
            const std::uint32_t child = *next;
            order.push_back(child);
            if (depth < kDeepestTaxon && nodes_[child].id != kNoTaxon)
                self(self, nodes_[child].id, depth + 1);
        }
    };
    descend(descend, kNoTaxon, 0);
    return order;
}

std::optional<TreeBuilder::Flaw> TreeBuilder::find_flaw(bool needs_names) const {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const auto [id, parent, fields] = nodes_[i];
        if (parent != kNoTaxon && !node_of_.contains(parent))
            return Flaw{i, fmt::format("the parent of taxon {} is {}, which is missing", id, parent)};
        if (needs_names && (fields & bit_of(Field::name)) == 0)
            return Flaw{i, fmt::format("taxon {} has no scientific name", id)};
    }
    std::vector<bool> is_placed(nodes_.size());
    for (const std::uint32_t node : top_down()) is_placed[node] = true;
    const std::size_t lost = std::find(is_placed.begin(), is_placed.end(), false) - is_placed.begin();
    if (lost == nodes_.size()) return std::nullopt;

    std::vector<bool> is_passed(nodes_.size());
    std::size_t node = lost;
    for (; !is_placed[node] && !is_passed[node]; node = node_of_.at(nodes_[node].parent))
        is_passed[node] = true;
    if (is_placed[node])
        return Flaw{lost, fmt::format("taxon {} lies more than {} levels below the root", nodes_[lost].id,
                                      kDeepestTaxon)};
    return Flaw{node, fmt::format("taxon {} is its own ancestor: the tree has a cycle", nodes_[node].id)};
}

// A number may have been merged into one that was merged in turn.
std::vector<Key> TreeBuilder::number_keys(const std::vector<std::uint32_t>& place_of) const {
    constexpr int kLongestChain = 100;
    std::vector<Key> keys;
    keys.reserve(nodes_.size() + merged_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) keys.push_back({nodes_[i].id, place_of[i]});
    for (auto [old, current] : merged_) {
        for (int step = 0; step < kLongestChain && !node_of_.contains(current) && merged_.contains(current);
             ++step)
            current = merged_.at(current);
        if (!node_of_.contains(old) && node_of_.contains(current))
            keys.push_back({old, place_of[node_of_.at(current)]});
    }
    std::ranges::sort(keys);
    return keys;
}

std::string TreeBuilder::stored_form() const {
    if (text_.size() + lines_.size() > std::numeric_limits<std::uint32_t>::max())
        throw Error(Fault::input, "the names of the taxa are past the limit of 4 GiB");
    const std::vector<std::uint32_t> order = top_down();
    std::vector<std::uint32_t> place_of(nodes_.size());
    std::vector<stored_taxa::Node> nodes;
    nodes.reserve(order.size());
    for (const std::uint32_t node : order) {
        place_of[node] = nodes.size();
        nodes.push_back({nodes_[node].id, nodes_[node].parent, place_of[node] + 1, 0});
    }
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
        if (node->parent == kNoTaxon) continue;
        std::uint32_t& end = nodes[place_of[node_of_.at(node->parent)]].clade_end;
        end = std::max(end, node->clade_end);
    }

    // Each node's text_end first counts its bytes, then tells where its next line goes, and so ends up right.
    std::uint32_t text_bytes = 0;
    for (const Line& line : lines_) nodes[place_of[line.node]].text_end += line.size + 1;
    for (stored_taxa::Node& node : nodes) text_bytes += std::exchange(node.text_end, text_bytes);
    std::string text(text_bytes, '\n');
    std::vector<Key> names;
    const auto add_line = [&](const Line& line) {
        const std::string_view bytes = std::string_view(text_).substr(line.offset, line.size);
        std::uint32_t& next = nodes[place_of[line.node]].text_end;
        next += bytes.copy(&text[next], line.size) + 1;
        if (is_sought_by(static_cast<Field>(bytes.front())))
            names.push_back({stored_taxa::name_key(bytes.substr(1)), place_of[line.node]});
    };
    // The order in which a taxon's fields came must not show.
    using enum stored_taxa::Field;
    for (const Field field : {rank, name, common_name, blast_name, superkingdom, synonym})
        for (const Line& line : lines_)
            if (text_[line.offset] == static_cast<char>(field)) add_line(line);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());

    const std::vector<Key> numbers = number_keys(place_of);
    stored_taxa::Head head{flags_of(traits_), static_cast<std::uint32_t>(nodes.size()),
                           static_cast<std::uint32_t>(numbers.size()),
                           static_cast<std::uint32_t>(names.size()), 0};
    std::string out(sizeof head, '\0');
    out.reserve(sizeof head + std::span(nodes).size_bytes() + (numbers.size() + names.size()) * sizeof(Key) +
                text.size());
    append_table(out, nodes);
    append_table(out, numbers);
    append_table(out, names);
    out += text;
    head.fingerprint = XXH3_64bits_withSeed(&out[sizeof head], out.size() - sizeof head, head.flags);
    std::memcpy(out.data(), &head, sizeof head);
    return out;
}

std::string stored_form_of(const Taxonomy& taxonomy) {
    if (taxonomy.sources().empty()) return {};
    TreeBuilder builder(taxonomy.traits());
    for (const auto& source : taxonomy.sources()) {
        source->for_each([&](const TaxonRecord& record) { builder.add(record); });
        for (const MergedTaxon& merged : source->merged()) builder.add_merged(merged);
    }
    if (const auto flaw = builder.find_flaw(false))
        throw Error(Fault::database, "the database's taxonomy is damaged: " + flaw->cause);
    return builder.stored_form();
}

}  // namespace strandline
