#include "sequence/seq_id.hpp"

#include <algorithm>
#include <utility>

#include "support/letter_case.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

int rank_of_kind(IdKind kind) {
    switch (kind) {
        case IdKind::ref:
            return 1;
        case IdKind::gpp:
        case IdKind::nat:
            return 2;
        case IdKind::pat:
        case IdKind::lcl:
            return 3;
        case IdKind::gnl:
        case IdKind::bbs:
        case IdKind::bbm:
            return 4;
        case IdKind::gi:
        case IdKind::gim:
            return 5;
        default:
            return 0;
    }
}

// BLAST's reports show the first ID of the lowest rank: a public one, and the more complete the better.
auto report_rank(const TypedId& id) {
    const int lacks = 4 * id.version.empty() + 3 * id.main.empty() + 2 * id.name.empty();
    return std::pair(rank_of_kind(id.kind), layout_of(id.kind) == IdLayout::accession ? lacks : 0);
}

std::string accession_of(const TypedId& id) {
    switch (layout_of(id.kind)) {
        case IdLayout::accession:
            return id.main.empty() ? id.name : upper_case(id.main);
        case IdLayout::general:
            return id.main + ':' + id.name;
        case IdLayout::pdb:
            return id.name.empty() ? id.main : id.main + '_' + id.name;
        case IdLayout::patent:
            return id.main + id.name + '_' + id.version;
        default:
            return id.main;
    }
}

}  // namespace

SeqId names_of_id(const TypedId& id) {
    SeqId names{.seqid = id.kind == IdKind::lcl ? id.main : tagged_text(id),
                .accession = accession_of(id),
                .versioned = {},
                .is_local = id.kind == IdKind::lcl,
                .is_pdb = id.kind == IdKind::pdb};
    names.versioned = names.accession;
    if (layout_of(id.kind) == IdLayout::accession) {
        if (!id.version.empty()) names.versioned.append(".").append(id.version);
        names.name = id.name;
    }
    if (id.kind == IdKind::gi) names.gi = parse_number<std::uint64_t>(id.main).value_or(0);
    return names;
}

SeqId parse_seq_id(std::string_view word, Alphabet alphabet) {
    const auto [ids, fault] = split_id_word(word, alphabet);
    const auto shown = std::ranges::min_element(ids, {}, report_rank);
    SeqId names = names_of_id(*shown);
    names.fault = fault;
    if (const auto gi = std::ranges::find(ids, IdKind::gi, &TypedId::kind); gi != ids.end() && gi != shown) {
        const SeqId of_gi = names_of_id(*gi);
        names.seqid = of_gi.seqid + '|' + names.seqid;
        names.gi = of_gi.gi;
        names.is_local = false;
    }
    return names;
}

std::string_view without_gi(const SeqId& id) {
    const std::string_view seqid = id.seqid;
    const std::size_t bar = id.gi == 0 ? std::string_view::npos : seqid.find('|', 3);
    return bar == std::string_view::npos ? seqid : seqid.substr(bar + 1);
}

std::string short_id(const SeqId& id) {
    const std::string_view seqid = without_gi(id);
    const bool is_tagged = seqid.starts_with("gi|") || seqid.starts_with("pir|") || seqid.starts_with("prf|");
    return is_tagged ? std::string(seqid) : id.versioned;
}

}  // namespace strandline
