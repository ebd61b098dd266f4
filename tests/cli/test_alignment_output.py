"""Multiple alignments as other programs read them, and outputs with a file for each query."""

import io
import json
import resource
import subprocess

from Bio import AlignIO
from cli_case import BASES, RESIDUES, CliCase, gene_of, reverse_complement
from example_case import PROTEINS, QUERIES, read_fasta

SEARCH = ["search", "-q", "q.fa", "-d", "d.fa", "--device", "cpu", "--quiet"]


class MultipleAlignmentTest(CliCase):
    def setUp(self):
        super().setUp()
        self.protein = self.letters(RESIDUES, 120)
        self.fasta("q.fa", query=self.protein)

    def rows(self, *options):
        lines = self.strandline(*SEARCH, "--outfmt", "a3m", *options).stdout.splitlines()
        return {header[1:]: row for header, row in zip(lines[::2], lines[1::2], strict=True)}

    def test_rows_are_the_subjects_letters(self):
        subjects = {title.split()[0]: letters for title, letters in read_fasta(PROTEINS)}
        text = self.search("-q", QUERIES, "-d", PROTEINS, "--outfmt", "sto")
        alignments = list(AlignIO.parse(io.StringIO(text), "stockholm"))
        for alignment, (title, letters) in zip(alignments, read_fasta(QUERIES), strict=True):
            self.assertEqual(alignment[0].id, title.split()[0])
            self.assertEqual(str(alignment[0].seq).replace("-", ""), letters)
            self.assertGreater(len(alignment), 5)
            for row in alignment[1:]:
                part = subjects[row.name][row.annotations["start"] - 1 : row.annotations["end"]]
                self.assertEqual(str(row.seq).replace("-", "").upper(), part)

    def test_odd_text_is_read_by_hmmbuild_and_biopython(self):
        self.write_fasta("q.fa", [("#=GF \u00a0", self.protein), ("// alone", self.letters(RESIDUES, 50))])
        relative = self.protein[:40] + "WW*W" + self.protein[40:70] + "*" + self.protein[71:]
        titles = ["//", "#=GC RF", "same", "same", "a\u2003b c\x0bd\u2028//", "x" * 5000]
        self.write_fasta("d.fa", [(title, relative) for title in titles])
        self.strandline(*SEARCH, "--outfmt", "sto", "-o", "a.sto")
        self.assertEqual([len(rows) for rows in AlignIO.parse(self.folder / "a.sto", "stockholm")], [7, 1])
        self.run_command("hmmbuild", "--amino", "default.hmm", "a.sto")
        self.run_command("hmmbuild", "--amino", "--hand", "a.hmm", "a.sto")
        self.assertRegex(
            self.read("a.hmm").decode(), r"(?s)NAME  _#=GF\nLENG  120\n.*NAME  _//\n.*LENG  50\n"
        )
        self.strandline(*SEARCH, "--outfmt", "afa", "-o", "afa/")
        self.assertEqual(AlignIO.read(self.folder / "afa/__GF.afa", "fasta").get_alignment_length(), 124)

    def test_translated_subjects_have_ranges_in_bases(self):
        gene = gene_of(self.protein)
        self.fasta("d.fa", plus="A" + gene, minus=reverse_complement(gene[30:]) + "CC")
        expected = {
            "query": self.protein,
            "plus/2-361": self.protein,
            "minus/330-1": "-" * 10 + self.protein[10:],
        }
        self.assertEqual(self.rows(), expected)

    def test_each_format_is_read_back_as_the_same_profiles(self):
        hits = set()
        for name in ["a3m", "sto", "afa"]:
            self.strandline("search", "-q", QUERIES, "-d", PROTEINS, "--outfmt", name, "-o", "rows")
            hits.add(self.search("-q", "rows", "--query-type", "msa", "-d", PROTEINS))
        self.assertEqual(len(hits), 1)
        self.assertEqual(len({line.split()[0] for line in hits.pop().splitlines()}), 5)

    def test_thinning(self):
        far = self.mutated(self.protein, RESIDUES, 4)
        self.fasta(
            "d.fa", copy=self.protein, twin=far, far=far, farther=self.mutated(self.protein, RESIDUES, 3)
        )
        for options, names in [
            (["--max-pair-identity", 100], "query copy far twin farther"),
            (["--max-pair-identity", 90], "query far farther"),
            (["--max-pair-identity", 90, "--max-rows", 2], "query far"),
            (["--max-rows", 2], "query copy"),
            (["--max-rows", 1], "query"),
        ]:
            self.assertEqual([name.partition("/")[0] for name in self.rows(*options)], names.split())

    def test_max_rows_lifts_the_default_of_top(self):
        self.write_fasta("d.fa", [(f"s{i}", self.protein) for i in range(600)])
        self.assertEqual(len(self.rows()), 501)
        self.assertEqual(len(self.rows("--max-rows", 550)), 550)
        self.assertEqual(len(self.rows("--max-rows", 550, "--top", 7)), 8)

    def test_mistakes(self):
        self.fasta("d.fa", subject=self.protein)
        for option in ["--max-rows", "--max-pair-identity"]:
            self.assert_fails(1, "are for --outfmt a3m, sto and afa", *SEARCH, option, 5)
        self.assert_fails(1, "--max-rows must be", *SEARCH, "--outfmt", "a3m", "--max-rows", 0)
        for name in ["a3m", "sto", "afa"]:
            self.assertIn(
                f"did you mean --outfmt {name}?", self.strandline(*SEARCH, "-o", f"a.{name}").stderr
            )
        done = self.strandline(*SEARCH, "--outfmt", "a3m", "--max-pair-identity", 0.9)
        self.assertIn("did you mean 90?", done.stderr)
        self.fasta("q.fa", gene=self.letters(BASES, 200))
        for output in ["new", "new/"]:
            self.assert_fails(1, "are for protein queries", *SEARCH, "--outfmt", "sto", "-o", output)


class FolderTest(CliCase):
    def setUp(self):
        super().setUp()
        self.gene = self.letters(BASES, 200)
        self.fasta("d.fa", subject=self.gene)
        self.fasta("q.fa", one=self.gene, two=self.letters(BASES, 200))

    def listed(self, folder):
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def test_each_file_is_a_whole_report(self):
        endings = {"0": "txt", "5": "xml", "7": "tsv", "10": "csv", "15": "json", "table": "txt"}
        for name, ending in {**endings, "sam": "sam", "bam": "bam", "html": "html"}.items():
            self.strandline(*SEARCH, "--outfmt", name, "-o", f"new/{name}/")
            self.assertEqual(self.listed(f"new/{name}"), [f"one.{ending}", f"two.{ending}"])
        self.assertEqual(len(json.loads(self.read("new/15/two.json"))["BlastOutput2"]), 1)
        self.assertEqual(self.run_command("samtools", "view", "-c", "new/bam/one.bam").stdout, "1\n")
        whole = self.strandline(*SEARCH, "--outfmt", 10).stdout
        self.assertEqual(self.read("new/10/one.csv").decode(), whole)
        self.assertEqual(self.read("new/10/two.csv"), b"")

    def test_names_are_safe_and_unique(self):
        names = {
            "../up": "_._up",
            "/root": "_root",
            ".hidden": "_hidden",
            "-rf": "_rf",
            "sp|P1.2|X": "sp_P1.2_X",
        }
        names |= {"a": "a", "A": "A_2", "a again": "a_3", "a_2": "a_2_2", "n" * 300: "n" * 120}
        self.write_fasta("q.fa", [(title, self.gene) for title in names])
        self.strandline(*SEARCH, "-o", "out/")
        self.assertEqual(self.files(), ["d.fa", "out", "q.fa"])
        self.assertEqual(self.listed("out"), sorted(f"{name}.tsv" for name in names.values()))
        for title, name in names.items():
            self.assertEqual(self.read(f"out/{name}.tsv").decode().split()[0], title.split()[0])

    def test_inputs_and_stats_are_not_replaced(self):
        (self.folder / "one.tsv").write_text("subject\n")
        done = self.strandline(*SEARCH, "--ids", "one.tsv", "--stats", "two.tsv", "-o", "./")
        self.assertIn("one.tsv: is in use", done.stderr)
        self.assertEqual(self.read("one.tsv"), b"subject\n")
        self.assertEqual(self.files(), ["d.fa", "one.tsv", "one_2.tsv", "q.fa", "two.tsv", "two_2.tsv"])

    def test_a_failure_leaves_older_files_whole(self):
        self.write_fasta("q.fa", [("one " + "x" * 20000, self.gene)])
        (self.folder / "old").mkdir()
        (self.folder / "old/one.xml").write_text("older")
        for folder in ["old/", "new/"]:
            process = self.start(
                *SEARCH,
                *["--outfmt", 5, "-o", folder],
                stderr=subprocess.PIPE,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000)),
            )
            self.assertIn(b"one.xml: cannot write", process.communicate()[1])
            self.assertEqual(process.returncode, 4)
        self.assertEqual(self.files(), ["d.fa", "old", "q.fa"])
        self.assertEqual(self.listed("old"), ["one.xml"])
        self.assertEqual(self.read("old/one.xml"), b"older")
        self.assert_fails(4, "cannot make the folder", *SEARCH, "-o", "q.fa/")

    def test_the_rounds_of_a_query_share_its_file(self):
        self.strandline("makedb", PROTEINS, "-o", "db")
        psiblast = ["psiblast", "-query", QUERIES, "-db", "db", "-num_iterations", 2, "-outfmt", 7]
        self.strandline(*psiblast, "-out", "out/")
        self.assertEqual(
            [self.read(f"out/{name}").count(b"# Iteration") for name in self.listed("out")], [2] * 5
        )

    def test_resume_leaves_no_journal(self):
        self.strandline(*SEARCH, "--resume", "-o", "out/")
        self.assertEqual(self.listed("out"), ["one.tsv", "two.tsv"])
