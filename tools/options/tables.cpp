#include "options/tables.hpp"

#include "options/option_groups.hpp"
#include "options/search_options.hpp"

namespace strandline {
namespace {

constexpr Option kAlso{"also", "FORMAT:FILE",
                       "Write the same hits to FILE too, in any format of --outfmt. May be repeated.", 0,
                       true};

}  // namespace

Command makedb_table() {
    return {.name = "makedb",
            .summary = "Pack sequences into a database",
            .synopsis = "INPUT... -o DB [OPTIONS]",
            .description =
                "Packs sequences into one database file. An INPUT is a FASTA, FASTQ, SAM or BAM file, "
                "compressed or not, a BLAST or Strandline database, or - for stdin. An older DB "
                "stays whole until the new one is complete.",
            .min_operands = 1,
            .max_operands = kAnyNumber,
            .groups = {{"Options",
                        {{"output", "DB", "The database to write. Required.", 'o'},
                         {"type", "protein|dna", "Default: detected."},
                         {"title", "TEXT", "Shown by info and in reports. Default: the names of the inputs."},
                         kMemory,
                         kThreads,
                         kQuiet,
                         kHelp}},
                       {"Taxa",
                        {{"taxonomy", "FOLDER",
                          "NCBI's dump of its taxonomy: nodes.dmp, names.dmp and merged.dmp. Sequences get "
                          "their taxa from --taxon-map, from the database that they come from, or from OX= "
                          "or TaxID= in their titles."},
                         {"taxon-map", "FILE",
                          "NCBI's accession2taxid, of any size and compressed or not, or lines of an ID and "
                          "a taxon's number. May be repeated.",
                          0, true},
                         {"lineages", "FILE",
                          "In place of those two: lines of an ID and ranks separated by semicolons, as "
                          "QIIME, SILVA and GTDB write them, or FASTA with such titles. May be repeated.",
                          0, true}}}},
            .examples = {{"Pack a proteome", "strandline makedb proteins.fa.gz -o proteins.sdb"},
                         {"UniProt, with the taxa in its titles",
                          "strandline makedb uniprot_sprot.fasta.gz -o uniprot.sdb --taxonomy taxdump/"},
                         {"Genes whose titles hold their lineages",
                          "strandline makedb 16s.fa -o 16s.sdb --lineages 16s.fa"},
                         {"Convert a BLAST database in bounded memory",
                          "strandline makedb nr -o nr.sdb --memory 4G"}}};
}

Command search_table() {
    const OptionGroup files = file_options(
        {kReportOutput,
         {"outfmt", "FORMAT",
          "tsv, csv, xml, json, pairwise, table, html, sam, bam, paf, bed, gff, or a protein query's "
          "multiple alignment as a3m, sto (Stockholm) or afa (aligned FASTA). BLAST's numbers 0, 5, 6, 7, "
          "10, 15 and 17 work too. Column names may follow tsv, csv, 6, 7 and 10. The word query or subject "
          "after bed or gff says which the features lie on; subjects, loci or sites after table says what "
          "its rows are. Default: table on a terminal, otherwise tsv."},
         kAlso,
         kHeader,
         kNoHitRows});
    const OptionGroup hits =
        hit_options({"top", "N", "Most subjects for each query; 0 means all. Default: 500."}, kMaxHsps);
    const OptionGroup thinning{
        "Multiple alignments",
        {{"max-pair-identity", "P",
          "Drop a row if more than P per cent of its aligned letters equal those of the query or of one "
          "better row."},
         {"max-rows", "N",
          "Keep the first N rows of what is left, the query's among them. It lifts the default of --top."}}};
    return {.name = kSearch,
            .summary = "Find the exact hits of queries in a database",
            .synopsis = "-q QUERIES -d DB [OPTIONS]",
            .description =
                "Reports the Smith-Waterman hits of each query, best first. The types of the queries "
                "and of the database choose a protein, DNA or translated search.",
            .groups = {files, hits, special_job_options(), round_options(), thinning, checked_seed_options(),
                       sequence_options(), scoring_options(), hardware_options()},
            .examples = {
                {"The ten best subjects of each query",
                 "strandline search -q queries.fa -d proteins.sdb --top 10"},
                {"Many queries by seeds, with a measure of what those miss",
                 "strandline search -q queries.fa -d proteins.sdb --faster --check-recall 100"},
                {"Genes in an assembly, with chosen columns",
                 "strandline search -q genes.fa -d contigs.fa --outfmt 'tsv qseqid sseqid pident qcovhsp'"},
                {"An alignment for each query, for structure prediction",
                 "strandline search -q queries.fa -d proteins.sdb --outfmt a3m --max-rows 10000 -o msas/"},
                {"Only bacteria, with their names",
                 "strandline search -q queries.fa -d uniprot.sdb --taxa 2 --outfmt 'tsv std sscinames'"},
                {"The genes of an assembly, one row for each",
                 "strandline search -q contigs.fa -d proteins.sdb --per-locus 1 --fast --outfmt gff"},
                {"Every site of some primers or guides",
                 "strandline search -q primers.fa -d genome.fa --max-mismatches 3 --outfmt bed"},
                {"A table, and a page to show a colleague",
                 "strandline search -q queries.fa -d proteins.sdb -o hits.tsv --also html:hits.html"}}};
}

Command classify_table() {
    const OptionGroup files = file_options(
        {kOutput,
         {"report", "FILE", "Write the number of queries in each clade here, in Kraken's layout."},
         {"header", "", "Begin with a line of column names."}});
    OptionGroup hits = hit_options({"top", "N", "Has no effect: the subjects near the best are never cut."},
                                   {"max-hsps", "N", "Has no effect."});
    hits.options.insert(
        hits.options.begin(),
        {"within", "P",
         "The subjects that count are those within P per cent of the best bit score. Default: 2."});
    return {
        .name = kClassify,
        .summary = "Say what taxon each query is from",
        .synopsis = "-q QUERIES -d DB [OPTIONS]",
        .description =
            "Gives each query the lowest common ancestor of all the subjects near its best hit. A DNA query "
            "of more than 600 bases is judged by the votes of its loci. A row has the query's ID, the "
            "taxon's number, rank, name and lineage, the best identity and the number of subjects.",
        .groups = {files, hits, round_options(), checked_seed_options(), sequence_options(),
                   scoring_options(), hardware_options()},
        .examples = {
            {"Amplicons against genes with lineages", "strandline classify -q amplicons.fa -d 16s.sdb"},
            {"Reads against proteins, with a summary",
             "strandline classify -q reads.fq.gz -d uniprot.sdb --faster --report summary.txt"}}};
}

Command align_table() {
    const OptionGroup general{
        "Options",
        {kReportOutput,
         {"outfmt", "FORMAT", "Any format of search. Default: the alignments alone."},
         kAlso,
         kHeader,
         kNoHitRows,
         {"evalue", "E", "Highest E-value to report. Default: 0.001, and a query's best alignment up to 10."},
         kMinScore,
         kMaxHsps,
         kThreads,
         kQuiet,
         kHelp}};
    return {.name = "align",
            .summary = "Show the local alignments of two sequences or files",
            .synopsis = "A B [OPTIONS]",
            .description =
                "Aligns every sequence of A with every sequence of B, on the CPU, without masking or "
                "correction for composition. Each is a file, - for stdin, or the sequence itself "
                "(a protein in capitals).",
            .min_operands = 2,
            .max_operands = 2,
            .groups = {general, seed_options(), sequence_options(), scoring_options()},
            .examples = {
                {"A gene against a genome", "strandline align gene.fa genome.fa"},
                {"The textbook algorithm, with linear gaps",
                 "strandline align GGTTGACTA TGTTACGG --match 5 --mismatch -3 --gap-open 0 --gap-extend 4"}}};
}

}  // namespace strandline
