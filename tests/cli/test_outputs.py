"""Formats by name, several outputs of one search, and whole subjects in a column."""

import os
import subprocess

from cli_case import BASES, RESIDUES, CliCase
from example_case import ROOT

SEARCH = ["search", "-q", "q.fa", "-d", "d.fa", "--device", "cpu", "--quiet"]


class OutputCase(CliCase):
    def setUp(self):
        super().setUp()
        protein = self.letters(RESIDUES, 100)
        self.subjects = {f"s{every}": self.mutated(protein, RESIDUES, every) for every in (4, 7, 9)}
        self.fasta("q.fa", q=protein, lonely=self.letters(RESIDUES, 50))
        self.fasta("d.fa", **self.subjects)

    def alone(self, outfmt, *options):
        return self.strandline(*SEARCH, "--outfmt", outfmt, *options).stdout.encode()


class NameTest(OutputCase):
    def test_names_equal_their_numbers(self):
        for name, number in [
            ("tsv", "6"),
            ("csv", "10"),
            ("xml", "5"),
            ("json", "15"),
            ("pairwise", "0"),
            ("tsv std -evalue qlen", "6 std -evalue qlen"),
        ]:
            self.assertEqual(self.alone(name), self.alone(number))

    def test_words_that_a_format_does_not_take(self):
        self.assert_fails(1, "takes no columns", *SEARCH, "--outfmt", "paf qlen")
        self.assert_fails(1, "one of the words query, subject, not 'qlen'", *SEARCH, "--outfmt", "bed qlen")
        self.assert_fails(1, "not 'query subject'", *SEARCH, "--outfmt", "gff query subject")

    def test_blasts_names_take_neither_the_formats_nor_the_columns(self):
        blastp = ["blastp", "-query", "q.fa", "-subject", "d.fa", "-evalue", 1e-9, "-outfmt"]
        for name in ["tsv", "pairwise", "paf", "bed", "gff"]:
            self.assert_fails(1, "is not supported; choose from 0 (pairwise)", *blastp, name)
        self.assertEqual(self.strandline(*blastp, "6 cigar qseqid qstrand full_sseq").stdout, "q\n" * 3)

    def test_an_ending_gets_a_hint(self):
        for ending, name in [("csv", "csv"), ("paf", "paf"), ("bed", "bed"), ("gff3", "gff")]:
            self.assertIn(f"--outfmt {name}?", self.strandline(*SEARCH, "-o", f"hits.{ending}").stderr)


class AlsoTest(OutputCase):
    def test_each_file_is_what_a_search_of_its_own_writes(self):
        files = {"page": "html", "a:b": "tsv qseqid full_sseq", "colons": "csv delim=:", "x.gff": "gff query"}
        also = [word for name, outfmt in files.items() for word in ["--also", f"{outfmt}:{name}"]]
        done = self.strandline(*SEARCH, "-o", "hits", *also, "--also", "table:-")
        self.assertEqual(done.stdout.encode(), self.alone("table"))
        for name, outfmt in (files | {"hits": "tsv"}).items():
            if outfmt == "html":  # It may quote the command line.
                self.assertRegex(self.read(name).decode(), r"(?s)s7.*</html>")
            else:
                self.assertEqual(self.read(name), self.alone(outfmt))

    def test_align_takes_it(self):
        shown = self.strandline("align", "q.fa", "d.fa", "--also", "paf:x").stdout
        self.assertIn("Sbjct: s9", shown)
        self.assertEqual(
            self.read("x").decode(), self.strandline("align", "q.fa", "d.fa", "--outfmt", "paf").stdout
        )

    def test_options_reach_the_formats_that_take_them(self):
        flags, thinning = ["--header", "--no-hit-rows"], ["--max-rows", 2]
        also = ["--also", "csv:c", "--also", "afa:a"]
        self.assertEqual(self.alone("bed", *also, *flags, *thinning), self.alone("bed"))
        self.assertEqual(self.read("c"), self.alone("csv", *flags))
        self.assertEqual(self.read("a"), self.alone("afa", *thinning))
        self.assert_fails(1, "are for --outfmt", *SEARCH, "--outfmt", "bed", "--also", "xml:x", "--header")
        self.assert_fails(1, "are for --outfmt", *SEARCH, "--also", "xml:x", *thinning)

    def test_a_deep_alignment_lifts_the_default_of_top(self):
        self.write_fasta("d.fa", [(f"s{i}", self.subjects["s9"]) for i in range(520)])
        self.assertEqual(self.alone("tsv", "--also", "a3m:a/", "--max-rows", 510).count(b"\n"), 510)
        self.assertEqual(self.read("a/q.a3m").count(b">"), 510)

    def test_folders_can_be_shared(self):
        done = self.strandline(*SEARCH, "-o", "out/q.bed", "--also", "bed:out/", "--also", "paf:out/")
        self.assertIn("out/q.bed: is in use", done.stderr)
        for name, outfmt in [("q.bed", "tsv"), ("q_2.bed", "bed"), ("q.paf", "paf")]:
            self.assertEqual(self.read(f"out/{name}"), self.alone(outfmt))

    def test_a_tilde_is_the_home_folder(self):
        (self.folder / "home").mkdir()
        self.assertEqual(
            self.start(*SEARCH, "-o", "hits", "--also", "bed:~/x", env=os.environ | {"HOME": "home"}).wait(),
            0,
        )
        self.assertEqual(self.read("home/x"), self.alone("bed"))

    def test_mistakes_are_refused_before_the_search(self):
        for status, message, words in [
            (1, "must be FORMAT:FILE", ["--also", "hits.html"]),
            (1, "must be FORMAT:FILE", ["--also", "html:"]),
            (1, "'htm' is not supported", ["--also", "htm:x"]),
            (1, "--also and the hits cannot both go to x", ["-o", "x", "--also", "bed:./x"]),
            (1, "cannot both go to -", ["--also", "bed:-"]),
            (1, "--also and another --also", ["--also", "bed:x", "--also", "paf:x"]),
            (1, "cannot both go to x/", ["-o", "x/", "--also", "7:x/"]),
            (1, "--stats and --also", ["--also", "bed:x", "--stats", "x"]),
            (1, "is the journal", ["-o", "x", "--resume", "--also", "bed:x.resume"]),
            (1, "d.fa: is an input", ["--also", "bed:d.fa"]),
            (1, "only alignments of DNA", ["-o", "x/", "--also", "sam:y"]),
            (4, "absent/y", ["-o", "x", "--also", "bed:absent/y"]),
        ]:
            self.assert_fails(status, message, *SEARCH, *words)

    def test_a_failure_of_one_replaces_no_other(self):
        for name in ["first", "last"]:
            (self.folder / name).write_text("older")
        self.assert_fails(
            4, "/dev/full", *SEARCH, "-o", "first", "--also", "xml:/dev/full", "--also", "bed:last"
        )
        self.assertEqual([self.read("first"), self.read("last")], [b"older"] * 2)


class WholeSubjectTest(OutputCase):
    def test_from_joined_databases_and_a_part_of_them(self):
        volumes = ROOT / "tests" / "databases" / "blast" / "volumes"
        self.strandline("get", volumes, "--all", "-o", "all.fa")
        self.strandline("makedb", "d.fa", "-o", "d.sdb")
        (self.folder / "q.fa").write_bytes(self.read("all.fa") + self.read("d.fa"))
        (self.folder / "ids").write_text("s7\n")
        rows = self.find("slen sseq full_sseq", "-d", volumes, "--exclude-ids", "ids", db="d.sdb")
        self.assertGreater(len(rows), 6)
        for length, aligned, whole in map(str.split, rows):
            self.assertEqual(len(whole), int(length))
            self.assertIn(aligned.replace("-", ""), whole)

    def test_in_any_place_of_a_row(self):
        letters = self.subjects["s9"]
        rows = self.alone("csv full_sseq qseqid full_sseq", "--top", 1, "--no-hit-rows")
        self.assertEqual(rows.decode(), f"{letters},q,{letters}\nNA,lonely,NA\n")
        self.assertEqual(self.alone("csv delim=A full_sseq", "--top", 1).decode(), f'"{letters}"\n')

    def test_rows_of_a_chromosome_are_not_held_in_memory(self):
        gene, copies = self.letters(BASES, 200), 150
        chromosome = "".join(gene + self.letters(BASES, 7000) for _ in range(copies)) + "NRY"
        self.fasta("q.fa", q=gene)
        self.fasta("d.fa", chromosome=chromosome.lower())
        peaks = []
        for column, text in [("sseqid", "chromosome"), ("full_sseq", chromosome)]:
            process = self.start(
                *SEARCH, "--fastest", "--threads", 2, "--outfmt", f"tsv {column}", stdout=subprocess.PIPE
            )
            self.assertEqual(sum(line.decode() == text + "\n" for line in process.stdout), copies)
            peaks.append(os.wait4(process.pid, 0)[2].ru_maxrss * 1024)
        if "STRANDLINE_SANITIZED" not in os.environ:
            self.assertLess(peaks[1] - peaks[0], copies * len(chromosome) // 5)
