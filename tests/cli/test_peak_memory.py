"""--memory bounds the whole process, however many hits and threads there are."""

import json
import os
import unittest

from cli_case import BASES, CliCase


@unittest.skipIf("STRANDLINE_SANITIZED" in os.environ, "the sanitizers hold memory of their own")
class PeakMemory(CliCase):
    def assert_within(self, megabytes, *options):
        """Returns the rows."""
        rows = self.find("qseqid", "--memory", f"{megabytes}M", "--stats", "stats.json", *options)
        self.assertLessEqual(json.loads(self.read("stats.json"))["peak_rss_bytes"], megabytes << 20)
        return rows

    def test_amplicons_that_match_every_subject(self):
        gene = self.letters(BASES, 100)
        copies = [(f"copy{i}", self.mutated(gene, BASES, 60 + i % 40)) for i in range(1500)]
        self.write_fasta("q.fa", copies)
        self.write_fasta("d.fa", copies)
        rows = self.assert_within(64, "--fast", "--word-size", 28, "--top", 1, "--threads", 2)
        self.assertEqual(rows, [title for title, _ in copies])

    def test_long_pairs_on_many_threads(self):
        contig = self.letters(BASES, 60_000)
        self.write_fasta("q.fa", [(f"q{i}", contig[i:]) for i in range(8)])
        self.fasta("d.fa", near=self.mutated(contig, BASES, 50))
        self.assertEqual(self.assert_within(128, "--threads", 8), [f"q{i}" for i in range(8)])
