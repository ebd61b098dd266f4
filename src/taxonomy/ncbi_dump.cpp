#include "taxonomy/ncbi_dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/paths.hpp"
#include "taxonomy/table_file.hpp"
#include "taxonomy/tree_builder.hpp"

namespace strandline {
namespace {

using input::BadInput;
using input::TextFile;
using Field = TreeBuilder::Field;

// Visits the first fields of each line. A tab and a bar end a field; dumps made by hand may lack the tabs.
template <std::size_t Count, class Visitor>
void for_each_row(TextFile& file, std::string_view expected, Visitor visit) {
    for_each_filled_line(file, [&](const std::string_view line) {
        if (line.starts_with('#')) return;
        const std::string_view separator = line.find("\t|") == std::string_view::npos ? "|" : "\t|";
        std::array<std::string_view, Count> fields;
        std::size_t begin = 0;
        for (std::string_view& field : fields) {
            if (begin >= line.size())
                throw BadInput(fmt::format("expected {}, separated by |, not {}; is the file truncated?",
                                           expected, input::quote(line)));
            const std::size_t end = std::min(line.find(separator, begin), line.size());
            field = trimmed(line.substr(begin, end - begin));
            begin = end + separator.size();
        }
        visit(fields);
    });
}

// Returns the line of each taxon.
std::vector<std::uint64_t> read_nodes(TextFile& file, TreeBuilder& tree) {
    std::vector<std::uint64_t> lines;
    TaxonId root = kNoTaxon;
    for_each_row<3>(file, "a taxon, its parent and its rank", [&](const auto& fields) {
        const TaxonId id = taxon_number(fields[0]), parent = taxon_number(fields[1]);
        if (id == kNoTaxon) throw BadInput("no taxon can have the number 0");
        const bool is_root = parent == id || parent == kNoTaxon;
        if (!tree.add(id, is_root ? kNoTaxon : parent))
            throw BadInput(fmt::format("taxon {} is listed twice", id));
        if (is_root && root != kNoTaxon)
            throw BadInput(fmt::format("taxon {} {}, but the root is {}", id,
                                       parent == id ? "is its own parent, a cycle" : "has no parent", root));
        if (is_root) root = id;
        tree.add_text(id, Field::rank, fields[2]);
        lines.push_back(file.text().line());
    });
    if (lines.empty()) throw Error(Fault::input, file.name() + ": holds no taxon");
    return lines;
}

// The other classes are no names to search by: authorities, type strains, and parts of other taxa.
bool is_synonym(std::string_view name_class) {
    return name_class.ends_with("synonym") || name_class.ends_with("acronym") ||
           name_class.ends_with("morph") || name_class == "equivalent name";
}

void read_names(TextFile& file, TreeBuilder& tree, const MessageSink& warn) {
    std::vector<std::pair<TaxonId, std::string>> common_names;  // GenBank's go before them.
    std::uint64_t strays = 0, first_stray = 0;
    for_each_row<4>(file, "a taxon, a name, a unique name and a class", [&](const auto& fields) {
        const auto [number, name, unique_name, name_class] = fields;
        const TaxonId id = taxon_number(number);
        if (name_class == "scientific name") {
            if (!tree.add_text(id, Field::name, name) && strays++ == 0) first_stray = file.text().line();
            tree.add_text(id, Field::synonym, unique_name);
        }
        if (name_class == "genbank common name") tree.add_text(id, Field::common_name, name);
        if (name_class == "common name") common_names.emplace_back(id, name);
        if (name_class == "blast name") tree.add_text(id, Field::blast_name, name);
        if (name_class == "blast name" || is_synonym(name_class)) tree.add_text(id, Field::synonym, name);
    });
    for (const auto& [id, name] : common_names) tree.add_text(id, Field::common_name, name);
    if (strays > 0 && warn)
        warn(fmt::format("{}: passed over the names of taxa that are not in the tree ({}, from line {} on)",
                         file.name(), strays, first_stray));
}

}  // namespace

std::string read_ncbi_dump(TextFile& nodes, TextFile& names, TextFile* merged, const MessageSink& warn) {
    TreeBuilder tree({.has_names = true, .has_tree = true});
    const std::vector<std::uint64_t> lines = read_nodes(nodes, tree);
    read_names(names, tree, warn);
    if (merged != nullptr)
        for_each_row<2>(*merged, "an old number and a new one", [&](const auto& fields) {
            const MergedTaxon pair{taxon_number(fields[0]), taxon_number(fields[1])};
            if (pair.first != kNoTaxon) tree.add_merged(pair);
        });
    if (const auto flaw = tree.find_flaw(true))
        throw Error(Fault::input, fmt::format("{}:{}: {}", nodes.name(), lines[flaw->order], flaw->cause));
    return tree.stored_form();
}

std::vector<std::string> dump_files(const std::string& folder) {
    std::vector<std::string> paths;
    for (const char* const name : {"nodes.dmp", "names.dmp", "merged.dmp"}) {
        const std::string plain = std::filesystem::path(folder) / name;
        paths.push_back(!is_file(plain) && is_file(plain + ".gz") ? plain + ".gz" : plain);
    }
    return paths;
}

std::string read_ncbi_dump(const std::string& folder, const MessageSink& warn) {
    if (is_file(folder))
        throw Error(Fault::input, folder + ": is a file; give the folder into which taxdump was unpacked");
    const std::vector<std::string> paths = dump_files(folder);
    TextFile nodes(paths[0]), names(paths[1]);
    std::optional<TextFile> merged;
    if (is_file(paths[2])) merged.emplace(paths[2]);
    return read_ncbi_dump(nodes, names, merged ? &*merged : nullptr, warn);
}

}  // namespace strandline
