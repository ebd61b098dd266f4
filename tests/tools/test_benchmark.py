"""tools/benchmark on a small real job, and its checks on hits that are wrong on purpose."""

import shutil
import sys
import unittest
from dataclasses import replace
from pathlib import Path

from example_case import GENES, GENOME, PROTEINS, QUERIES, ROOT, STRANDLINE, ExampleCase, read_fasta

sys.path.insert(0, str(ROOT / "tools"))
from benchmarking import table  # noqa: E402
from benchmarking.checks import Threshold, check_exact, check_heuristic  # noqa: E402
from benchmarking.job import Job, Row  # noqa: E402
from benchmarking.measure import Result, Timing  # noqa: E402
from benchmarking.programs import Scan  # noqa: E402


def needs(*programs):
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {' and '.join(programs)}")


class RealRuns(ExampleCase):
    def benchmark(self, *options, status=0):
        """Returns the cells of the table's rows."""
        command = [sys.executable, ROOT / "tools/benchmark", "--strandline", STRANDLINE, "--work", "work"]
        done = self.run_command(*command, "--threads", "1", "--repeats", "2", *options, status=status)
        self.assertIn("Hardware: ", done.stdout)
        self.commands = done.stderr
        rows = [line.split("|")[1:-1] for line in done.stdout.splitlines() if line.startswith("|")][2:]
        return [[cell.strip() for cell in row] for row in rows]

    @needs("blastp", "parasail_aligner")
    def test_proteins(self):
        ours, threaded, blast, parasail = self.benchmark(
            *("-q", QUERIES, "-d", PROTEINS, "--top", "500", "--ours=", "--ours=--threads 2"),
            *("--peer", "blastp", "--peer", "parasail_aligner"),
        )
        self.assertEqual(ours[:2], ["queries × proteins", "`strandline`"])
        self.assertGreater(float(ours[6]), 0)
        self.assertEqual(threaded[-1], "the same bytes")
        self.assertIn("--top 500 --max-hsps 1 --evalue 0.001 --comp-stats 0", self.commands)
        # One query has a domain twice, and for one subject the two alignments tie.
        self.assertRegex(blast[-1], r"^13[45] of its 135 alignments found .*; 0 pairs score lower")
        self.assertRegex(parasail[-1], r"^135 scores equal, 0 wrong or lost")

    @needs("psiblast", "jackhmmer")
    def test_rounds(self):
        (self.folder / "all.sto").write_text(self.search("-q", QUERIES, "-d", PROTEINS, "--outfmt", "sto"))
        rounds, profiles, *peers = self.benchmark(
            *("--defaults", "--repeats", "1", "-q", QUERIES, "-d", PROTEINS, "--ours=--iterations 2"),
            *("--ours=-q all.sto", "--peer", "psiblast -num_iterations 2", "--peer", "jackhmmer -N 2"),
        )
        self.assertGreater(min(float(rounds[6]), float(profiles[6])), 0)
        self.assertEqual([row[1] for row in peers], ["`psiblast -num_iterations 2`", "`jackhmmer -N 2`"])
        self.assertGreater(len((self.folder / "work/output-3").read_text().splitlines()), 100)

    @needs("blastp")
    def test_defaults(self):
        link = self.folder / "blastp"
        link.symlink_to(Path(STRANDLINE).absolute())
        plain, cpu, linked, named, blast = self.benchmark(
            *("--defaults", "-q", QUERIES, "-d", PROTEINS, "--ours=", "--ours=--device cpu"),
            *(f"--ours={link}", "--ours=blastp -num_threads 2", "--peer", "blastp"),
        )
        self.assertNotRegex(self.commands, "-top|-max.(hsps|target)|-evalue |-comp.")
        self.assertEqual([plain[1], linked[1], blast[1]], ["`strandline`", "`strandline blastp`", "`blastp`"])
        self.assertGreater(float(plain[8]), 1)
        self.assertEqual(cpu[-1], "the same bytes")
        self.assertEqual(linked[5:7] + linked[8:], [""] * 5)
        self.assertEqual(named[-1], "the same bytes as `strandline blastp`")
        self.assertRegex(blast[-1], r"alignments found .*scores not compared.* more have E > 0.001$")

    @needs("blastp")
    def test_defaults_name_what_is_added(self):
        ours, blast = self.benchmark(
            *("--defaults", "-q", QUERIES, "-d", PROTEINS, "--top", "400", "--ours=--comp-stats 0"),
            *("--peer", "blastp -comp_based_stats 0"),
        )
        self.assertEqual(ours[1], "`strandline --comp-stats 0 --top 400`")
        self.assertEqual(blast[1], "`blastp -max_target_seqs 400 -comp_based_stats 0`")
        self.assertIn("; 0 pairs score lower", blast[-1])

    @needs("blastn")
    def test_defaults_of_dna_score_differently(self):
        job = ("--defaults", "--repeats", "1", "-q", GENES, "-d", GENOME, "--peer", "blastn")
        self.assertIn("scores not compared", self.benchmark(*job)[1][-1])
        self.assertIn("; 0 pairs score lower", self.benchmark(*job, "--ours=blastn")[1][-1])

    @needs("parasail_aligner")
    def test_other_scores_fail(self):
        rows = self.benchmark("-q", QUERIES, "-d", PROTEINS, "--peer", "parasail_aligner -o 9", status=1)
        self.assertRegex(rows[1][-1], r"[1-9]\d* wrong or lost")

    @needs("blastn")
    def test_dna(self):
        options = [
            "-q",
            GENES,
            "-d",
            GENOME,
            "--max-hsps",
            "0",
            "--evalue",
            "1e-10",
            "--peer",
            "blastn -dust no",
        ]
        self.assertRegex(self.benchmark(*options)[1][-1], "^8 of its 8 alignments found")

    def pairs(self, *options):
        return set(self.search(*options, "--outfmt", "6 qseqid sseqid").splitlines())

    def test_recall_is_of_all_the_exact_pairs(self):
        job = ("--defaults", "--repeats", "1", "-q", QUERIES, "-d", PROTEINS, "--top", "2", "--evalue", "10")
        runs = ("--ours=--fastest", "--ours=--fastest --device cpu --threads 2", "--ours=")
        files = ("-q", self.write_fasta("some.fa", read_fasta(QUERIES)[:3:2]), "-d", PROTEINS)
        exact, found = (self.pairs(*files, "--evalue", "10", *seeds) for seeds in ([], ["--fastest"]))
        self.assertLess(found, exact)
        expected = [f"{len(pairs) / len(exact):.1%} of {len(exact)}" for pairs in (found, found, exact)]
        rows = self.benchmark(*job, *runs, "--recall-sample", "2")
        self.assertEqual([row[5] for row in rows], expected)
        self.assertEqual(rows[1][-1], "the same bytes")
        self.assertEqual(self.commands.count("--top 0"), 2)

        self.assertEqual([row[5] for row in self.benchmark(*job, *runs, "--recall-sample", "2")], expected)
        self.assertNotRegex(self.commands, "makedb|--top 0")

    @needs("diamond", "blastx")
    def test_recall_of_peers_on_reads(self):
        genome = read_fasta(GENOME)[0][1]
        reads = self.write_fasta(
            "reads.fa", [(f"r{at}", genome[at : at + 300]) for at in range(47_500, 49_000, 300)]
        )
        rows = self.benchmark(
            *("--defaults", "--repeats", "1", "--top", "1", "-q", reads, "-d", PROTEINS, "--no-peer-checks"),
            *("--recall-queries", reads, "--ours=blastx -task blastx-fast -evalue 1e-5"),
            *("--peer", "diamond blastx", "--peer", "blastx -task blastx-fast -evalue 1e-5"),
        )
        self.assertEqual(rows[1][1], "`diamond blastx --max-target-seqs 1`")
        self.assertRegex(self.commands, "-task blastx-fast -evalue 1e-5 -exact")
        self.assertRegex(self.commands, r"diamond blastx .* --max-target-seqs 0 --max-hsps 1 --evalue 1\.0\n")
        for row in rows:
            self.assertGreater(float(row[5].partition("%")[0]), 50, row)
            self.assertEqual(row[-1], "")

    @needs("blastp")
    def test_makedb(self):
        rows = self.benchmark("-d", PROTEINS, "--peer", "blastp")
        self.assertEqual([row[1] for row in rows], ["`strandline, makedb`", "`blastp, makedb`"])
        self.assertLess(int(rows[0][-1].split()[0].replace(",", "")), PROTEINS.stat().st_size)


class Table(unittest.TestCase):
    def test_what_follows_the_scan(self):
        result = Result("strandline", [Timing(3, 0, Scan(2, 1e12, pairs_a_second=12345.6))])
        self.assertTrue(table.rows("job", [result]).endswith("| 1.50 | 12,346 |  |"))


class Checks(ExampleCase):
    HIT = Row("q", "s", 200, 300, 300, 1e-20, (1, 100), (1, 100))

    def exact_faults(self, theirs, top=0):
        queries = self.write_fasta("q.fa", [("q", "MKV")])
        subjects = self.write_fasta("s.fa", [("s", "MKV"), ("t", "MKV"), ("rare", "MXV")])
        threshold = Threshold(Job(queries, subjects, top, 1, 1e-3, 1), 11, 10**6)
        return check_exact([self.HIT], [self.HIT, theirs], threshold).faults

    def test_a_lost_pair(self):
        other = replace(self.HIT, subject="t", subject_length=400)
        self.assertTrue(self.exact_faults(replace(other, score=100)))
        self.assertFalse(self.exact_faults(replace(other, score=50)))
        self.assertFalse(self.exact_faults(replace(other, score=100, subject="rare")))
        # A full list is ranked by E-value, so a longer subject may score a little more and stay out.
        self.assertFalse(self.exact_faults(replace(other, score=201), top=1))
        self.assertTrue(self.exact_faults(replace(other, score=201, subject_length=300), top=1))
        self.assertTrue(self.exact_faults(replace(other, score=260), top=1))

    def test_what_counts_as_found(self):
        for ends, found in (((51, 150), 1), ((52, 151), 0), ((100, 1), 0)):
            verdict = check_heuristic([self.HIT], [replace(self.HIT, subject_ends=ends)])
            self.assertTrue(verdict.summary.startswith(f"{found} of its 1 "), ends)
            self.assertEqual(bool(verdict.faults), not found)
        self.assertTrue(check_heuristic([self.HIT], [replace(self.HIT, score=201)]).faults)

    def test_other_defaults_are_no_fault(self):
        theirs = [replace(self.HIT, score=201), replace(self.HIT, subject="t", evalue=5)]
        verdict = check_heuristic([self.HIT], theirs, evalue=1e-3, same_scoring=False)
        self.assertRegex(verdict.summary, "^1 of its 1 .*; 1 more have E > 0.001$")
        self.assertFalse(verdict.faults + verdict.notes)

    def test_a_full_list_may_lack_a_subject(self):
        theirs = [self.HIT, replace(self.HIT, subject="t")]
        self.assertRegex(
            check_heuristic([self.HIT], theirs, top=1).summary, "^1 of its 1 .*1 more are outside"
        )
        self.assertRegex(check_heuristic([self.HIT], theirs, top=2).summary, "^1 of its 2 ")
