#include "commands/commands.hpp"

#include "blast/programs.hpp"
#include "commands/search_options.hpp"
#include "hmmer/jackhmmer.hpp"
#include "program/help.hpp"
#include "resume/resume.hpp"

namespace strandline {
namespace {

constexpr Option kHelp{"help", "", "Show this command's options and examples.", 'h'};
constexpr Option kQuiet{"quiet", "", "Print no progress and no notes. Warnings and errors remain."};
constexpr Option kThreads{"threads", "N", "CPU threads. Default: all the cores that the process may use."};
constexpr Option kOutput{"output", "FILE",
                         "Write here, not to stdout. The file appears only when it is whole.", 'o'};
constexpr Option kReportOutput{"output", "FILE",
                               "Write here, not to stdout. The file appears only when it is whole. A name "
                               "that ends in / is a folder, which gets a file for each query.",
                               'o'};
constexpr Option kMemory{"memory", "SIZE",
                         "Host memory to stay within, such as 512M or 2G; more data than that goes through "
                         "the disk. Default: from what is free."};
constexpr Option kMinScore{"min-score", "S",
                           "Lowest raw score to report. Without --evalue it lifts the limit on E-values."};
constexpr Option kMaxHsps{
    "max-hsps", "N",
    "Most alignments for each subject; 0, the default, means all. For a scoring without "
    "statistics and without --min-score, 0 means 1, and masks and filters judge only the "
    "first N of each strand."};
constexpr Option kHeader{"header", "", "Begin tabular output with a line of column names."};
constexpr Option kNoHitRows{"no-hit-rows", "", "Give a query without hits a row in tabular output."};

OptionGroup seed_options() {
    return {
        "Seeds",
        {{"fast", "",
          "Look only where seeds match, in place of the full scan. May miss weak hits. Protein and "
          "translated searches still score and align each pair exactly. DNA against DNA extends words of "
          "11 bases, on the CPU."},
         {"faster", "", "Fewer seeds, which miss more. For DNA against DNA, words of 16 bases."},
         {"fastest", "", "The fewest seeds, for close matches. For DNA against DNA, words of 28 bases."},
         {"word-size", "N",
          "DNA against DNA, with one of those three: equal bases in a row that it takes to find a hit."}}};
}

OptionGroup sequence_options() {
    return {
        "Sequences",
        {{"query-type", "protein|dna|msa",
          "msa reads FASTA as an alignment of proteins, and searches with its profile. Default: detected."},
         {"db-type", "protein|dna",
          "Of the subjects. Default: detected. If the two types differ, the DNA is translated in six "
          "frames."},
         {"translate", "", "Translate both sides of DNA against DNA."},
         {"strand", "both|plus|minus", "The strands of a DNA query to search. Default: both."},
         {"query-gencode", "N", "NCBI's genetic code for translating queries. Default: 1."},
         {"db-gencode", "N", "NCBI's genetic code for translating subjects. Default: 1."}}};
}

OptionGroup scoring_options() {
    return {"Scoring",
            {{"matrix", "NAME|FILE",
              "BLOSUM45, BLOSUM50, BLOSUM62, BLOSUM80, BLOSUM90, PAM30, PAM70, PAM250, or a file in NCBI's "
              "layout. Default for proteins: BLOSUM62."},
             {"match", "N", "Score of equal bases. Default: 2."},
             {"mismatch", "N", "Score of unequal bases. Default: -3."},
             {"gap-open", "N",
              "A gap of k letters costs open + k * extend, so 0 gives linear gaps. Default: 11 for BLOSUM62, "
              "5 for DNA. A scoring without known statistics ranks by raw score and has NA as E-value."},
             {"gap-extend", "N", "Default: 1 for BLOSUM62, 2 for DNA."},
             {"ungapped", "", "Allow no gaps."}}};
}

Command makedb() {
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
                         kHelp}}},
            .examples = {{"Pack a proteome", "strandline makedb proteins.fa.gz -o proteins.sdb"},
                         {"Convert a BLAST database in bounded memory",
                          "strandline makedb nr -o nr.sdb --memory 4G"}},
            .run = makedb_command};
}

Command search() {
    const OptionGroup files{
        "Input and output",
        {{"query", "FILE", "The queries; - is stdin. Required.", 'q'},
         {"db", "DB",
          "A Strandline database, a BLAST database or a sequence file; - is stdin. Required. Repeat it to "
          "search several as one.",
          'd', true},
         {"ids", "FILE", "Search only the subjects with these IDs, one a line. E-values use their size."},
         {"exclude-ids", "FILE",
          "Search all subjects but those with these IDs. E-values use the size of the rest."},
         kReportOutput,
         {"outfmt", "FORMAT",
          "0 (pairwise), 5 (XML), 6 (tabular), 7 (with comments), 10 (CSV), 15 (JSON), sam, bam, html, "
          "table, or a protein query's multiple alignment as a3m, sto (Stockholm) or afa (aligned FASTA). "
          "BLAST's column names may follow 6, 7 and 10. Default: table on a terminal, otherwise 6."},
         kHeader,
         kNoHitRows,
         {"stats", "FILE",
          "Write the device, the cells, the share rescored and each stage's seconds as JSON."},
         {"resume", "",
          "Keep finished batches beside the output, and go on from them after an interruption."},
         kQuiet,
         kHelp}};
    const OptionGroup hits{
        "Hits",
        {{"top", "N", "Most subjects for each query; 0 means all. Default: 500."},
         {"evalue", "E", "Highest E-value to report. Default: 0.001."},
         {"dbsize", "N",
          "Letters of the database that E-values are for. Default: those of the subjects searched."},
         kMinScore,
         kMaxHsps,
         {"min-identity", "P", "Lowest identity of an alignment, in per cent."},
         {"min-query-cover", "P", "Lowest share of the query in an alignment, in per cent."},
         {"min-subject-cover", "P", "Lowest share of the subject in an alignment, in per cent."},
         {"comp-stats", "0|1|2",
          "Correction for biased proteins: 0 none; 1 keeps the exact alignment and lowers its significance; "
          "2 realigns with an adjusted matrix, as BLAST does. Default: 1."},
         {"mask", "none|auto|lowercase",
          "Letters that cannot carry a hit. auto: DUST on the queries of a DNA search, SEG on those of a "
          "translated one. lowercase: lower case only, in queries and subjects. Default: auto."}}};
    const OptionGroup rounds{
        "Iterated search",
        {{"iterations", "N",
          "Most rounds for a protein query. The hits of one round make the profile of the next, until no new "
          "subject is found. The output is the last round's. Seeds serve only the first. Default: 1."},
         {"inclusion", "E",
          "Highest E-value of an alignment that enters the next profile. Default: 0.001."}}};
    const OptionGroup thinning{
        "Multiple alignments",
        {{"max-pair-identity", "P",
          "Drop a row if more than P per cent of its aligned letters equal those of the query or of one "
          "better row."},
         {"max-rows", "N",
          "Keep the first N rows of what is left, the query's among them. It lifts the default of --top."}}};
    OptionGroup seeds = seed_options();
    seeds.options.push_back(
        {"check-recall", "N",
         "Also search a fixed sample of N queries exactly, and report in the closing line "
         "and in --stats what share of their hits the seeds found."});
    const OptionGroup hardware{
        "Hardware",
        {{"device", "auto|cpu|gpu",
          "The hits are the same on all. auto falls back to the CPU and says why; gpu fails instead. "
          "Default: auto."},
         {"gpus", "LIST", "GPUs by number, such as 0,2; one named twice gets two workers. Default: all."},
         kThreads,
         kMemory,
         {"gpu-memory", "SIZE", "Memory of each GPU worker, beside CUDA's own. Default: what is free."},
         {"gpu-arithmetic", "auto|dpx|half",
          "The scan's instructions: DPX, or half precision. Default: the faster on the card."}}};
    return {.name = "search",
            .summary = "Find the exact hits of queries in a database",
            .synopsis = "-q QUERIES -d DB [OPTIONS]",
            .description =
                "Reports the Smith-Waterman hits of each query, best first. The types of the queries "
                "and of the database choose a protein, DNA or translated search.",
            .groups = {files, hits, rounds, thinning, seeds, sequence_options(), scoring_options(), hardware},
            .examples =
                {{"The ten best subjects of each query",
                  "strandline search -q queries.fa -d proteins.sdb --top 10"},
                 {"Many queries by seeds, with a measure of what those miss",
                  "strandline search -q queries.fa -d proteins.sdb --faster --check-recall 100"},
                 {"Genes in an assembly, with chosen columns",
                  "strandline search -q genes.fa -d contigs.fa --outfmt '6 qseqid sseqid pident qcovhsp'"},
                 {"An alignment for each query, for structure prediction",
                  "strandline search -q queries.fa -d proteins.sdb --outfmt a3m --max-rows 10000 -o msas/"},
                 {"A page to show a colleague",
                  "strandline search -q queries.fa -d proteins.sdb --outfmt html -o hits.html"}},
            .run = [](const Arguments& arguments, Session& session) {
                run_resumable_job(search_job(arguments), session);
            }};
}

Command align() {
    const OptionGroup general{
        "Options",
        {kReportOutput,
         {"outfmt", "FORMAT", "Any format of search. Default: the alignments alone."},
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
            .examples =
                {{"A gene against a genome", "strandline align gene.fa genome.fa"},
                 {"The textbook algorithm, with linear gaps",
                  "strandline align GGTTGACTA TGTTACGG --match 5 --mismatch -3 --gap-open 0 --gap-extend 4"}},
            .run = align_command};
}

Command info() {
    return {.name = "info",
            .summary = "Describe or verify a database",
            .synopsis = "DB [OPTIONS]",
            .description = "Prints a database's title, type and size, one 'name: value' a line.",
            .min_operands = 1,
            .max_operands = 1,
            .groups = {{"Options", {{"verify", "", "Check every byte of the file."}, kThreads, kHelp}}},
            .examples = {{"Check a copy", "strandline info proteins.sdb --verify"}},
            .run = info_command};
}

Command get() {
    return {.name = "get",
            .summary = "Print sequences of a database as FASTA",
            .synopsis = "DB ID[:FROM-TO]... [OPTIONS]",
            .description =
                "Prints the sequences with these IDs. Positions count from 1 and include both ends. "
                "If FROM is above TO, as in a hit on the minus strand, DNA is reverse-complemented.",
            .min_operands = 1,
            .max_operands = kAnyNumber,
            .groups = {{"Options", {{"all", "", "Print every sequence, in input order."}, kOutput, kHelp}}},
            .examples = {{"A protein, and the start of another",
                          "strandline get proteins.sdb P12345 Q9XYZ1:1-60"}},
            .run = get_command};
}

Command devices() {
    return {.name = "devices",
            .summary = "List the CPU and GPUs, and say which a search will use",
            .synopsis = "[OPTIONS]",
            .description = "Lists the CPU and each GPU, with the reason if one cannot be used.",
            .groups = {{"Options", {kHelp}}},
            .examples = {{"See why a search ran on the CPU", "strandline devices"}},
            .run = devices_command};
}

void help_command(const Arguments& arguments, Session&) {
    const Commands commands = all_commands();
    const auto text = [&] {
        const std::string format = arguments.text("format").value_or("text");
        if (format == "man") return man_page(commands);
        if (format == "bash") return bash_completion(commands);
        if (format == "markdown") return markdown_reference(commands);
        if (format == "blast-markdown") return blast_flags_markdown();
        const std::vector<std::string>& names = arguments.operands();
        return names.empty() ? overview(commands) : help(find_command(commands, names.front()));
    };
    write_text(text(), arguments.text("output").value_or("-"));
}

Command manual() {
    return {.name = "help",
            .summary = "Show a command's help, the man page or the bash completion",
            .synopsis = "[COMMAND] [OPTIONS]",
            .description = "Shows the help of one command, or lists them all.",
            .max_operands = 1,
            .groups = {{"Options",
                        {{"format", "text|man|bash|markdown|blast-markdown",
                          "All commands as a man page, a script of bash completion or Markdown, or BLAST's "
                          "flags as Markdown. Default: text."},
                         kOutput,
                         kHelp}}},
            .examples = {{"Complete commands and options in this shell",
                          "source <(strandline help --format bash)"}},
            .run = help_command};
}

}  // namespace

Commands all_commands() {
    Commands commands = {makedb(), search(), align(), info(), get(), devices(), manual()};
    for (Command& command : blast_commands()) commands.push_back(std::move(command));
    commands.push_back(jackhmmer_command());
    return commands;
}

}  // namespace strandline
