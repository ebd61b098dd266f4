#include "index/blast/deflines.hpp"

#include <algorithm>
#include <array>

#include "index/blast/big_endian.hpp"
#include "sequence/seq_id.hpp"

namespace strandline::blast {
namespace {

struct Malformed : std::exception {};

constexpr unsigned kInteger = 0x02, kString = 0x1a, kSequence = 0x30, kConstructed = 0x20, kFirstField = 0xa0;

std::string_view take(std::string_view& bytes, std::uint64_t count) {
    if (count > bytes.size()) throw Malformed();
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

std::uint64_t number_of(std::string_view bytes) {
    if (bytes.empty() || bytes.size() > 8) throw Malformed();
    return big_endian<std::uint64_t>(bytes);
}

// What precedes an element's content. Without a length, the content ends with two zero bytes.
struct Opening {
    unsigned tag;
    std::optional<std::uint64_t> length;
};

Opening take_opening(std::string_view& bytes) {
    const std::string_view pair = take(bytes, 2);
    const unsigned tag = static_cast<unsigned char>(pair[0]), length = static_cast<unsigned char>(pair[1]);
    if (length == 0x80 && (tag & kConstructed) != 0) return {tag, std::nullopt};
    return {tag, length < 0x80 ? length : number_of(take(bytes, length - 0x80))};
}

// An element that is absent has the tag 0 and reads as empty.
struct Element {
    unsigned tag = 0;
    std::string_view content = {};

    static Element take_from(std::string_view& bytes) {
        const Opening opening = take_opening(bytes);
        if (opening.length) return {opening.tag, take(bytes, *opening.length)};
        const std::string_view start = bytes;
        for (std::size_t depth = 1; depth > 0;) {
            const Opening inner = take_opening(bytes);
            if (!inner.length) {
                ++depth;
                continue;
            }
            take(bytes, *inner.length);
            if (inner.tag == 0) --depth;
        }
        return {opening.tag, start.substr(0, start.size() - bytes.size() - 2)};
    }

    explicit operator bool() const { return tag != 0; }

    [[nodiscard]] std::string_view content_of(unsigned expected_tag) const {
        if (tag != 0 && tag != expected_tag) throw Malformed();
        return content;
    }

    [[nodiscard]] std::string text() const { return std::string(content_of(kString)); }
    [[nodiscard]] std::uint64_t integer() const { return number_of(content_of(kInteger)); }

    // What a field or a choice wraps.
    [[nodiscard]] Element value() const {
        std::string_view rest = content;
        return take_from(rest);
    }

    template <class Visitor>
    void for_each(Visitor visit) const {
        for (std::string_view rest = content_of(kSequence); !rest.empty();) visit(take_from(rest));
    }

    // The values of a sequence's first fields, by number.
    [[nodiscard]] std::array<Element, 4> fields() const {
        std::array<Element, 4> values;
        for_each([&](Element field) {
            if (field.tag - kFirstField < values.size()) values[field.tag - kFirstField] = field.value();
        });
        return values;
    }
};

// The alternatives of NCBI's Seq-id, by their tags in FASTA headers.
constexpr std::array<std::string_view, 20> kIdTags = {"lcl", "bbs", "bbm", "gim", "gb",  "emb", "pir",
                                                      "sp",  "pat", "ref", "gnl", "gi",  "dbj", "prf",
                                                      "pdb", "tpg", "tpe", "tpd", "gpp", "nat"};

std::string number_or_text(Element value) {
    if (value.tag != kInteger) return value.text();
    return std::to_string(value.integer());
}

std::string pdb_id(Element id) {
    const auto [entry, chain_letter, release, chain_name] = id.fields();
    std::string chain = chain_name.text();
    if (!chain_name && chain_letter && chain_letter.integer() > ' ')
        chain += static_cast<char>(chain_letter.integer());
    return "pdb|" + entry.text() + '|' + chain;
}

std::string patent_id(Element id) {
    const auto patent = id.fields(), citation = patent[1].fields();
    return "pat|" + citation[0].text() + '|' + citation[1].value().text() + '|' + number_or_text(patent[0]);
}

std::string text_id(std::string_view tag, Element id) {
    const auto [name, accession, release, version] = id.fields();
    std::string word(tag == "sp" && release.text() == "unreviewed" ? "tr" : tag);
    word += '|' + accession.text();
    if (accession && version && version.integer() > 0) word += '.' + number_or_text(version);
    return word + '|' + name.text();
}

std::string tagged_id(Element choice) {
    if (choice.tag - kFirstField >= kIdTags.size()) throw Malformed();
    const std::string tag(kIdTags[choice.tag - kFirstField]);
    const Element id = choice.value();
    if (tag == "gnl") {
        const auto fields = id.fields();
        return "gnl|" + fields[0].text() + '|' + number_or_text(fields[1].value());
    }
    if (tag == "lcl") return "lcl|" + number_or_text(id.value());
    if (tag == "gim") return "gim|" + number_or_text(id.fields()[0]);
    if (tag == "pdb") return pdb_id(id);
    if (tag == "pat") return patent_id(id);
    return id.tag == kInteger ? tag + '|' + number_or_text(id) : text_id(tag, id);
}

// The accession alone, as blastdbcmd prints it, wherever that loses nothing.
std::string shortened(std::string word, Alphabet alphabet) {
    if (std::ranges::count(word, '|') > 2) return word;
    SeqId id = parse_seq_id(word, alphabet);
    const bool is_enough = id.name.empty() && parse_seq_id(id.versioned, alphabet).seqid == id.seqid;
    return is_enough ? std::move(id.versioned) : std::move(word);
}

Defline decode_defline(Element element, Alphabet alphabet) {
    const auto [title, ids, taxon, memberships] = element.fields();
    Defline defline{"", title.text(), {}};
    ids.for_each([&](Element choice) {
        const std::string id = tagged_id(choice);
        if (!id.starts_with("gnl|BL_ORD_ID|")) defline.id.append(defline.id.empty() ? "" : "|").append(id);
    });
    if (!defline.id.empty()) defline.id = shortened(std::move(defline.id), alphabet);
    memberships.for_each([&](Element word) { defline.memberships.push_back(word.integer()); });
    return defline;
}

}  // namespace

std::optional<std::vector<Defline>> decode_deflines(std::string_view record, Alphabet alphabet) {
    std::vector<Defline> deflines;
    try {
        Element::take_from(record).for_each(
            [&](Element element) { deflines.push_back(decode_defline(element, alphabet)); });
    } catch (const Malformed&) {
        return std::nullopt;
    }
    if (deflines.empty()) return std::nullopt;
    return deflines;
}

}  // namespace strandline::blast
