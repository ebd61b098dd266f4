#include "index/blast/write/accession_files.hpp"

#include <algorithm>

#include "index/blast/write/lmdb_writer.hpp"
#include "sequence/seq_id.hpp"
#include "support/letter_case.hpp"

namespace strandline::blast::writing {
namespace {

using format::bytes_of;

constexpr std::size_t kOrdinalBytes = 4;

// Returns the main key, and tells `add_other` of those that find the sequence too.
std::string keys_of(const TypedId& id, const auto& add_other) {
    if (id.kind == IdKind::pir || id.kind == IdKind::prf) return tagged_text(id);
    SeqId names = names_of_id(id);
    const auto add_if_other = [&](std::string_view key) {
        if (key != names.versioned) add_other(key);
    };
    if (layout_of(id.kind) == IdLayout::accession) {
        add_if_other(names.accession);
    } else if (id.kind == IdKind::pdb) {
        add_if_other(id.main);
        add_if_other(upper_case(id.main));
    } else {
        add_if_other(upper_case(names.versioned));
    }
    return std::move(names.versioned);
}

}  // namespace

// The zero byte puts a key before those that it begins, as LMDB does.
void AccessionFiles::add_key(std::string_view key, std::uint32_t ordinal) {
    keys_.add(record_.assign(key).append(1, '\0').append(bytes_of(ordinal)));
}

void AccessionFiles::add(const Headers& headers, std::uint32_t ordinal) {
    constexpr std::uint8_t kLongerLength = 0xff;  // Four bytes of length follow it.
    main_keys_.clear();
    for (const Header& header : headers)
        for (const TypedId& id : header.ids)
            if (id.kind != IdKind::gi)
                main_keys_.push_back(keys_of(id, [&](std::string_view key) { add_key(key, ordinal); }));
    std::ranges::sort(main_keys_);
    for (const std::string& key : main_keys_) {
        add_key(key, ordinal);
        lists_.append(bytes_of<std::uint8_t>(std::min<std::size_t>(key.size(), kLongerLength)));
        if (key.size() >= kLongerLength) lists_.append(bytes_of<std::uint32_t>(key.size()));
        lists_.append(key);
    }
    lists_.end_list();
}

void AccessionFiles::write(Draft& draft, const std::vector<std::uint32_t>& volume_sizes) {
    LmdbWriter tables(draft.add("db"));
    tables.begin_table("volinfo", LmdbWriter::Table::by_number);
    for (std::uint32_t i = 0; i < volume_sizes.size(); ++i)
        tables.put(bytes_of(i), bytes_of(volume_sizes[i]));
    const std::vector<std::string> names = draft.volume_names();
    tables.begin_table("volname", LmdbWriter::Table::by_number);
    for (std::uint32_t i = 0; i < names.size(); ++i) tables.put(bytes_of(i), names[i]);
    if (!keys_.empty()) {
        lists_.write(draft.add("os"));
        tables.begin_table("acc2oid", LmdbWriter::Table::several_values);
        keys_.drain([&](std::string_view record) {
            const std::size_t ordinal_at = record.size() - kOrdinalBytes;
            tables.put(record.substr(0, ordinal_at - 1), record.substr(ordinal_at));
        });
    }
    tables.finish();
}

}  // namespace strandline::blast::writing
