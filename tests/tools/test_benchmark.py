"""tools/benchmark on a small real job, and its checks on hits that are wrong on purpose."""

import shutil
import sys
import unittest
from dataclasses import replace

from example_case import GENES, GENOME, PROTEINS, QUERIES, ROOT, STRANDLINE, ExampleCase

sys.path.insert(0, str(ROOT / "tools"))
from benchmarking.checks import Threshold, check_exact, check_heuristic  # noqa: E402
from benchmarking.job import Job, Row  # noqa: E402


def needs(*programs):
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {' and '.join(programs)}")


class RealRuns(ExampleCase):
    def benchmark(self, *options, status=0):
        """Returns the cells of the table's rows."""
        command = [sys.executable, ROOT / "tools/benchmark", "--strandline", STRANDLINE, "--work", "work"]
        done = self.run_command(*command, "--threads", "1", "--repeats", "2", *options, status=status)
        self.assertIn("Hardware: ", done.stdout)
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
        # One query has a domain twice, and for one subject the two alignments tie.
        self.assertRegex(blast[-1], r"^13[45] of its 135 alignments found .*; 0 pairs score lower")
        self.assertRegex(parasail[-1], r"^135 scores equal, 0 wrong or lost")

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

    @needs("blastp")
    def test_makedb(self):
        rows = self.benchmark("-d", PROTEINS, "--peer", "blastp")
        self.assertEqual([row[1] for row in rows], ["`strandline, makedb`", "`blastp, makedb`"])
        self.assertLess(int(rows[0][-1].split()[0].replace(",", "")), PROTEINS.stat().st_size)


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

    def test_a_full_list_may_lack_a_subject(self):
        theirs = [self.HIT, replace(self.HIT, subject="t")]
        self.assertRegex(
            check_heuristic([self.HIT], theirs, top=1).summary, "^1 of its 1 .*1 more are outside"
        )
        self.assertRegex(check_heuristic([self.HIT], theirs, top=2).summary, "^1 of its 2 ")
