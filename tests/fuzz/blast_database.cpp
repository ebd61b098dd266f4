// The input is the files of a BLAST database with "<file>" between them: index, headers, sequences and,
// if there is one, an alias file and a mask or list that it may name as "list". They are read as protein and
// as DNA.
#include "index/blast_database.hpp"

#include "common/scratch_folder.hpp"
#include "fuzz/checks.hpp"
#include "scan/subject_set.hpp"
#include "taxonomy/links.hpp"

namespace strandline::fuzz {
namespace {

void require_fitting_taxa(const SubjectHeaders& headers) {
    if (headers.taxa.empty()) return;
    for_each_header(headers.title, [&](std::uint32_t number, std::string_view) {
        require(!links_of_header(headers.taxa, number).empty(), "each header has a taxon");
    });
    require(headers.taxa.back().header == std::ranges::count(headers.title, '\x01'),
            "each taxon has a header");
}

void read_as_a_search_does(const BlastDatabase& database) {
    SubjectSet(database).for_each_run([&](const LengthRun& run) {
        require(run.length <= database.totals().longest && run.letters().end <= database.letter_end(),
                "a sequence keeps to the stated sizes");
        const SubjectHeaders headers = database.headers(run.first_subject);
        require_fitting_taxa(headers);
        Sequence sequence{headers.title, std::vector<Letter>(run.length), {}};
        database.read(run.letters(), sequence.letters.data());
        require_valid(sequence, database.alphabet());
        std::ignore = database.find(id_of(sequence.title));
    });
    std::ignore = database.has_taxa();
    database.for_each_taxon([&](std::uint64_t position, TaxonId taxon) {
        require(position < database.totals().count && taxon <= kMaxTaxon, "taxa are those of sequences");
    });
    const Range all{0, database.letter_end()};
    std::vector<std::byte> packed(packed_bytes(all.size(), database.alphabet()));
    database.read_packed(all, packed.data());
    for (const AmbiguityRun& run : database.ambiguities(all))
        require(run.first_letter + run.length <= all.end, "ambiguous bases lie within the range");
    for (const blast::OpenVolume& open : database.volumes()) open.volume->verify();
}

void try_blast_database(std::string_view input, Alphabet alphabet) {
    constexpr std::string_view kSeparator = "<file>";
    static const testing::ScratchFolder folder;
    std::string prefix = "volume";
    for (const std::string ending : {"in", "hr", "sq", "al"}) {
        if (ending == "al" && input.empty()) break;
        if (ending == "al") prefix = "alias";
        const std::string_view file = input.substr(0, input.find(kSeparator));
        input.remove_prefix(std::min(input.size(), file.size() + kSeparator.size()));
        const std::string name =
            std::string(prefix).append(alphabet == Alphabet::protein ? ".p" : ".n").append(ending);
        std::filesystem::remove(folder.path(name));  // Some file systems flush a file that is overwritten.
        folder.write(name, file);
    }
    std::filesystem::remove(folder.path("list"));
    folder.write("list", input);
    read_as_a_search_does({blast::list_volumes({folder.path(prefix)}, alphabet, {}), {}});
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline;
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna})
        fuzz::may_refuse(Fault::database, [&] { fuzz::try_blast_database({data, size}, alphabet); });
    return 0;
}
