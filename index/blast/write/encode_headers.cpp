#include "index/blast/write/encode_headers.hpp"

#include <bit>

#include "index/blast/ber.hpp"
#include "support/words.hpp"

namespace strandline::blast::writing {
namespace {

// As NCBI does, it gives no constructed element a length.
class BerWriter {
public:
    explicit BerWriter(std::string& bytes) : bytes_(bytes) {}

    void value(std::string_view text) {
        put(ber::kString);
        if (text.size() < ber::kNoLength) {
            put(text.size());
        } else {
            const unsigned count = (std::bit_width(text.size()) + 7) / 8;
            put(ber::kNoLength + count);
            put_bytes_of(text.size(), count);
        }
        bytes_ += text;
    }

    // Below 2^63. The highest bit is the sign.
    void value(std::uint64_t number) {
        const unsigned count = std::bit_width(number) / 8 + 1;
        put(ber::kInteger);
        put(count);
        put_bytes_of(number, count);
    }

    void value(const std::invocable auto& write_content) { write_content(); }

    void sequence(const std::invocable auto& write_content) { wrap(ber::kSequence, write_content); }
    // An alternative is written in the same way.
    void field(unsigned number, const auto& content) { wrap(ber::kFirstField + number, content); }

private:
    void put(std::uint64_t byte) { bytes_ += static_cast<char>(byte); }

    void put_bytes_of(std::uint64_t number, unsigned count) {
        while (count-- > 0) put(number >> 8 * count);
    }

    void wrap(unsigned tag, const auto& content) {
        put(tag);
        put(ber::kNoLength);
        value(content);
        put(0);
        put(0);
    }

    std::string& bytes_;
};

std::uint64_t value_of(std::string_view digits) { return parse_number<std::uint64_t>(digits).value_or(0); }

void write_name(BerWriter& out, std::string_view name, bool as_number) {
    if (as_number)
        out.field(ber::as_number, value_of(name));
    else
        out.field(ber::as_text, name);
}

void write_accession(BerWriter& out, const TypedId& id) {
    if (!id.name.empty()) out.field(ber::name, id.name);
    if (!id.main.empty()) out.field(ber::accession, id.main);
    if (id.review != TypedId::Review::unstated)
        out.field(ber::release, id.review == TypedId::Review::reviewed ? "reviewed" : "unreviewed");
    if (!id.version.empty()) out.field(ber::version, value_of(id.version));
}

void write_general(BerWriter& out, const TypedId& id) {
    const bool is_first_ordinal = id.main == ber::kOrdinalDatabase && id.name == "0";
    out.field(ber::database, id.main);
    out.field(ber::name_in_database,
              [&] { write_name(out, id.name, is_first_ordinal || is_stored_as_number(id.name)); });
}

void write_pdb(BerWriter& out, const TypedId& id) {
    out.field(ber::entry, id.main);
    if (id.name.size() == 1) out.field(ber::chain_letter, static_cast<unsigned char>(id.name[0]));
    if (!id.name.empty()) out.field(ber::chain_name, id.name);
}

void write_patent(BerWriter& out, const TypedId& id) {
    constexpr unsigned kGranted = 0;  // And not an application.
    out.field(ber::sequence_number, value_of(id.version));
    out.field(ber::citation, [&] {
        out.sequence([&] {
            out.field(ber::country, id.main);
            out.field(ber::patent_number, [&] { out.field(kGranted, id.name); });
        });
    });
}

void write_id(BerWriter& out, const TypedId& id) {
    switch (layout_of(id.kind)) {
        case IdLayout::local:
            return write_name(out, id.main, is_stored_as_number(id.main));
        case IdLayout::number:
            if (id.kind != IdKind::gim) return out.value(value_of(id.main));
            return out.sequence([&] { out.field(0, value_of(id.main)); });
        case IdLayout::accession:
            return out.sequence([&] { write_accession(out, id); });
        case IdLayout::general:
            return out.sequence([&] { write_general(out, id); });
        case IdLayout::pdb:
            return out.sequence([&] { write_pdb(out, id); });
        case IdLayout::patent:
            return out.sequence([&] { write_patent(out, id); });
    }
}

void write_header(BerWriter& out, const Header& header) {
    out.field(ber::title, header.text);
    out.field(ber::ids, [&] {
        out.sequence([&] {
            for (const TypedId& id : header.ids)
                out.field(static_cast<unsigned>(id.kind), [&] { write_id(out, id); });
        });
    });
    out.field(ber::taxon, header.taxon);
    if (header.further_taxa.empty()) return;
    out.field(ber::further_taxa, [&] {
        out.sequence([&] {
            for (const TaxonId taxon : header.further_taxa) out.value(taxon);
        });
    });
}

}  // namespace

void encode_headers(const Headers& headers, std::string& record) {
    record.clear();
    BerWriter out(record);
    out.sequence([&] {
        for (const Header& header : headers) out.sequence([&] { write_header(out, header); });
    });
}

}  // namespace strandline::blast::writing
