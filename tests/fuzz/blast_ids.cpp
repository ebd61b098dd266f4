// The input is a volume's number of sequences, a blank and an ID, and then its indexes of IDs, each after
// "<file>": the two files of GI numbers, and either the two of names (version 4) or the LMDB file (version
// 5).
#include <array>
#include <charconv>

#include "common/scratch_folder.hpp"
#include "fuzz/checks.hpp"
#include "fuzz/parts.hpp"
#include "index/blast/ids/asked_id.hpp"
#include "index/blast/ids/id_index.hpp"

namespace strandline::fuzz {
namespace {

void try_blast_ids(const std::vector<std::string_view>& parts) {
    static const testing::ScratchFolder folder;
    const bool is_version5 = parts.size() == 4;
    const std::array names = {"volume.pni", "volume.pnd", is_version5 ? "volume.pdb" : "volume.psi",
                              "volume.psd"};
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
        std::filesystem::remove(
            folder.path(names[i]));  // Some file systems flush a file that is overwritten.
        folder.write(names[i], parts[i + 1]);
    }
    std::uint32_t count = 0;
    std::from_chars(parts[0].data(), parts[0].data() + parts[0].size(), count);
    const std::string_view asked = parts[0].substr(parts[0].find(' ') + 1);
    std::ignore = blast::AskedId(asked, Alphabet::protein).names(asked);

    const blast::IdIndex index({{folder.path("volume"), is_version5 ? "volume.pdb" : "", 0, count}},
                               Alphabet::protein);
    if (!index.coverage(0).any()) return;
    for (const std::string_view id : std::initializer_list<std::string_view>{
             asked, "P12345", "gnl|lab|two", "77", "1599", "1ABC", "four", "0", "zzz"})
        may_refuse(Fault::database, [&] {
            for (const std::uint64_t ordinal : index.find(id))
                require(ordinal < count, "ordinals lie within the volume");
        });
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline;
    const std::vector<std::string_view> parts = fuzz::parts_of({data, size});
    if (parts.size() == 4 || parts.size() == 5)
        fuzz::may_refuse(Fault::database, [&] { fuzz::try_blast_ids(parts); });
    return 0;
}
