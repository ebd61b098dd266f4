#include "options/option_groups.hpp"

namespace strandline {

OptionGroup file_options(const std::vector<Option>& outputs) {
    OptionGroup files{
        "Input and output",
        {{"query", "FILE", "The queries; - is stdin. Required.", 'q'},
         {"db", "DB",
          "A Strandline database, a BLAST database or a sequence file; - is stdin. Required. Repeat it to "
          "search several as one.",
          'd', true},
         {"ids", "FILE", "Search only the subjects with these IDs, one a line. E-values use their size."},
         {"exclude-ids", "FILE",
          "Search all subjects but those with these IDs. E-values use the size of the rest."},
         {"taxa", "LIST",
          "Search only the subjects of these taxa and their descendants: numbers or names, separated by "
          "commas. E-values use their size.",
          0, true},
         {"exclude-taxa", "LIST", "Search all subjects but those of these taxa and their descendants.", 0,
          true}}};
    files.options.insert(files.options.end(), outputs.begin(), outputs.end());
    files.options.insert(
        files.options.end(),
        {{"stats", "FILE",
          "Write the device, the cells, the share rescored and each stage's seconds as JSON."},
         {"resume", "",
          "Keep finished batches beside the output, and go on from them after an interruption."},
         kQuiet,
         kHelp});
    return files;
}

OptionGroup hit_options(const Option& top, const Option& max_hsps) {
    return {
        "Hits",
        {top,
         {"evalue", "E", "Highest E-value to report. Default: 0.001."},
         {"dbsize", "N",
          "Letters of the database that E-values are for. Default: those of the subjects searched."},
         kMinScore,
         max_hsps,
         {"min-identity", "P", "Lowest identity of an alignment, in per cent."},
         {"min-query-cover", "P", "Lowest share of the query in an alignment, in per cent."},
         {"min-subject-cover", "P", "Lowest share of the subject in an alignment, in per cent."},
         {"comp-stats", "0|1|2",
          "Correction for biased proteins: 0 none; 1 keeps the exact alignment and lowers its significance; "
          "2 realigns with an adjusted matrix, as BLAST does. Default: 1."},
         {"mask", "none|auto|lowercase",
          "Letters that cannot carry a hit. auto: DUST on the queries of a DNA search, SEG on those of a "
          "translated one. lowercase: lower case only, in queries and subjects. Default: auto."}}};
}

OptionGroup special_job_options() {
    return {
        "Contigs, primers, all against all",
        {{"per-locus", "N",
          "The best hits of each locus: keep an alignment unless N better ones already cover half of its "
          "range on the query. It comes before any cut, and lifts the default of --top."},
         {"max-mismatches", "K",
          "Report every site where the whole query matches without gaps and with at most K mismatches, for "
          "primers, probes, guides and peptides. Ambiguity codes in the query match their letters. Nothing "
          "is masked, and the defaults of --top and --evalue are lifted."},
         {"no-self", "", "Leave out the subject that has the query's ID and letters."}}};
}

OptionGroup round_options() {
    return {
        "Iterated search",
        {{"iterations", "N",
          "Most rounds for a protein query. The hits of one round make the profile of the next, until no new "
          "subject is found. The output is the last round's. Seeds serve only the first. Default: 1."},
         {"inclusion", "E",
          "Highest E-value of an alignment that enters the next profile. Default: 0.001."}}};
}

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

OptionGroup checked_seed_options() {
    OptionGroup seeds = seed_options();
    seeds.options.push_back(
        {"check-recall", "N",
         "Also search a fixed sample of N queries exactly, and report in the closing line "
         "and in --stats what share of their hits the seeds found."});
    return seeds;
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

OptionGroup hardware_options() {
    return {"Hardware",
            {{"device", "auto|cpu|gpu",
              "The hits are the same on all. auto falls back to the CPU and says why; gpu fails instead. "
              "Default: auto."},
             {"gpus", "LIST", "GPUs by number, such as 0,2; one named twice gets two workers. Default: all."},
             kThreads,
             kMemory,
             {"gpu-memory", "SIZE", "Memory of each GPU worker, beside CUDA's own. Default: what is free."},
             {"gpu-arithmetic", "auto|dpx|half",
              "The scan's instructions: DPX, or half precision. Default: the faster on the card."}}};
}

}  // namespace strandline
