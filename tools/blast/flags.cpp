#include "blast/flags.hpp"

#include <array>

namespace strandline {
namespace {

using enum FlagStatus;

constexpr unsigned kAll = kSearchPrograms | kMakeblastdb | kBlastdbcmd;
constexpr unsigned kGapped = kSearchPrograms & ~kTblastx;
constexpr unsigned kAlignProteins = kSearchPrograms & ~kBlastn;
constexpr unsigned kCorrected = kBlastp | kBlastx | kTblastn;

constexpr std::string_view kNoTaxonomy = "Strandline has no taxonomy.";
constexpr std::string_view kNoGiLists = "Lists of GIs are not read; -seqidlist takes IDs.";
constexpr std::string_view kNoGroups = "Identical protein groups are not read.";
constexpr std::string_view kNoStoredMasks = "Databases hold no named masks.";
constexpr std::string_view kNoRepeatMasks =
    "Mask repeats beforehand, in lower case, and give -lcase_masking.";
constexpr std::string_view kNoNetwork = "Strandline never uses the network.";
constexpr std::string_view kNoStrategies = "Search strategy files are neither read nor written.";
constexpr std::string_view kNoBestHits = "The Best Hit filters are not implemented; -culling_limit is.";
constexpr std::string_view kOneOrder = "Hits and alignments always come best first.";
constexpr std::string_view kTunesSeeds = "Tunes BLAST's seeds.";
constexpr std::string_view kTunesExtension = "Tunes BLAST's extensions.";
constexpr std::string_view kNoLinking = "Each alignment has its own E-value; none are linked.";

constexpr auto kFlags = std::to_array<BlastFlag>({
    {kAll, supported, {"h", "", "Print the usage."}},
    {kAll, supported, {"help", "", "Print the usage and the status of every flag."}},
    {kAll, supported, {"version", "", "Print the release of BLAST+ that is imitated, and Strandline's."}},
    {kAll, supported, {"version-full", "", "The same as -version."}},

    {kSearchPrograms, supported, {"query", "FILE", "The queries. Default: stdin."}},
    {kSearchPrograms, supported, {"query_loc", "FROM-TO", "Search only this part of each query."}},
    {kSearchPrograms | kBlastdbcmd,
     supported,
     {"db", "NAMES", "Databases of BLAST or Strandline, separated by blanks, here or along BLASTDB."}},
    {kSearchPrograms, supported, {"subject", "FILE", "A sequence file in place of -db."}},
    {kSearchPrograms, supported, {"subject_loc", "FROM-TO", "Search only this part of each subject."}},
    {kSearchPrograms,
     supported,
     {"seqidlist", "FILE", "Search only these IDs: text, or blastdb_aliastool's list."}},
    {kSearchPrograms, supported, {"negative_seqidlist", "FILE", "Search all but these IDs."}},
    {kSearchPrograms,
     supported,
     {"parse_deflines", "", "Read the IDs of queries and of -subject as NCBI's."}},
    {kBlastn | kBlastx | kTblastx, supported, {"strand", "both|plus|minus", "Of the query. Default: both."}},
    {kBlastx | kTblastx, supported, {"query_gencode", "N", "Genetic code of the queries. Default: 1."}},
    {kTblastn | kTblastx, supported, {"db_gencode", "N", "Genetic code of the subjects. Default: 1."}},

    {kBlastn,
     supported,
     {"task", "megablast|dc-megablast|blastn|blastn-short|rmblastn",
      "Chooses the scores and the word size. Default: megablast."}},
    {kBlastp,
     supported,
     {"task", "blastp|blastp-fast|blastp-short",
      "blastp-fast uses the seeds of --fast; the others are exact. blastp-short uses PAM30."}},
    {kBlastx,
     supported,
     {"task", "blastx|blastx-fast", "blastx is exact; blastx-fast uses the seeds of --fast."}},
    {kTblastn,
     supported,
     {"task", "tblastn|tblastn-fast", "tblastn is exact; tblastn-fast uses the seeds of --fast."}},
    {kSearchPrograms, supported, {"exact", "", "Ours: scan in full, also in blastn and the fast tasks."}},
    {kBlastn, supported, {"word_size", "N", "Equal bases in a row that seed a hit. Default: by task."}},
    {kBlastn, supported, {"reward", "N", "Score of equal bases. Default: by task."}},
    {kBlastn, supported, {"penalty", "N", "Score of unequal bases. Default: by task."}},
    {kAlignProteins, supported, {"matrix", "NAME", "One of BLAST's eight matrices. Default: BLOSUM62."}},
    {kGapped, supported, {"gapopen", "N", "Cost of opening a gap. Default: by task and matrix."}},
    {kGapped, supported, {"gapextend", "N", "Cost of each letter of a gap."}},
    {kGapped, supported, {"ungapped", "", "Allow no gaps. Proteins also need -comp_based_stats 0."}},
    {kCorrected,
     supported,
     {"comp_based_stats", "MODE",
      "0 or F; 1, which is Strandline's own; 2, D or T. 3 is refused. Default: 2."}},
    {kBlastn, supported, {"dust", "SETTING", "yes, no or 'level window linker'. Default: yes."}},
    {kAlignProteins,
     supported,
     {"seg", "SETTING", "yes, no or 'window locut hicut'. Default: yes, but for blastp."}},
    {kSearchPrograms, supported, {"lcase_masking", "", "Mask lower case in queries and subjects."}},

    {kSearchPrograms, supported, {"evalue", "E", "Highest E-value to report. Default: 10."}},
    {kSearchPrograms, supported, {"dbsize", "N", "Letters of the database, for E-values."}},
    {kSearchPrograms, supported, {"searchsp", "N", "Effective search space, for E-values."}},
    {kBlastn, supported, {"min_raw_gapped_score", "S", "Lowest raw score to report."}},
    {kBlastn, supported, {"perc_identity", "P", "Lowest identity of an alignment, in per cent."}},
    {kSearchPrograms,
     supported,
     {"qcov_hsp_perc", "P", "Lowest share of the query in an alignment, rounded."}},
    {kSearchPrograms,
     supported,
     {"culling_limit", "N", "Drop an alignment that lies within N better ones on the query."}},
    {kSearchPrograms, supported, {"max_hsps", "N", "Most alignments for each subject. Default: all."}},
    {kSearchPrograms,
     supported,
     {"max_target_seqs", "N", "The best N subjects, after all filters. Default: 500."}},

    {kSearchPrograms | kBlastdbcmd, supported, {"out", "FILE", "Default: stdout."}},
    {kSearchPrograms,
     supported,
     {"outfmt", "FORMAT", "0, 5, 6, 7, 10, 15 or 17, with columns; other numbers are refused. Default: 0."}},
    {kSearchPrograms,
     supported,
     {"num_descriptions", "N", "Subjects in the table of format 0. Default: 500."}},
    {kSearchPrograms,
     supported,
     {"num_alignments", "N", "Subjects with alignments. Default: 250 in format 0."}},
    {kSearchPrograms, supported, {"line_length", "N", "Columns in a row of format 0. Default: 60."}},
    {kSearchPrograms, supported, {"html", "", "Write Strandline's HTML page in place of format 0."}},
    {kSearchPrograms, supported, {"num_threads", "N", "CPU threads. Default: 1."}},

    {kAlignProteins, accepted, {"word_size", "N", kTunesSeeds}},
    {kAlignProteins, accepted, {"threshold", "T", kTunesSeeds}},
    {kSearchPrograms, accepted, {"window_size", "N", kTunesSeeds}},
    {kBlastn, accepted, {"off_diagonal_range", "N", kTunesSeeds}},
    {kBlastn, accepted, {"template_type", "coding|optimal|coding_and_optimal", kTunesSeeds}},
    {kBlastn, accepted, {"template_length", "16|18|21", kTunesSeeds}},
    {kBlastn, accepted, {"use_index", "BOOL", kTunesSeeds}},
    {kBlastn, accepted, {"index_name", "NAME", kTunesSeeds}},
    {kSearchPrograms, accepted, {"xdrop_ungap", "X", kTunesExtension}},
    {kGapped, accepted, {"xdrop_gap", "X", kTunesExtension}},
    {kGapped, accepted, {"xdrop_gap_final", "X", kTunesExtension}},
    {kBlastn, accepted, {"no_greedy", "", kTunesExtension}},
    {kCorrected, accepted, {"use_sw_tback", "", kTunesExtension}},
    {kSearchPrograms, accepted, {"soft_masking", "BOOL", "Masks are always soft."}},
    {kSearchPrograms & ~kBlastp, accepted, {"sum_stats", "BOOL", kNoLinking}},
    {kBlastx | kTblastn | kTblastx, accepted, {"max_intron_length", "N", kNoLinking}},
    {kSearchPrograms, accepted, {"show_gis", "", "The columns qgi and sgi show GIs."}},
    {kGapped, accepted, {"mt_mode", "N", "Threads share out queries and subjects alike."}},
    {kSearchPrograms | kBlastdbcmd, accepted, {"logfile", "FILE", "Warnings and errors go to stderr."}},

    {kSearchPrograms | kBlastdbcmd, refused, {"taxids", "LIST", kNoTaxonomy}},
    {kSearchPrograms | kBlastdbcmd, refused, {"taxidlist", "FILE", kNoTaxonomy}},
    {kSearchPrograms, refused, {"negative_taxids", "LIST", kNoTaxonomy}},
    {kSearchPrograms, refused, {"negative_taxidlist", "FILE", kNoTaxonomy}},
    {kSearchPrograms, refused, {"gilist", "FILE", kNoGiLists}},
    {kSearchPrograms, refused, {"negative_gilist", "FILE", kNoGiLists}},
    {kBlastp | kBlastx, refused, {"ipglist", "FILE", kNoGroups}},
    {kBlastp | kBlastx, refused, {"negative_ipglist", "FILE", kNoGroups}},
    {kSearchPrograms, refused, {"db_soft_mask", "ID", kNoStoredMasks}},
    {kSearchPrograms, refused, {"db_hard_mask", "ID", kNoStoredMasks}},
    {kBlastn, refused, {"filtering_db", "NAME", kNoRepeatMasks}},
    {kBlastn, refused, {"window_masker_taxid", "N", kNoRepeatMasks}},
    {kBlastn, refused, {"window_masker_db", "FILE", kNoRepeatMasks}},
    {kSearchPrograms, refused, {"best_hit_overhang", "X", kNoBestHits}},
    {kSearchPrograms, refused, {"best_hit_score_edge", "X", kNoBestHits}},
    {kSearchPrograms, refused, {"subject_besthit", "", kNoBestHits}},
    {kSearchPrograms, refused, {"sorthits", "N", kOneOrder}},
    {kSearchPrograms, refused, {"sorthsps", "N", kOneOrder}},
    {kTblastn, refused, {"in_pssm", "FILE", "Queries are sequences, not profiles."}},
    {kSearchPrograms, refused, {"import_search_strategy", "FILE", kNoStrategies}},
    {kSearchPrograms, refused, {"export_search_strategy", "FILE", kNoStrategies}},
    {kSearchPrograms, refused, {"remote", "", kNoNetwork}},
    {kSearchPrograms, refused, {"entrez_query", "TEXT", kNoNetwork}},

    {kMakeblastdb, supported, {"in", "FILES", "Inputs, separated by blanks. Default: stdin."}},
    {kMakeblastdb, supported, {"input_type", "fasta|blastdb", "ASN.1 is refused. Default: fasta."}},
    {kMakeblastdb, supported, {"dbtype", "nucl|prot", "Required."}},
    {kMakeblastdb,
     supported,
     {"out", "NAME", "The files' names without their extensions. Default: the input's."}},
    {kMakeblastdb, supported, {"title", "TEXT", "Default: the input's name."}},
    {kMakeblastdb,
     supported,
     {"parse_seqids", "", "Read IDs as NCBI's; refuse repeated and malformed ones."}},
    {kMakeblastdb,
     supported,
     {"blastdb_version", "4|5", "Chooses which placeholder files are left. Default: 5."}},
    {kMakeblastdb, supported, {"logfile", "FILE", "Gets the report that otherwise goes to stdout."}},
    {kMakeblastdb, supported, {"taxid", "N", "Only 0, which means none: Strandline has no taxonomy."}},
    {kMakeblastdb, accepted, {"hash_index", "", "Nothing here looks sequences up by their hash."}},
    {kMakeblastdb, accepted, {"max_file_sz", "SIZE", "A database is one file."}},
    {kMakeblastdb, refused, {"taxid_map", "FILE", kNoTaxonomy}},
    {kMakeblastdb, refused, {"mask_data", "FILES", kNoStoredMasks}},
    {kMakeblastdb, refused, {"mask_id", "IDS", kNoStoredMasks}},
    {kMakeblastdb, refused, {"mask_desc", "TEXT", kNoStoredMasks}},
    {kMakeblastdb, refused, {"gi_mask", "", kNoStoredMasks}},
    {kMakeblastdb, refused, {"gi_mask_name", "NAMES", kNoStoredMasks}},

    {kBlastdbcmd, supported, {"dbtype", "guess|nucl|prot", "Default: guess."}},
    {kBlastdbcmd, supported, {"info", "", "Describe the database."}},
    {kBlastdbcmd, supported, {"entry", "IDS", "IDs separated by commas, or all."}},
    {kBlastdbcmd, supported, {"entry_batch", "FILE", "One ID a line, perhaps with a range and a strand."}},
    {kBlastdbcmd, supported, {"range", "FROM-TO", "Print only this part of each entry."}},
    {kBlastdbcmd, supported, {"strand", "plus|minus", "Default: plus."}},
    {kBlastdbcmd,
     supported,
     {"outfmt", "FORMAT",
      "Text with %f, %s, %a, %i, %g, %o, %t and %l; taxonomy prints 0 or N/A. Default: %f."}},
    {kBlastdbcmd, supported, {"line_length", "N", "Letters in a line of FASTA. Default: 80."}},
    {kBlastdbcmd, supported, {"long_seqids", "", "Print IDs with their kind, as in lcl|name."}},
    {kBlastdbcmd, supported, {"ctrl_a", "", "Join the headers of one entry by Ctrl-A, not by ' >'."}},
    {kBlastdbcmd, supported, {"target_only", "", "Print only the header of the ID that was asked for."}},
    {kBlastdbcmd, supported, {"get_dups", "", "Print every entry with an ID, not only the first."}},
    {kBlastdbcmd, supported, {"list", "FOLDER", "List the databases in a folder."}},
    {kBlastdbcmd, supported, {"recursive", "", "List those in its subfolders too."}},
    {kBlastdbcmd,
     supported,
     {"list_outfmt", "FORMAT", "Text with %f, %p, %t, %d, %l, %n, %U and %v. Default: '%f %p'."}},
    {kBlastdbcmd, supported, {"show_blastdb_search_path", "", "Print the folders in which -db is sought."}},
    {kBlastdbcmd, accepted, {"remove_redundant_dbs", "", "The volumes of an alias are never listed."}},
    {kBlastdbcmd, accepted, {"exact_length", "", "Lengths are always exact."}},
    {kBlastdbcmd, refused, {"tax_info", "", kNoTaxonomy}},
    {kBlastdbcmd, refused, {"ipg", "N", kNoGroups}},
    {kBlastdbcmd, refused, {"ipg_batch", "FILE", kNoGroups}},
    {kBlastdbcmd, refused, {"mask_sequence_with", "ID", kNoStoredMasks}},
});

}  // namespace

std::span<const BlastFlag> blast_flags() { return kFlags; }

}  // namespace strandline
