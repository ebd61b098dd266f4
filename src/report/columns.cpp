#include "report/columns.hpp"

#include <algorithm>
#include <array>

#include "report/cigar.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"
#include "report/taxon_columns.hpp"

namespace strandline {
namespace {

using Out = std::string&;
using In = const Row&;

bool is_dna(In row) { return row.context.options.mode == SearchMode::blastn; }

// Tables give both sides of a protein search frame 1.
int shown_frame(int frame, In row) { return row.context.options.mode == SearchMode::blastp ? 1 : frame; }
void query_frame(Out out, In row) { append_integer(out, shown_frame(row.hsp->query_frame, row)); }
void subject_frame(Out out, In row) { append_integer(out, shown_frame(row.hsp->subject_frame, row)); }

void both_frames(Out out, In row) {
    query_frame(out, row);
    out += '/';
    subject_frame(out, row);
}

void subject_strand(Out out, In row) {
    out += !is_dna(row) ? kNotApplicable : row.hsp->subject_frame < 0 ? "minus" : "plus";
}

std::string_view shown_title(const Label& subject, In row) {
    return row.context.is_subject_file || subject.title().empty() ? kNotApplicable : subject.title();
}

template <class Text>
void join_headers(Out out, In row, std::string_view separator, Text text_of) {
    std::string_view before;
    for (const Label& label : all_subject_labels(*row.hit, row.context)) {
        out.append(before).append(text_of(label));
        before = separator;
    }
}

void all_seqids(Out out, In row) {
    join_headers(out, row, ";", [](const Label& label) { return label.seqid(); });
}
void all_gis(Out out, In row) {
    join_headers(out, row, ";", [](const Label& label) { return std::to_string(label.gi()); });
}
void all_accessions(Out out, In row) {
    join_headers(out, row, ";", [](const Label& label) { return label.accession(); });
}
void all_titles(Out out, In row) {
    join_headers(out, row, "<>", [&](const Label& label) { return shown_title(label, row); });
}

void strand_of_query(Out out, In row) { out += query_strand(*row.hsp, row.context.options.mode); }
void cigar_of_rows(Out out, In row) { append_cigar(out, cigar_of(*row.hsp, AlignmentSide::subject)); }

void query_cover(Out out, In row, std::uint32_t letters) {
    append_integer(out, whole_percent(letters, row.result.query.letters.size()));
}

void unique_query_cover(Out out, In row) {
    if (is_dna(row))
        query_cover(out, row, uniquely_covered_query_letters(*row.hit));
    else
        out += kNotApplicable;
}

// With one decimal, as DIAMOND prints it.
void subject_cover(Out out, In row) {
    append_fixed(out, 100.0 * row.hsp->subject.size() / row.hit->length, 1);
}

constexpr Column native_only(Column column) {
    column.is_native_only = true;
    return column;
}

using enum Scope;

constexpr auto kColumns = std::to_array<Column>({
    {"qseqid", "query id", query, [](Out o, In r) { o += r.query.seqid(); }},
    {"qgi", "query gi", query, [](Out o, In r) { o += std::to_string(r.query.gi()); }},
    {"qacc", "query acc.", query, [](Out o, In r) { o += r.query.accession(); }},
    {"qaccver", "query acc.ver", query, [](Out o, In r) { o += r.query.versioned(); }},
    {"qtitle", "query title", query, [](Out o, In r) { o += r.query.header(); }},
    {"qlen", "query length", query, [](Out o, In r) { append_integer(o, r.result.query.letters.size()); }},
    {"sseqid", "subject id", hit, [](Out o, In r) { o += r.subject->seqid(); }},
    {"sallseqid", "subject ids", hit, all_seqids},
    {"sgi", "subject gi", hit, [](Out o, In r) { o += std::to_string(r.subject->gi()); }},
    {"sallgi", "subject gis", hit, all_gis},
    {"sacc", "subject acc.", hit, [](Out o, In r) { o += r.subject->accession(); }},
    {"saccver", "subject acc.ver", hit, [](Out o, In r) { o += r.subject->versioned(); }},
    {"sallacc", "subject accs.", hit, all_accessions},
    {"stitle", "subject title", hit, [](Out o, In r) { o += shown_title(*r.subject, r); }},
    {"salltitles", "subject titles", hit, all_titles},
    {"slen", "subject length", hit, [](Out o, In r) { append_integer(o, r.hit->length); }},
    {"qstart", "q. start", hsp, [](Out o, In r) { append_integer(o, query_ends(*r.hsp).first); }},
    {"qend", "q. end", hsp, [](Out o, In r) { append_integer(o, query_ends(*r.hsp).last); }},
    {"sstart", "s. start", hsp, [](Out o, In r) { append_integer(o, subject_ends(*r.hsp).first); }},
    {"send", "s. end", hsp, [](Out o, In r) { append_integer(o, subject_ends(*r.hsp).last); }},
    {"qseq", "query seq", hsp, [](Out o, In r) { o += r.hsp->query_row; }},
    {"sseq", "subject seq", hsp, [](Out o, In r) { o += r.hsp->subject_row; }},
    native_only({"full_sseq", "full subject seq", subject_letters, nullptr}),
    {"evalue", "evalue", hsp, [](Out o, In r) { append_evalue(o, r.hsp->evalue, Precision::table); }},
    {"bitscore", "bit score", hsp, [](Out o, In r) { append_bits(o, r.hsp->bits); }},
    {"score", "score", hsp, [](Out o, In r) { append_integer(o, r.hsp->score); }},
    {"length", "alignment length", hsp, [](Out o, In r) { append_integer(o, r.hsp->length()); }},
    {"pident", "% identity", hsp,
     [](Out o, In r) { append_fixed(o, percent_of_columns(r.hsp->identities, *r.hsp), 3); }},
    {"nident", "identical", hsp, [](Out o, In r) { append_integer(o, r.hsp->identities); }},
    {"mismatch", "mismatches", hsp, [](Out o, In r) { append_integer(o, mismatches_of(*r.hsp)); }},
    {"positive", "positives", hsp, [](Out o, In r) { append_integer(o, r.hsp->positives); }},
    {"gapopen", "gap opens", hsp, [](Out o, In r) { append_integer(o, r.hsp->gap_opens); }},
    {"gaps", "gaps", hsp, [](Out o, In r) { append_integer(o, r.hsp->gaps); }},
    {"ppos", "% positives", hsp,
     [](Out o, In r) { append_fixed(o, percent_of_columns(r.hsp->positives, *r.hsp), 2); }},
    {"frames", "query/sbjct frames", hsp, both_frames},
    {"qframe", "query frame", hsp, query_frame},
    {"sframe", "sbjct frame", hsp, subject_frame},
    native_only({"qstrand", "query strand", hsp, strand_of_query}),
    {"sstrand", "subject strand", hsp, subject_strand},
    {"btop", "BTOP", hsp, [](Out o, In r) { append_btop(o, *r.hsp); }},
    native_only({"cigar", "CIGAR", hsp, cigar_of_rows}),
    {"qcovs", "% query coverage per subject", hit,
     [](Out o, In r) { query_cover(o, r, covered_query_letters(*r.hit)); }},
    {"qcovhsp", "% query coverage per hsp", hsp, [](Out o, In r) { query_cover(o, r, r.hsp->query.size()); }},
    {"qcovus", "% query coverage per uniq subject", hit, unique_query_cover},
    {"scovhsp", "% subject coverage per hsp", hsp, subject_cover},
    {"staxid", "subject tax id", hit, taxon_columns::staxid, Needs::taxa},
    {"ssciname", "subject sci name", hit, taxon_columns::ssciname, Needs::names_of_taxa},
    {"scomname", "subject com names", hit, taxon_columns::scomname, Needs::names_of_taxa},
    {"sblastname", "subject blast name", hit, taxon_columns::sblastname, Needs::names_of_taxa},
    {"sskingdom", "subject super kingdom", hit, taxon_columns::sskingdom, Needs::names_of_taxa},
    {"staxids", "subject tax ids", hit, taxon_columns::staxids, Needs::taxa},
    {"sscinames", "subject sci names", hit, taxon_columns::sscinames, Needs::names_of_taxa},
    {"scomnames", "subject com names", hit, taxon_columns::scomnames, Needs::names_of_taxa},
    {"sblastnames", "subject blast names", hit, taxon_columns::sblastnames, Needs::names_of_taxa},
    {"sskingdoms", "subject super kingdoms", hit, taxon_columns::sskingdoms, Needs::names_of_taxa},
    {"slineage", "subject lineage", hit, taxon_columns::slineage, Needs::tree_of_taxa},
});

}  // namespace

std::span<const Column> all_columns() { return kColumns; }

const Column* find_column(std::string_view name) {
    const auto* column = std::ranges::find(kColumns, name, &Column::name);
    return column == kColumns.end() ? nullptr : column;
}

}  // namespace strandline
