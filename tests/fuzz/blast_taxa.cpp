// The input is one of BLAST's files of taxa, read as a .pot and as taxonomy4blast.sqlite3; or taxdb.bti,
// taxdb.btd and perhaps that tree, with "<file>" between them.
#include "common/scratch_folder.hpp"
#include "fuzz/checks.hpp"
#include "fuzz/parts.hpp"
#include "index/blast/taxa/taxon_lists.hpp"
#include "index/blast/taxa/taxonomy_files.hpp"
#include "taxonomy/taxon_set.hpp"

namespace strandline::fuzz {
namespace {

std::string written(const std::string& name, std::string_view bytes) {
    static const testing::ScratchFolder folder;
    std::filesystem::remove(folder.path(name));  // Some file systems flush a file that is overwritten.
    folder.write(name, bytes);
    return folder.path(name);
}

void try_lists(std::string_view bytes) {
    const std::uint64_t count = bytes.empty() ? 0 : static_cast<unsigned char>(bytes.front());
    const blast::TaxonLists lists(written("volume.pot", bytes), count);
    std::uint64_t visits = 0;
    for (const Range part : {Range{0, count / 2}, Range{count / 2, count}})
        lists.for_each(part, [&](std::span<const TaxonId> taxa) {
            require(!taxa.empty() && std::ranges::max(taxa) <= kMaxTaxon, "a sequence has valid taxa");
            ++visits;
        });
    require(visits == count, "each sequence has a list");
}

void try_taxonomy(const blast::TaxonomyFiles& files) {
    const Taxonomy taxonomy(blast::open_taxonomy(files));
    const TaxonSource& source = *taxonomy.sources().front();
    for (const TaxonId id : {0U, 1U, 2U, 562U, 9606U, kMaxTaxon})
        may_refuse(Fault::database, [&] {
            if (const Taxon* taxon = taxonomy.find(id)) std::ignore = lineage_of(*taxon);
            std::ignore = taxonomy.clade(id);
        });
    std::ignore = source.named("human");
    TaxonSet seen;
    std::vector<TaxonId> parents;
    source.for_each([&](const TaxonRecord& record) {
        require(record.id != kNoTaxon && !seen.contains(record.id), "each taxon is visited once");
        seen.add(record.id);
        if (record.parent != kNoTaxon) parents.push_back(record.parent);
    });
    for (const TaxonId parent : parents) require(seen.contains(parent), "each parent is visited");
}

void try_blast_taxa(const std::vector<std::string_view>& parts) {
    blast::TaxonomyFiles files;
    if (parts.size() == 1) may_refuse(Fault::database, [&] { try_lists(parts[0]); });
    if (parts.size() > 1) files = {written("taxdb.bti", parts[0]), written("taxdb.btd", parts[1]), ""};
    if (parts.size() != 2) files.tree = written("tree.sqlite3", parts.back());
    may_refuse(Fault::database, [&] { try_taxonomy(files); });
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline;
    if (size > 0) fuzz::try_blast_taxa(fuzz::parts_of({data, size}));
    return 0;
}
