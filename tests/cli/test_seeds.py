"""--fast, --faster, --fastest and --check-recall, and the advice to use them."""

import itertools
import json
import os
import subprocess
from unittest import mock

from cli_case import BASES, RESIDUES, CliCase, gene_of, reverse_complement
from example_case import PROTEINS, QUERIES

LEVELS = ["fast", "faster", "fastest"]
COLUMNS = "qseqid sseqid qframe sframe qstart qend sstart send score bitscore evalue btop"


def pairs_of(rows):
    return {tuple(row.split()[:2]) for row in rows}


class SeedCase(CliCase):
    def stats(self):
        return json.loads(self.read("stats.json"))


class ProteinSeeds(SeedCase):
    """Each query has a near relative, and one with every other letter changed, which no seed can match."""

    def setUp(self):
        super().setUp()
        queries = {f"q{i}": self.letters(RESIDUES, 200 + 20 * i) for i in range(6)}
        subjects = {f"near_{name}": self.mutated(letters, RESIDUES, 25) for name, letters in queries.items()}
        subjects |= {f"mid_{name}": self.mutated(letters, RESIDUES, 4) for name, letters in queries.items()}
        subjects |= {f"far_{name}": self.unlike(letters) for name, letters in queries.items()}
        for name, proteins in (("q", queries), ("d", subjects)):
            self.fasta(f"{name}.faa", **proteins)
            self.fasta(f"{name}.fna", **{key: reverse_complement(gene_of(p)) for key, p in proteins.items()})
        self.near_pairs = {(name, f"near_{name}") for name in queries}

    def unlike(self, protein):
        return "".join(
            ("P" if letter != "P" else "G") if i % 2 else letter for i, letter in enumerate(protein)
        )

    def test_the_rows_are_some_of_the_exact_rows(self):
        for mode, query, db, options in [
            ("blastp", "q.faa", "d.faa", []),
            ("blastx", "q.fna", "d.faa", []),
            ("tblastn", "q.faa", "d.fna", []),
            ("tblastx", "q.fna", "d.fna", ["--translate"]),
        ]:
            options += ["--top", 0, "--evalue", 10, "--mask", "none", "--stats", "stats.json"]
            exact = self.find(COLUMNS, *options, query=query, db=db)
            self.assertEqual([self.stats()[key] for key in ("exact", "seeds")], [True, None])
            for level in LEVELS:
                with self.subTest(mode=mode, level=level):
                    rows = self.find(COLUMNS, f"--{level}", *options, query=query, db=db)
                    self.assertEqual(rows, [row for row in exact if row in rows])
                    self.assertLessEqual(self.near_pairs, pairs_of(rows))
                    self.assertLess(pairs_of(rows), pairs_of(exact))
                    stats = [self.stats()[key] for key in ("mode", "exact", "seeds", "word_size")]
                    self.assertEqual(stats, [mode, False, level, None])

    def test_the_fast_tasks_of_blast(self):
        for program, query, db in [
            ("blastp", "q.faa", "d.faa"),
            ("blastx", "q.fna", "d.faa"),
            ("tblastn", "q.faa", "d.fna"),
        ]:
            command = [program, "-query", query, "-subject", db, "-seg", "no", "-outfmt", f"6 {COLUMNS}"]
            fast = ["-task", f"{program}-fast"]
            plain, seeded, exact = (
                self.strandline(*command, *flags).stdout.splitlines()
                for flags in ([], fast, [*fast, "-exact"])
            )
            self.assertEqual(exact, plain)
            self.assertLess(set(seeded), set(plain))
            self.assertLessEqual(self.near_pairs, pairs_of(seeded))

    def test_the_closing_line_names_the_level(self):
        done = self.strandline("search", "-q", "q.faa", "-d", "d.faa", "--device", "cpu", "--faster")
        self.assertIn(" (by seeds, --faster): ", done.stderr)

    def test_a_gpu_may_be_asked_for(self):
        for query, db, *options in [
            ("q.faa", "d.faa"),
            ("q.faa", "d.fna"),
            ("q.fna", "d.fna", "--translate"),
        ]:
            search = ["search", "-q", query, "-d", db, "--fast", "--gpus", 99, *options]
            self.assertIn("using the CPU", self.strandline(*search).stderr)
            self.assert_fails(6, "", *search, "--device", "gpu")


class RealProteins(SeedCase):
    def rows(self, *options):
        return self.find(COLUMNS, *options, query=QUERIES, db=PROTEINS)

    def test_threads_and_memory_change_nothing(self):
        for level in LEVELS:
            one = self.rows(f"--{level}", "--threads", 1)
            self.assertTrue(one)
            self.assertEqual(self.rows(f"--{level}", "--threads", 7), one)
            self.assertEqual(self.rows(f"--{level}", "--memory", "1M"), one)

    def test_a_short_list_is_the_start_of_the_whole_one(self):
        options = ["--fast", "--max-hsps", 1, "--evalue", 10]
        by_query = itertools.groupby(self.rows(*options, "--top", 0), lambda row: row.split()[0])
        lists = [list(rows) for _, rows in by_query]
        self.assertGreater(max(map(len, lists)), 20)
        for top in (1, 3, 10):
            self.assertEqual(self.rows(*options, "--top", top), [row for rows in lists for row in rows[:top]])

    def test_recall_is_the_share_of_the_exact_hits(self):
        for limits in (["--evalue", 10], ["--evalue", 10, "--top", 35]):
            seeded = self.rows("--fastest", *limits)
            self.assertEqual(
                self.rows("--fastest", *limits, "--check-recall", 9, "--stats", "stats.json"), seeded
            )
            exact = pairs_of(self.rows(*limits))
            found = exact & pairs_of(seeded)
            self.assertLess(0, len(found))
            self.assertLess(len(found), len(exact))
            expected = {
                "recall": len(found) / len(exact),
                "recall_queries": 5,
                "recall_exact_hits": len(exact),
                "recall_found_hits": len(found),
            }
            self.assertEqual({key: self.stats()[key] for key in expected}, expected)


class DnaSeeds(SeedCase):
    SEARCH = ("search", "-q", "q.fa", "-d", "d.fa")

    def setUp(self):
        super().setUp()
        self.gene = gene = self.letters(BASES, 300)
        self.fasta("q.fa", q=gene)
        self.fasta("d.fa", **{f"run{n}": self.mutated(gene, BASES, n + 1) for n in (28, 27, 16, 15, 11, 10)})

    def test_the_levels_are_word_sizes(self):
        for options, shortest_run in [
            (["--fast"], 11),
            (["--faster"], 16),
            (["--fastest"], 28),
            (["--fastest", "--word-size", 15], 15),
        ]:
            subjects = self.find("sseqid", *options, "--max-hsps", 1, "--stats", "stats.json")
            self.assertEqual(min(int(name.removeprefix("run")) for name in subjects), shortest_run)
            stats = [self.stats()[key] for key in ("exact", "seeds", "word_size")]
            self.assertEqual(stats, [False, options[0].removeprefix("--"), shortest_run])

    def test_no_gpu_is_started(self):
        done = self.strandline(*self.SEARCH, "--faster", "--gpus", 99)
        self.assertRegex(done.stderr, r"\Astrandline: searched .* \(by seeds of 16 bases, --faster\): ")
        self.assert_fails(1, "--faster runs on the CPU for DNA", *self.SEARCH, "--faster", "--device", "gpu")

    def test_wrong_options(self):
        for message, *options in [
            ("--fast and --fastest cannot be used together", "--fastest", "--fast"),
            ("--faster and --fastest cannot be used together", "--faster", "--fastest"),
            ("--check-recall needs --fast", "--check-recall", 10),
            ("--check-recall must be", "--fast", "--check-recall", 0),
            ("--word-size is for DNA", "--fast", "--word-size", 12, "--translate"),
        ]:
            self.assert_fails(1, message, *self.SEARCH, *options)

    def test_recall_in_the_closing_line(self):
        check = [*self.SEARCH, "--fastest", "--check-recall", 5, "--stats", "stats.json"]
        self.assertRegex(
            self.strandline(*check).stderr,
            r"; recall 16\.6%: the seeds found 1 of 6 exact hits in a sample of 1 query\n\Z",
        )
        for queries in ({"q": self.letters(BASES, 100)}, {}):
            self.fasta("q.fa", **queries)
            self.assertIn("; recall unknown", self.strandline(*check).stderr)
            self.assertEqual(
                [self.stats()[key] for key in ("recall", "recall_queries")], [None, len(queries)]
            )

    def test_the_sample_stands_for_all_queries(self):
        """Seeds find only the hits of the first half."""
        self.fasta("d.fa", d=self.gene)
        copies = [self.gene] * 500 + [self.mutated(self.gene, BASES, 20)] * 500
        queries = self.write_fasta("q.fa", [(f"q{i}", letters) for i, letters in enumerate(copies)])
        check = ["search", "-d", "d.fa", "--fastest", "--check-recall", 100, "--stats", "stats.json"]
        self.strandline(*check, "-q", "q.fa", "--threads", 1)
        stats = self.stats()
        self.assertEqual(stats["recall_exact_hits"], 100)
        self.assertAlmostEqual(stats["recall"], 0.5, delta=0.15)
        self.strandline(*check, "-q", "-", "--threads", 3, stdin=queries.read_text())
        self.assertEqual(self.stats()["recall"], stats["recall"])


class SlowScans(CliCase):
    def first_message(self, *words):
        process = self.start(*words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        message = process.stderr.readline().decode()
        process.kill()
        return message

    @mock.patch.dict(os.environ, CUDA_VISIBLE_DEVICES="")
    def test_the_advice_suits_the_command(self):
        self.fasta("d.fna", d=self.letters(BASES, 1000) * 7000)
        self.fasta("d.faa", d=self.letters(RESIDUES, 1000) * 7000)
        for line, advice in [
            ("search -q d.fna -d d.fna --device cpu --threads 1", "--fast, --faster and --fastest are"),
            ("search -q d.faa -d d.faa --device cpu --threads 1", "--fast, --faster and --fastest are"),
            ("blastp -query d.faa -subject d.faa", "-task blastp-fast is"),
            ("tblastn -query d.faa -subject d.fna -exact", "-task tblastn-fast without -exact is"),
            ("blastn -query d.fna -subject d.fna -exact", "the search without -exact is"),
        ]:
            self.assertRegex(
                self.first_message(*line.split()), rf"full scan will take about \d.*; {advice} far"
            )
