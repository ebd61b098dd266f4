#include "api/overwriting.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "index/blast/file_names.hpp"
#include "index/blast/taxa/taxonomy_files.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

std::vector<std::string> files_of(const Source& source) {
    if (source.kind != Source::Kind::blast) return {source.path};
    blast::VolumeList list = volumes_of({&source, 1});
    std::vector<std::string> files = std::move(list.other_files);
    for (const auto& [head, filters] : list.volumes) {
        for (const char* const ending : {"in", "hr", "sq", "si", "sd", "ni", "nd"})
            files.push_back(blast_file(head.prefix, head.alphabet, ending));
        const std::string accessions = accession_path(head.prefix, head.accession_file);
        const std::string all_volumes = std::filesystem::path(accessions).replace_extension();
        files.insert(files.end(), {accessions, blast_file(all_volumes, head.alphabet, "ot")});
    }
    const blast::TaxonomyFiles taxonomy = blast::find_taxonomy_files(list.taxonomy_folders);
    files.insert(files.end(), {taxonomy.name_index, taxonomy.name_text, taxonomy.tree});
    return files;
}

// The device and inode of a regular file.
std::optional<std::pair<dev_t, ino_t>> identity(const std::string& path, int standard_stream) {
    struct stat status {};
    const int failed = path == "-" ? fstat(standard_stream, &status) : stat(path.c_str(), &status);
    if (failed != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

InputFiles::InputFiles(const std::vector<Source>& inputs) {
    for (const Source& input : inputs)
        for (const std::string& path : files_of(input))
            if (const auto file = identity(path, STDIN_FILENO)) files_.insert(*file);
}

bool InputFiles::holds(const std::string& output) const {
    const auto written = identity(output, STDOUT_FILENO);
    return written && files_.contains(*written);
}

void refuse_overwriting(const std::string& output, const std::vector<Source>& inputs) {
    if (!identity(output, STDOUT_FILENO)) return;
    for (const Source& input : inputs)
        if (InputFiles({input}).holds(output))
            throw Error(Fault::usage, fmt::format("{}: is an input, so it cannot be the output too",
                                                  output == "-" ? input.name() : output));
}

bool outputs_collide(const std::string& one, const std::string& other) {
    const int streams = static_cast<int>(is_stream(one)) + static_cast<int>(is_stream(other));
    if (streams == 2) return false;
    const auto file = identity(one, STDOUT_FILENO);
    if (file && file == identity(other, STDOUT_FILENO)) return true;
    return streams == 0 && resolved(one) == resolved(other);
}

}  // namespace strandline
