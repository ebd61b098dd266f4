#include "commands/blast_files.hpp"

#include <cstdlib>
#include <filesystem>

#include "program/text.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

// An alias file comes first, as in BLAST.
std::optional<Source> find_at(const std::string& name, Alphabet alphabet) {
    const Source blast{Source::Kind::blast, name, alphabet};
    if (is_file(blast_file(name, alphabet, "al"))) return blast;
    const std::string sequences = blast_file(name, alphabet, "sq");
    if (is_database_file(sequences)) return Source{Source::Kind::strandline, sequences, alphabet};
    return is_file(blast_file(name, alphabet, "in")) ? std::optional(blast) : std::nullopt;
}

}  // namespace

std::vector<std::string> blast_search_path() {
    const char* const variable = std::getenv("BLASTDB");
    std::vector<std::string> folders = split(variable != nullptr ? variable : "", ":");
    folders.insert(folders.begin(), "");
    return folders;
}

std::optional<Source> find_blast_name(const std::string& name, std::optional<Alphabet> alphabet) {
    for (const std::string& folder : blast_search_path()) {
        const std::string path = (std::filesystem::path(folder) / name).string();
        const auto protein = alphabet != Alphabet::dna ? find_at(path, Alphabet::protein) : std::nullopt;
        const auto dna = alphabet != Alphabet::protein ? find_at(path, Alphabet::dna) : std::nullopt;
        if (protein && dna)
            throw Error(Fault::usage, path + ": names both a protein and a DNA database; state the type");
        if (protein || dna) return protein ? protein : dna;
    }
    return std::nullopt;
}

}  // namespace strandline
