#include "profile/files/checkpoint_query.hpp"

#include <fmt/format.h>

#include "sequence/ncbi_residues.hpp"

namespace strandline {
namespace {

using input::BadInput;

// A number or a string, after its alternative's name.
std::string read_object_id(AsnTextReader& asn) {
    return asn.name() == "id" ? std::to_string(asn.integer()) : asn.string();
}

// Empty for a kind that has no short form, such as a patent.
std::string read_id(AsnTextReader& asn) {
    const std::string kind = asn.name();
    if (kind == "local") return read_object_id(asn);
    if (kind == "gi") return fmt::format("gi|{}", asn.integer());
    if (asn.next() != '{') {
        asn.skip_value();
        return {};
    }
    std::string main, suffix, entry_name;
    asn.members([&](const std::string& name) {
        if (name == "accession" || name == "mol")
            main = asn.string();
        else if (name == "db")
            main = fmt::format("gnl|{}", asn.string());
        else if (name == "name")
            entry_name = asn.string();
        else if (name == "version")
            suffix = fmt::format(".{}", asn.integer());
        else if (name == "tag")
            suffix = fmt::format("|{}", read_object_id(asn));
        else if (name == "chain-id")
            suffix = fmt::format("_{}", asn.string());
        else
            return false;
        return true;
    });
    return main.empty() ? entry_name : main + suffix;
}

std::vector<Letter> read_residues(AsnTextReader& asn) {
    const std::string coding = asn.name();
    const bool has_codes = coding == "ncbistdaa";
    if (!has_codes && coding != "ncbieaa" && coding != "iupacaa")
        throw BadInput(fmt::format("the query is in {}, and not in ncbistdaa, ncbieaa or iupacaa",
                                   input::quote(coding)));
    std::string text = has_codes ? asn.octets() : asn.string();
    for (char& residue : text) {
        const auto code = static_cast<unsigned char>(residue);
        if (has_codes ? code >= blast::kStoredResidues.size()
                      : residue != '-' && letter_codes(Alphabet::protein)[code] == kNotALetter)
            throw BadInput(fmt::format("the query holds the code {}, which is no residue", code));
        if (has_codes) residue = blast::kStoredResidues[code];
    }
    return encode(text, Alphabet::protein);
}

std::string full_title(const std::string& id, std::string title) {
    const bool lacks_id = title.empty() || (!id.starts_with("Query_") && id_of(title) != id);
    if (lacks_id) title = id + " " + title;
    std::ranges::replace_if(
        title, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return std::string(trimmed(title));
}

}  // namespace

Sequence read_checkpoint_query(AsnTextReader& asn) {
    if (asn.name() != "seq") throw BadInput("the checkpoint's query is not a single sequence");
    std::string id, title;
    std::vector<Letter> letters;
    asn.members([&](const std::string& part) {
        if (part == "id")
            asn.elements([&] {
                std::string another = read_id(asn);
                if (id.empty() || (id.starts_with("gi|") && !another.empty())) id = std::move(another);
            });
        else if (part == "descr")
            asn.members([&](const std::string& name) {
                if (name != "title") return false;
                title = asn.string();
                return true;
            });
        else if (part == "inst")
            asn.members([&](const std::string& name) {
                if (name != "seq-data") return false;
                letters = read_residues(asn);
                return true;
            });
        else
            return false;
        return true;
    });
    return {full_title(id, std::move(title)), std::move(letters)};
}

}  // namespace strandline
