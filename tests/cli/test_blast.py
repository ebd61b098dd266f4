"""The programs under BLAST's names."""

import json
import os
import re
import shutil
import unittest
from pathlib import Path
from unittest import mock

from cli_case import BASES, RESIDUES, CliCase, gene_of, reverse_complement, rows_of
from example_case import ROOT, STRANDLINE

LINKS = Path(STRANDLINE).parent / "blast"
PROGRAMS = ["blastp", "blastn", "blastx", "tblastn", "tblastx", "psiblast", "makeblastdb", "blastdbcmd"]
NCBI_DATABASES = ROOT / "tests" / "databases" / "blast"
NCBI = {name: shutil.which(name) for name in PROGRAMS}
# Ours alone, one that most of BLAST's programs take but do not list, and one of later releases.
UNLISTED = {"exact", "logfile", "no_taxid_expansion"}
HAS_NCBI = all(path and Path(path).resolve().name != "strandline" for path in NCBI.values())


class BlastCase(CliCase):
    def setUp(self):
        super().setUp()
        self.protein = protein = self.letters(RESIDUES, 130)
        self.gene = gene = gene_of(protein)
        self.fasta("q.faa", q=protein)
        self.fasta("q.fna", q=gene)
        self.write_fasta(
            "d.faa",
            [
                ("sp|P12345|AATM_RABIT the same", protein),
                ("WP_000002.1 a part", protein[:60]),
                ("lcl|far changed", self.mutated(protein, RESIDUES, 3)),
            ],
        )
        self.fasta("d.fna", minus="N" * 10 + reverse_complement(gene), far=self.mutated(gene, BASES, 14))

    def blast(self, line, *more, **how):
        """The stdout of a program, called through its link. It must leave stderr empty."""
        program, *words = line.split()
        done = self.run_command(LINKS / program, *words, *more, **how)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def rows(self, line, columns, *more):
        return [" ".join(row) for row in rows_of(self.blast(line, "-outfmt", f"6 {columns}", *more))]


class SearchTest(BlastCase):
    def test_version_and_usage(self):
        for program in PROGRAMS:
            self.assertRegex(self.blast(f"{program} -version"), rf"\A{program}: 2\.12\.0\+\n.*Strandline")
            self.assertRegex(
                self.blast(f"{program} -h"), r"\nDESCRIPTION\n[^\d\n]*Strandline[^\d\n]* 2\.12\.0\+\n"
            )
        self.assertRegex(self.blast("tblastn -help"), r"(?s)-num_threads .*-mt_mode ")
        self.assertEqual(self.strandline("blastn", "-help").stdout, self.blast("blastn -help"))

    def test_each_program_finds_the_gene(self):
        for line, row in [
            ("blastp -query q.faa -subject d.faa", "1 130 1 130"),
            ("blastn -query q.fna -subject d.fna", "1 390 400 11"),
            ("blastx -query q.fna -subject d.faa", "1 390 1 130"),
            ("tblastn -query q.faa -subject d.fna", "1 130 400 11"),
            ("tblastx -query q.fna -subject d.fna", "1 390 400 11"),
        ]:
            self.assertIn(row, self.rows(line, "qstart qend sstart send"))

    def test_the_defaults_are_stdin_and_format_0(self):
        report = self.blast("blastp -subject d.faa", stdin=f">q\n{self.protein}\n")
        self.assertTrue(report.startswith("BLASTP 2.12.0+"))
        self.assertEqual(report.count("\n>"), 3)
        self.assertIn("Composition", report)
        line = "blastp -query q.faa -subject d.faa -num_descriptions 2 -num_alignments 1 -line_length 130"
        report = self.blast(line)
        self.assertEqual((report.count("\n>"), "changed" in report, "a part" in report), (1, True, False))
        self.assertIn(self.protein, report)
        self.assertIn("<html", self.blast(line, "-html"))

    def test_dna_tasks(self):
        for flags, rows in [
            ("", ["minus 390"]),
            ("-task blastn", ["minus 780", "far 640"]),
            ("-task dc-megablast -template_type coding -template_length 16", ["minus 780", "far 640"]),
            ("-task blastn-short -evalue 1e-20", ["minus 390", "far 278"]),
            ("-exact -evalue 1e-20", ["minus 390", "far 306"]),
            ("-word_size 13", ["minus 390", "far 306"]),
            ("-word_size 13 -ungapped -strand plus", ["far 306"]),
            ("-reward 2 -penalty -3 -gapopen 5 -gapextend 2", ["minus 780"]),
            ("-task blastn -perc_identity 95", ["minus 780"]),
            ("-task blastn -min_raw_gapped_score 700", ["minus 780"]),
        ]:
            found = self.rows(f"blastn -query q.fna -subject d.fna {flags}", "sseqid score")
            self.assertEqual([row for row in found if int(row.split()[1]) > 50], rows, flags)

    def test_filters(self):
        for flags, subjects in [
            ("", "P12345 far WP_000002.1"),
            ("-max_target_seqs 2", "P12345 far"),
            ("-num_alignments 1", "P12345"),
            ("-culling_limit 1", "P12345"),
            ("-qcov_hsp_perc 46.6", "P12345 far WP_000002.1"),  # 60 of 130 is 46.15%.
            ("-qcov_hsp_perc 46.7", "P12345 far"),
        ]:
            line = f"blastp -query q.faa -subject d.faa -parse_deflines -evalue=1e-5 -max_hsps 1 {flags}"
            self.assertEqual(self.rows(line, "saccver"), subjects.split(), flags)

    def test_statistics(self):
        line = "blastp -query q.faa -subject d.faa -comp_based_stats F -max_target_seqs 1 -max_hsps 1"
        for flag in ["-dbsize", "-searchsp"]:
            small, large = (float(self.rows(line, "evalue", flag, size)[0]) for size in (10**4, 10**6))
            self.assertAlmostEqual(large / small, 100, delta=1)
        self.assertEqual(
            self.rows(line, "score", "-task", "blastp-short"), self.rows(line, "score", "-matrix", "PAM30")
        )

    def test_masks(self):
        self.fasta("low.fna", low="CAG" * 40)
        self.fasta("low.faa", low="Q" * 40)
        for line, flag, setting in [
            ("blastn -query low.fna -subject low.fna", "-dust", "20 64 1"),
            ("blastn -query low.fna -subject low.fna -task blastn-short", "-dust", "yes"),
            ("blastx -query low.fna -subject low.faa -comp_based_stats 0 -evalue 1e-3", "-seg", "12 2.2 2.5"),
        ]:
            found = [bool(self.rows(line, "sseqid", *more)) for more in ([], [flag, setting], [flag, "no"])]
            self.assertEqual(found, [False, False, True])
        self.fasta("q.fna", q=self.gene.lower())
        self.assertEqual(self.rows("blastn -query q.fna -subject d.fna -lcase_masking", "sseqid"), [])

    def test_locations(self):
        columns = "qstart qend sstart send slen qframe sframe"
        for line, row in [
            ("blastp -query q.faa -subject d.faa -query_loc 5-70 -subject_loc 11-", "11 70 11 70 130 1 1"),
            ("blastn -query q.fna -subject d.fna -subject_loc 101-900", "1 300 400 101 400 1 -1"),
            ("blastx -query q.fna -subject d.faa -query_loc 30-302", "31 300 11 100 130 1 0"),
            ("tblastn -query q.faa -subject d.fna -subject_loc 100-398", "2 100 397 101 400 0 -1"),
        ]:
            self.assertEqual(self.rows(line, columns)[0], row)

    def test_a_location_beyond_a_sequence(self):
        line = "blastp -query d.faa -subject q.faa -evalue 1e-5 -query_loc 61-130"
        done = self.strandline(*line.split(), "-outfmt", "6 qseqid")
        self.assertEqual(done.stdout.split(), ["sp|P12345|AATM_RABIT", "lcl|far"])
        self.assertIn("skipped 'WP_000002.1'", done.stderr)
        self.assert_fails(1, "has 130 letters", *line.split(), "-subject_loc", "131-140")
        line = "blastn -query q.fna -subject d.fna -subject_loc 5-90"
        self.assert_fails(1, "SAM's references", *line.split(), "-outfmt", "17 SR")

    def test_a_final_stop_counts_as_in_blast(self):
        self.fasta("q.faa", q=self.protein + "*")
        line = "blastp -query q.faa -subject q.faa -comp_based_stats 0 -max_hsps 1"
        self.assertEqual(self.rows(line, "qlen slen length"), ["131 131 131"])

    def test_errors_have_blasts_statuses(self):
        for status, message, line in [
            (1, "did you mean -evalue?", "blastp -subject d.faa -evlaue 1"),
            (1, "unknown option -perc_identity", "blastp -subject d.faa -perc_identity 90"),
            (1, "-ipglist is not supported", "blastp -db d -ipglist groups"),
            (1, "-remote is not supported", "blastn -db nt -remote"),
            (1, "'11' is not supported", "blastp -subject d.faa -outfmt 11"),
            (1, "-comp_based_stats must be", "blastp -subject d.faa -comp_based_stats 3"),
            (1, "-ungapped needs", "blastp -subject d.faa -ungapped"),
            (1, "no statistics", "blastp -subject d.faa -gapopen 3 -gapextend 3"),
            (1, "-dust must be", "blastn -subject d.fna -dust maybe"),
            (1, "together", "blastp -subject d.faa -db d"),
            (1, "together", "blastp -subject d.faa -max_target_seqs 1 -num_alignments 1"),
            (1, "absent", "blastp -subject d.faa -query absent"),
            (1, "absent/out", "blastp -subject d.faa -query q.faa -out absent/out"),
            (2, "No alias or index file found for protein database [d.faa]", "blastp -query q.faa -db d.faa"),
            (2, "absent", "blastdbcmd -db absent -info"),
            (1, "-dbtype is required", "makeblastdb -in d.faa"),
            (1, "-out is required", "makeblastdb -dbtype prot"),
        ]:
            self.assert_fails(status, message, *line.split())

    def test_command_lines_of_pipelines(self):
        fast = (
            "-comp_based_stats 0 -seg no -dbsize 10000 -word_size 5 -threshold 21 -window_size 15 -mt_mode 1"
        )
        for line in [
            f"blastp -query q.faa -subject d.faa -task blastp-fast -num_threads 2 {fast}",
            f"blastx -query q.fna -subject d.faa -task blastx-fast -query_gencode 11 {fast}",
            f"tblastn -query q.faa -subject d.fna -task tblastn-fast -db_gencode 11 {fast}",
            "blastn -query q.fna -subject d.fna -ungapped -dust no -word_size 32 -max_target_seqs 100000",
            "blastn -query q.fna -subject d.fna -task blastn -xdrop_gap_final 150 -culling_limit 1",
        ]:
            self.assertEqual(self.rows(line, "pident")[0], "100.000")


class DatabaseTest(BlastCase):
    def test_the_files_that_pipelines_look_for(self):
        before = self.files()
        self.assertIn(
            "added 2 sequences", self.blast("makeblastdb -blastdb_version 4 -dbtype nucl -in d.fna")
        )
        self.assertEqual(set(self.files()) - set(before), {"d.fna.nin", "d.fna.nhr", "d.fna.nsq"})
        self.assertEqual(self.rows("blastn -query q.fna -db d.fna", "sseqid"), ["minus"])
        self.assertEqual(self.blast("makeblastdb -dbtype nucl -in d.fna -out new/d -logfile log"), "")
        endings = sorted(path.suffix for path in (self.folder / "new").iterdir())
        self.assertEqual(endings, [".ndb", ".nhr", ".nin", ".not", ".nsq", ".ntf", ".nto"])
        with mock.patch.dict(os.environ, BLASTDB=f"absent:{self.folder / 'new'}"):
            self.assertEqual(self.rows("blastn -query q.fna -db d", "sseqid"), ["minus"])
        self.assertEqual(self.find("sseqid", query="q.fna", db="new/d"), ["minus", "far"])

    def test_ncbirc_names_folders_of_databases(self):
        self.blast("makeblastdb -dbtype nucl -in d.fna -out kept/d -taxid 0")
        (self.folder / ".ncbirc").write_text("[other]\nBLASTDB=absent\n[blast]\nBLASTDB = kept\n")
        self.assertEqual(self.rows("blastn -query q.fna -db d", "sseqid"), ["minus"])
        self.assertEqual(self.find("sseqid", query="q.fna", db="kept/d.nin"), ["minus", "far"])

    def test_no_warning_where_blast_has_none(self):
        self.blast("makeblastdb -dbtype nucl -out d", stdin=f">empty\n>gapped\n---{self.gene}\n")
        found = self.blast("blastn -db d -outfmt", "6 qseqid sstart", stdin=f"{self.gene}\n")
        self.assertEqual(found, "Query_1\t4\n")

    def test_the_last_to_write_a_name_owns_it(self):
        def copy_ncbi_files():
            for path in NCBI_DATABASES.glob("volumes.*"):
                shutil.copy(path, self.folder)

        copy_ncbi_files()
        theirs = self.blast("blastdbcmd -db volumes -entry all")
        self.blast("makeblastdb -in volumes -input_type blastdb -dbtype prot -out copy")
        self.assertEqual(self.blast("blastdbcmd -db copy -entry all"), theirs)
        self.blast("makeblastdb -in q.faa -dbtype prot -out volumes -blastdb_version 4")
        self.assertEqual(self.blast("blastdbcmd -db volumes -entry all -outfmt %t"), "q\n")
        self.assertEqual(len(list(self.folder.glob("volumes.*"))), 3)
        copy_ncbi_files()
        self.assertEqual(self.blast("blastdbcmd -db volumes -entry all"), theirs)

    def test_parsed_ids_and_lists(self):
        self.blast("makeblastdb -in d.faa -dbtype prot -out d -parse_seqids")
        line = "blastp -query q.faa -db d -evalue 1e-5"
        self.assertEqual(self.rows(line, "sseqid"), ["sp|P12345|AATM_RABIT", "far", "ref|WP_000002.1|"])
        (self.folder / "ids").write_text("# some\nWP_000002\nlcl|far\nunknown\n")
        self.assertEqual(self.rows(line, "sacc", "-seqidlist", "ids"), ["far", "WP_000002"])
        self.assertEqual(self.rows(line, "sacc", "-negative_seqidlist", "ids"), ["P12345"])
        rest = (1).to_bytes(8, "little") + b"\1\0\0\0t\1d" + bytes(8) + b"\6P12345"
        binary = b"\0" + (9 + len(rest)).to_bytes(8, "little") + rest
        (self.folder / "ids").write_bytes(binary)
        self.assertEqual(self.rows(line, "sacc", "-seqidlist", "ids"), ["P12345"])
        (self.folder / "ids").write_bytes(binary[:-1])
        self.assert_fails(1, "damaged", *line.split(), "-seqidlist", "ids")

        make = "makeblastdb -in bad.faa -dbtype prot"
        for ids in [("TWIN", "twin"), ("a|b|c", "d")]:
            self.write_fasta("bad.faa", [(name, self.protein) for name in ids])
            self.assert_fails(1, ids[0], *make.split(), "-out", "d", "-parse_seqids")
            self.blast(make)
        self.assertEqual(len(self.rows(line, "sseqid")), 3)

    def test_ids_that_resemble_those_of_pdb(self):
        self.write_fasta("p.faa", [("gnl|mypdb|abc_1", self.protein), ("lcl|1abc-a", self.protein)])
        self.blast("makeblastdb -in p.faa -dbtype prot -out p -parse_seqids")
        self.assertEqual(self.blast("blastdbcmd -db p -entry 1abc-a -outfmt %o"), "1\n")
        self.assertIn(
            "not found", self.strandline("blastdbcmd", "-db", "p", "-entry", "mypdb:abc", status=1).stderr
        )
        self.assert_fails(1, "one or more IDs", "blastdbcmd", "-db", "p", "-entry", " ")

    def test_every_header_of_a_merged_entry_is_reported(self):
        self.write_fasta("nr.faa", [("XP_000003.1 first\x01XP_000004.1 second", self.protein)])
        self.blast("makeblastdb -in nr.faa -dbtype prot -out nr -parse_seqids")
        pairwise, xml, text = (self.blast(f"blastp -query q.faa -db nr -outfmt {n}") for n in (0, 5, 15))
        self.assertIn("\n>XP_000003.1 first\n XP_000004.1 second\nLength=130\n", pairwise)
        self.assertIn("<Hit_def>first &gt;ref|XP_000004.1| second</Hit_def>", xml)
        hit = json.loads(text)["BlastOutput2"][0]["report"]["results"]["search"]["hits"][0]
        self.assertEqual([name["accession"] for name in hit["description"]], ["XP_000003", "XP_000004"])

    def test_several_databases_are_searched_as_one(self):
        for name, inputs in [("a", "d.faa"), ("b", "q.faa"), ("both", "d.faa q.faa")]:
            self.blast(f"makeblastdb -dbtype prot -out {name}", "-in", inputs)
        line = "blastp -query q.faa -evalue 1e-5"
        self.assertEqual(len(self.rows(line, "std", "-db", "both")), 4)
        self.assertEqual(self.rows(line, "std", "-db", "a b"), self.rows(line, "std", "-db", "both"))

    def test_blastdbcmd(self):
        self.blast("makeblastdb -in d.faa -dbtype prot -out d -parse_seqids -title Three")
        self.blast("makeblastdb -in d.fna -dbtype nucl -out sub/n")
        self.assertIn(
            "Database: Three\n\t3 sequences; 320 total residues\n", self.blast("blastdbcmd -db d -info")
        )
        for flags, text in [
            ("-db d -entry P12345 -range 2-4", f">P12345:2-4 the same\n{self.protein[1:4]}\n"),
            ("-db d -entry far,WP_000002 -outfmt %a/%i/%t/%l/%o", "far/lcl|far/changed/130/2\n"),
            ("-db sub/n -entry minus -range 9-13 -strand minus -line_length 3", ">minus:c13-9\n"),
            ("-db sub/n -entry gnl|BL_ORD_ID|1 -outfmt %t%%", "far%\n"),
            ("-db sub/n -entry_batch - -outfmt %s", f"{self.gene[-3:]}NN\n"),
            ("-list . -recursive -list_outfmt %f:%p:%n", "./d:Protein:3\n./sub/n:Nucleotide:2\n"),
        ]:
            self.assertIn(text, self.blast(f"blastdbcmd {flags}", stdin="minus 9-13 minus\n"))
        done = self.strandline("blastdbcmd", "-db", "d", "-entry", "absent,far", "-outfmt", "%a", status=1)
        self.assertEqual(
            (done.stdout, done.stderr), ("far\n", "blastdbcmd: error: Entry not found: absent\n")
        )


@unittest.skipUnless(HAS_NCBI, "BLAST+ is not installed")
class BesideNcbiTest(BlastCase):
    def ncbi(self, line, **how):
        program, *words = line.split()
        return self.run_command(NCBI[program], *words, **how).stdout

    def test_every_flag_has_a_status(self):
        if "2.12" not in self.ncbi("blastp -version"):
            self.skipTest("the table is that of BLAST+ 2.12")
        for program in PROGRAMS:
            theirs, ours = (
                set(re.findall(r"[\[ ]-(\w+)", run(f"{program} -h"))) for run in (self.ncbi, self.blast)
            )
            self.assertEqual(ours - (UNLISTED - theirs), theirs, program)

    def test_each_can_overwrite_the_others_database(self):
        make, search = (
            "makeblastdb -in d.fna -dbtype nucl",
            "blastn -query q.fna -db d.fna -task blastn -outfmt 6",
        )
        self.blast(make)
        ours = self.blast(search, "-evalue", "1e-5")
        self.assertEqual(self.ncbi(search + " -evalue 1e-5"), ours)
        self.ncbi(make)
        self.assertEqual(self.ncbi(search + " -evalue 1e-5"), ours)
        self.assertEqual(self.blast(search, "-evalue", "1e-5"), ours)
