"""What appears on a terminal, and only there."""

import contextlib
import os
import pty
import subprocess

from cli_case import BASES, RESIDUES, CliCase

SEARCH = ["search", "-q", "q.fa", "-d", "d.fa", "--device", "cpu"]


class TerminalTest(CliCase):
    def setUp(self):
        super().setUp()
        protein = self.letters(RESIDUES, 100)
        self.fasta("q.fa", q=protein)
        self.write_fasta("d.fa", [("s a telling title", protein)])

    def shown(self, *words, stream="stdout", until=None):
        """What one stream shows on a terminal, up to the run's end or to a text."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: theirs}
        self.start(*words, env=os.environ | {"TERM": "xterm"}, **streams)
        os.close(theirs)
        text = ""
        with contextlib.suppress(OSError):  # Reading a terminal that nobody holds is an error.
            while (until is None or until not in text) and (block := os.read(ours, 1 << 16)):
                text += block.decode(errors="replace")
        return text

    def test_the_table_is_the_default_on_a_terminal_only(self):
        self.assertIn("a telling title", self.shown(*SEARCH))
        self.assertTrue(self.shown(*SEARCH, "--outfmt", 6).startswith("q\ts\t100.000"))
        self.shown(*SEARCH, "-o", "hits")
        self.assertTrue(self.read("hits").startswith(b"q\ts\t100.000"))

    def test_bam_is_kept_off_a_terminal(self):
        self.fasta("g.fa", g=self.letters(BASES, 100))
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        command = ["search", "-q", "g.fa", "-d", "g.fa", "--device", "cpu", "--outfmt", "bam"]
        process = self.start(*command, stdout=theirs, stderr=subprocess.PIPE)
        self.assertIn(b"BAM is not written to a terminal", process.communicate()[1])
        self.assertEqual(process.returncode, 1)

    def test_a_short_run_shows_no_progress(self):
        self.assertRegex(self.shown(*SEARCH, stream="stderr"), r"\Astrandline: searched .*\r\n\Z")
        self.assertEqual(self.shown(*SEARCH, "--quiet", stream="stderr"), "")

    def test_a_long_run_shows_speed_and_time_left(self):
        for name in ["q.fa", "d.fa"]:
            self.write_fasta(name, [(f"p{i}", self.letters(RESIDUES, 500)) for i in range(1500)])
        text = self.shown(*SEARCH, "--threads", 1, stream="stderr", until=" left")
        self.assertRegex(text, r"\r\x1b\[Ksearching: \d+%, [\d.]+ GCUPS, [\d.]+ \w+ left")
