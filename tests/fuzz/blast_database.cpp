// The input is the files of a BLAST database with "<file>" between them: index, headers, sequences and,
// if there is one, an alias file. They are read as protein and as DNA.
#include "index/blast_database.hpp"

#include "common/scratch_folder.hpp"
#include "fuzz/checks.hpp"

namespace strandline::fuzz {
namespace {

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
    const auto database = open_blast_database(folder.path(prefix), alphabet);
    if (!database) return;
    for (Sequence sequence; database->next(sequence);) require_valid(sequence, alphabet);
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline;
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna})
        fuzz::may_refuse(Fault::database, [&] { fuzz::try_blast_database({data, size}, alphabet); });
    return 0;
}
