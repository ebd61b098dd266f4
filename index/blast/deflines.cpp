#include "index/blast/deflines.hpp"

#include "index/blast/ber.hpp"
#include "sequence/typed_id.hpp"
#include "support/big_endian.hpp"

namespace strandline::blast {
namespace {

struct Malformed : std::exception {};

// Reads elements in one pass. Each call takes one whole element, and so must each visitor.
class BerReader {
public:
    explicit BerReader(std::string_view bytes) : bytes_(bytes) {}

    [[nodiscard]] std::string_view text() { return take(length_after(ber::kString).value_or(0)); }
    [[nodiscard]] std::uint64_t integer() { return number_of(take(length_after(ber::kInteger).value_or(0))); }
    [[nodiscard]] std::string digits() { return std::to_string(integer()); }
    // NCBI's makeblastdb lets a negative number pass, which names none.
    [[nodiscard]] TaxonId taxon() {
        const std::string_view bytes = take(length_after(ber::kInteger).value_or(0));
        const std::uint64_t number = number_of(bytes);
        return (bytes.front() & 0x80) != 0 || number > kMaxTaxon ? kNoTaxon : number;
    }

    template <class Visitor>
    void sequence(Visitor visit) {
        elements_in(ber::kSequence, visit);
    }

    // The visitor gets the number of the alternative or field.
    template <class Visitor>
    void choice(Visitor visit) {
        const unsigned tag = next_tag();
        if (tag < ber::kFirstField || tag >= ber::kFirstField + ber::kConstructed) throw Malformed();
        elements_in(tag, [&] { visit(tag - ber::kFirstField); });
    }

    template <class Visitor>
    void fields(Visitor visit) {
        sequence([&] { choice(visit); });
    }

    void skip() {
        std::size_t depth = 0;
        do {
            const unsigned tag = next_tag();
            const std::optional<std::uint64_t> length = length_after(tag);
            if (tag == 0 && depth-- == 0) throw Malformed();
            if (length)
                take(*length);
            else
                ++depth;
        } while (depth > 0);
    }

private:
    [[nodiscard]] unsigned next_tag() const {
        if (bytes_.empty()) throw Malformed();
        return static_cast<unsigned char>(bytes_.front());
    }

    std::string_view take(std::uint64_t count) {
        if (count > bytes_.size()) throw Malformed();
        const std::string_view taken(bytes_.data(), count);
        bytes_.remove_prefix(count);
        return taken;
    }

    static std::uint64_t number_of(std::string_view bytes) {
        if (bytes.empty() || bytes.size() > 8) throw Malformed();
        return big_endian<std::uint64_t>(bytes);
    }

    // Only a constructed element may lack one.
    std::optional<std::uint64_t> length_after(unsigned tag) {
        if (next_tag() != tag) throw Malformed();
        const unsigned length = static_cast<unsigned char>(take(2)[1]);
        if (length == ber::kNoLength && (tag & ber::kConstructed) != 0) return std::nullopt;
        return length < ber::kNoLength ? length : number_of(take(length - ber::kNoLength));
    }

    template <class Visitor>
    void elements_in(unsigned tag, Visitor visit) {
        const std::optional<std::uint64_t> length = length_after(tag);
        if (length && *length > bytes_.size()) throw Malformed();
        const std::size_t bytes_after = bytes_.size() - length.value_or(0);
        while (length ? bytes_.size() > bytes_after : next_tag() != 0) visit();
        if (length ? bytes_.size() != bytes_after : length_after(0) != 0) throw Malformed();
    }

    std::string_view bytes_;
};

std::string number_or_text(BerReader& reader) {
    std::string name;
    reader.choice(
        [&](unsigned kind) { name = kind == ber::as_number ? reader.digits() : std::string(reader.text()); });
    return name;
}

void read_accession_field(BerReader& reader, unsigned field, TypedId& id) {
    if (field == ber::name) {
        id.name = reader.text();
    } else if (field == ber::accession) {
        id.main = reader.text();
    } else if (field == ber::release) {
        if (reader.text() == "unreviewed" && id.kind == IdKind::sp) id.review = TypedId::Review::unreviewed;
    } else if (field == ber::version) {
        if (const std::uint64_t version = reader.integer(); version > 0 && !id.main.empty())
            id.version = std::to_string(version);
    } else {
        reader.skip();
    }
}

void read_general_field(BerReader& reader, unsigned field, TypedId& id) {
    if (field == ber::database)
        id.main = reader.text();
    else
        id.name = number_or_text(reader);
}

// The chain's name comes after its letter, and overrides it.
void read_pdb_field(BerReader& reader, unsigned field, TypedId& id) {
    if (field == ber::entry)
        id.main = reader.text();
    else if (field == ber::chain_letter)
        id.name.assign(1, static_cast<char>(reader.integer()));
    else if (field == ber::chain_name)
        id.name = reader.text();
    else
        reader.skip();
    if (id.name.size() == 1 && id.name[0] <= ' ') id.name.clear();
}

void read_patent_field(BerReader& reader, unsigned field, TypedId& id) {
    if (field == ber::sequence_number) {
        id.version = reader.digits();
        return;
    }
    reader.fields([&](unsigned part) {
        if (part == ber::country)
            id.main = reader.text();
        else if (part == ber::patent_number)  // Or that of an application.
            reader.choice([&](unsigned) { id.name = reader.text(); });
        else
            reader.skip();
    });
}

// Of "gim|", whose further fields no header shows.
void read_import_field(BerReader& reader, unsigned field, TypedId& id) {
    if (field == 0)
        id.main = reader.digits();
    else
        reader.skip();
}

void read_id(BerReader& reader, TypedId& id) {
    const auto read_fields = [&](auto read_field) {
        reader.fields([&](unsigned field) { read_field(reader, field, id); });
    };
    switch (layout_of(id.kind)) {
        case IdLayout::local:
            id.main = number_or_text(reader);
            return;
        case IdLayout::number:
            if (id.kind == IdKind::gim) return read_fields(read_import_field);
            id.main = reader.digits();
            return;
        case IdLayout::accession:
            return read_fields(read_accession_field);
        case IdLayout::general:
            return read_fields(read_general_field);
        case IdLayout::pdb:
            return read_fields(read_pdb_field);
        case IdLayout::patent:
            return read_fields(read_patent_field);
    }
}

std::string read_id_word(BerReader& reader, Alphabet alphabet) {
    std::vector<TypedId> ids;
    reader.fields([&](unsigned kind) {
        if (kind >= kIdKindCount) throw Malformed();
        TypedId id{static_cast<IdKind>(kind)};
        read_id(reader, id);
        if (id.kind != IdKind::gnl || id.main != ber::kOrdinalDatabase) ids.push_back(std::move(id));
    });
    return id_word_of(ids, alphabet);
}

// Without an alphabet, it passes over the text and the IDs.
void read_defline(BerReader& reader, std::optional<Alphabet> alphabet, Defline& defline) {
    reader.fields([&](unsigned field) {
        if (field == ber::title && alphabet)
            defline.text = reader.text();
        else if (field == ber::ids && alphabet)
            defline.id = read_id_word(reader, *alphabet);
        else if (field == ber::taxon)
            defline.taxon = reader.taxon();
        else if (field == ber::memberships)
            reader.sequence([&] { defline.memberships.push_back(reader.integer()); });
        else if (field == ber::further_taxa)
            reader.sequence([&] { defline.further_taxa.push_back(reader.taxon()); });
        else
            reader.skip();
    });
    std::erase(defline.further_taxa, kNoTaxon);
}

std::optional<std::vector<Defline>> decode(std::string_view record, std::optional<Alphabet> alphabet) {
    std::vector<Defline> deflines;
    try {
        BerReader reader(record);
        reader.sequence([&] { read_defline(reader, alphabet, deflines.emplace_back()); });
    } catch (const Malformed&) {
        return std::nullopt;
    }
    if (deflines.empty()) return std::nullopt;
    return deflines;
}

}  // namespace

std::optional<std::vector<Defline>> decode_deflines(std::string_view record, Alphabet alphabet) {
    return decode(record, alphabet);
}

std::optional<std::vector<Defline>> decode_taxa(std::string_view record) {
    return decode(record, std::nullopt);
}

}  // namespace strandline::blast
