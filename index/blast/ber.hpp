// The tags of ASN.1's basic encoding that a BLAST database's headers use, and the numbers of their fields.
#pragma once
#include <string_view>

namespace strandline::blast::ber {

inline constexpr unsigned kInteger = 0x02, kString = 0x1a, kSequence = 0x30;
inline constexpr unsigned kConstructed = 0x20;  // The bit of a tag whose content is further elements.
// Field or alternative N wraps its value in the tag kFirstField + N.
inline constexpr unsigned kFirstField = 0xa0;
// In place of a length. The content then ends with two zero bytes.
inline constexpr unsigned kNoLength = 0x80;

enum DeflineField : unsigned { title, ids, taxon, memberships, further_taxa };
enum AccessionField : unsigned { name, accession, release, version };
enum NameChoice : unsigned { as_number, as_text };
enum GeneralField : unsigned { database, name_in_database };
enum PdbField : unsigned { entry, chain_letter, chain_name = 3 };
enum PatentField : unsigned { sequence_number, citation };
enum CitationField : unsigned { country, patent_number };

// The database of the ID that a sequence gets if its header is not parsed. Its name is the sequence's number.
inline constexpr std::string_view kOrdinalDatabase = "BL_ORD_ID";

}  // namespace strandline::blast::ber
