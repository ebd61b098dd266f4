"""Help, suggestions, the man page, completion and the generated parts of the docs."""

import shlex
from pathlib import Path

from cli_case import BASES, RESIDUES, CliCase
from example_case import ROOT, STRANDLINE

COMMANDS = ["makedb", "search", "classify", "align", "info", "get", "devices", "help"]
BUILD = Path(STRANDLINE).parent


class ManualTest(CliCase):
    def test_overview_and_version(self):
        overview = self.strandline("--help").stdout
        for command in [*COMMANDS, "serve", "blastp", "makeblastdb"]:
            self.assertIn(f"\n  {command} ", overview)
        self.assertEqual(self.strandline("help").stdout, overview)
        self.assertIn(overview, self.strandline(status=1).stderr)
        self.assertRegex(self.strandline("--version").stdout, r"\Astrandline \d+\.\d+\.\d+\n\Z")

    def test_the_examples_in_the_help_run(self):
        protein, gene = self.letters(RESIDUES, 80), self.letters(BASES, 200)
        for name in ["proteins.fa.gz", "nr", "queries.fa"]:
            self.fasta(name, P12345=protein, Q9XYZ1=protein[5:])
        for name in [
            "gene.fa",
            "genes.fa",
            "genome.fa",
            "contigs.fa",
            "amplicons.fa",
            "primers.fa",
            "reads.fq.gz",
        ]:
            self.fasta(name, gene=gene)
        self.write_fasta(
            "uniprot_sprot.fasta.gz", [("P12345 OX=562", protein), ("Q9XYZ1 OX=9606", protein[5:])]
        )
        self.write_fasta("16s.fa", [("gene Bacteria;Firmicutes", gene)])
        (self.folder / "taxdump").symlink_to(ROOT / "tests" / "databases" / "taxonomy")
        for command in COMMANDS:
            text = self.strandline(command, "--help").stdout
            self.assertEqual(self.strandline("help", command).stdout, text)
            examples = [line for line in text.partition("Examples:\n")[2].splitlines() if "#" not in line]
            self.assertTrue(examples, command)
            for example in examples:
                self.run_command("bash", "-c", f'PATH={shlex.quote(str(BUILD))}:"$PATH"; {example}')

    def test_mistakes_get_a_suggestion(self):
        self.assert_fails(1, "did you mean 'search'?", "serach")
        self.assert_fails(1, "see 'strandline --help'", "xyzzy")
        for typed, meant in [
            ("--evlaue", "evalue"),
            ("--thr", "threads"),
            ("-query", "query"),
            ("--top_=3", "top"),
            ("--max-target-seqs", "top"),
            ("--perc_identity", "min-identity"),
        ]:
            self.assert_fails(1, f"did you mean --{meant}?", "search", typed, "1")
        self.assert_fails(1, "--help lists the options", "search", "--zzzzzz")

    def test_wrong_values_are_named(self):
        search = ["search", "-q", "q", "-d", "d"]
        for option, value in [
            ("--top", "-1"),
            ("--top", "1.5"),
            ("--evalue", "nan"),
            ("--evalue", "1e-3x"),
            ("--threads", "0"),
            ("--min-identity", "101"),
            ("--memory", "512"),
            ("--gpu-memory", "2X"),
            ("--gpus", "0,a"),
            ("--device", "tpu"),
            ("--gpu-arithmetic", "float"),
            ("--comp-stats", "3"),
            ("--match", "99999999999"),
        ]:
            self.assert_fails(1, f"{option} must be", *search, option, value)
        self.assert_fails(1, "--top is given twice", *search, "--top", 1, "--top", 2)
        self.assert_fails(1, "--top", *search, "--top")
        self.assert_fails(1, "--output needs a value, but --quiet follows it", *search, "-o", "--quiet")
        self.assert_fails(1, "in one pair of quotes", *search, "--outfmt", 6, "qseqid")
        self.assert_fails(1, "--db is required", *search[:3])
        self.assert_fails(1, "unexpected argument 'extra'", *search, "extra")
        self.assert_fails(1, "too few arguments", "align", "a")
        self.assert_fails(1, "--word-size needs --fast", *search, "--word-size", 9)
        self.assert_fails(1, "are for --outfmt 6", *search, "--header", "--outfmt", "sam")
        self.assert_fails(1, "cannot be used together", *search, "--ungapped", "--gap-open", 3)

    def test_the_docs_hold_the_tables(self):
        for page, kind in [("options.md", "markdown"), ("blast.md", "blast-markdown")]:
            table = self.strandline("help", "--format", kind).stdout
            text = (ROOT / "docs" / page).read_text()
            self.assertTrue(table in text, f"docs/{page} differs from: strandline help --format {kind}")

    def test_the_man_page_is_built(self):
        page = (BUILD / "strandline.1").read_text()
        self.assertTrue(page.startswith(".TH STRANDLINE 1"))
        self.assertIn(r"\-\-gpu\-memory SIZE", page)
        self.assertIn(".SH EXIT STATUS", page)

    def test_completion(self):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _strandline; echo "${COMPREPLY[*]}"'
        for words, offered in [
            (["se"], "search serve"),
            (["search", "--gap"], "--gap-open --gap-extend"),
            (["search", "--device", ""], "auto cpu gpu"),
            (["search", "-q", "some"], ""),
            (["blastn", "-perc"], "-perc_identity"),
        ]:
            done = self.run_command("bash", "-c", script, BUILD / "strandline.bash", "strandline", *words)
            self.assertEqual(done.stdout.strip(), offered)
