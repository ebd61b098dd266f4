#include "api/blast_names.hpp"

#include <strings.h>

#include <filesystem>
#include <fstream>

#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/words.hpp"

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

// NCBI's programs read only the first of these that exists.
std::string settings_file() {
    for (const std::string& folder :
         {std::string("."), environment("HOME"), environment("NCBI"), std::string("/etc")})
        if (!folder.empty() && is_file(folder + "/.ncbirc")) return folder + "/.ncbirc";
    return "";
}

// The value of BLASTDB in the section [BLAST]. Neither name minds its case.
std::string folders_in_settings() {
    const auto is_name = [](std::string_view text, const char* name) {
        return strcasecmp(std::string(trimmed(text)).c_str(), name) == 0;
    };
    std::ifstream file(settings_file());
    std::string folders;
    bool is_in_section = false;
    for (std::string line; std::getline(file, line);) {
        const std::size_t equals = line.find('=');
        if (trimmed(line).starts_with('['))
            is_in_section = is_name(line, "[BLAST]");
        else if (is_in_section && equals != std::string::npos && is_name(line.substr(0, equals), "BLASTDB"))
            folders = trimmed(line.substr(equals + 1), " \t\r\"");
    }
    return folders;
}

}  // namespace

std::vector<std::string> blast_search_path() {
    std::vector<std::string> folders = split(environment("BLASTDB") + ':' + folders_in_settings(), ":");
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

std::optional<Source> find_blast_owner(const std::string& file, std::optional<Alphabet> alphabet) {
    const std::string name = std::filesystem::path(file).replace_extension();
    for (const Alphabet type : {Alphabet::protein, Alphabet::dna})
        for (const char* const ending : {"al", "in", "hr", "sq"})
            if (alphabet.value_or(type) == type && file == blast_file(name, type, ending))
                return find_at(name, type);
    return std::nullopt;
}

}  // namespace strandline
