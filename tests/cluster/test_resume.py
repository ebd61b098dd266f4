"""--resume gives the bytes of an unbroken run, or refuses."""

import fcntl
import json

from example_case import PROTEINS, QUERIES, STRANDLINE, ExampleCase
from long_search import LongSearchCase, record_ends


class InterruptedSearch(LongSearchCase):
    def setUp(self):
        super().setUp()
        self.command = [STRANDLINE, "search", *self.options, "-o", self.output, "--resume"]
        self.kill_after_a_batch(*self.command)

    def resume(self, *options):
        """Returns the output, and the cells that were scanned for it."""
        self.run_command(*self.command, "--stats", "stats.json", *options)
        self.assertFalse(self.journal.exists())
        stats = json.loads((self.folder / "stats.json").read_text())
        self.assertEqual(stats["queries"], len(self.records))
        return self.output.read_text(), stats["cells"]

    def test_finished_batches_are_replayed_and_damaged_ones_redone(self):
        expected = self.search(*self.options, "--outfmt", "5", "--stats", "stats.json")
        all_cells = json.loads((self.folder / "stats.json").read_text())["cells"]
        head, first = record_ends(self.journal)[:2]
        whole = self.journal.read_bytes()[:first]
        cases = {
            "a torn record after a whole one": (whole + whole[head:-100], True),
            "a flipped byte": (whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:], False),
            "a torn first line": (whole[:5], False),
        }
        for name, (journal, saves_work) in cases.items():
            with self.subTest(name):
                self.journal.write_bytes(journal)
                # The journal holds results, not text, so the format may change.
                output, cells = self.resume("--outfmt", "5")
                self.assert_same_text(output, expected)
                self.assertEqual(cells < all_cells, saves_work)

    def test_changes_are_refused_and_harm_nothing(self):
        journal = self.journal.read_bytes()

        def assert_refused(cause, *options):
            self.assertIn(cause, self.run_command(*self.command, *options, status=1).stderr)
            self.assertEqual(self.journal.read_bytes(), journal)
            self.assertFalse(self.output.exists())

        for option in (
            ["--top", "2"],
            ["--evalue", "1"],
            ["--matrix", "PAM30"],
            ["--comp-stats", "0"],
            ["--iterations", "2"],
        ):
            assert_refused("other options", *option)
        (self.folder / "ids").write_text(self.subjects.read_text().split()[0])
        assert_refused("other options", "--exclude-ids", "ids")
        assert_refused("other options", "--dbsize", "1000")
        for path, cause in ((self.queries, "other queries"), (self.subjects, "another database")):
            original = path.read_text()
            path.write_text(original + ">more\nMKWVTFISLLFLFSSAYS\n")
            assert_refused(cause)
            path.write_text(original)
        self.assert_same_text(self.resume()[0], self.search(*self.options))


class SeededSearch(LongSearchCase):
    def test_the_level_must_stay_and_the_sample_includes_finished_queries(self):
        options = [*self.options, "--evalue", "10"]
        # The sample is large enough to leave time for the kill, even if the seeds need only one batch.
        seeds = ["--faster", "--check-recall", "3000"]
        command = [STRANDLINE, "search", *options, "-o", self.output, "--resume"]
        self.kill_after_a_batch(*command, *seeds)
        for other in ([], ["--fast"]):
            self.assertIn("other options", self.run_command(*command, *other, status=1).stderr)
        resumed = self.run_command(*command, *seeds)
        unbroken = self.run_command(STRANDLINE, "search", *options, *seeds)
        self.assertIn("resuming after", resumed.stderr)
        self.assert_same_text(self.output.read_text(), unbroken.stdout)
        self.assertIn(unbroken.stderr[unbroken.stderr.index("; recall ") :], resumed.stderr)


class SearchFromPipe(LongSearchCase):
    def test_finished_queries_are_compared(self):
        command = [STRANDLINE, "search", "-q", "-", *self.options[2:], "-o", self.output, "--resume"]
        self.kill_after_a_batch("bash", "-c", 'exec "$@" <"$0"', self.queries, *command)
        text = self.queries.read_text()
        refusal = self.run_command(*command, stdin=text.replace("_0\n", "_x\n", 1), status=1)
        self.assertIn("other queries", refusal.stderr)
        self.assertIn("resuming after", self.run_command(*command, stdin=text).stderr)
        self.assert_same_text(self.output.read_text(), self.search(*self.options))


class Refusals(ExampleCase):
    COMMAND = (STRANDLINE, "search", "-q", QUERIES, "-d", PROTEINS, "--resume")

    def test_output_must_be_a_file(self):
        for output in ("-", "/dev/stdout", "/dev/null"):
            self.assertIn("regular file", self.run_command(*self.COMMAND, "-o", output, status=1).stderr)

    def test_a_file_of_the_same_name_is_left_alone(self):
        (self.folder / "hits.resume").write_text("notes")
        self.assertIn("is not a journal", self.run_command(*self.COMMAND, "-o", "hits", status=4).stderr)
        self.assertEqual((self.folder / "hits.resume").read_text(), "notes")

    def test_a_running_search_keeps_its_journal(self):
        with (self.folder / "hits.resume").open("w") as journal:
            fcntl.flock(journal, fcntl.LOCK_EX)
            self.assertIn("is in use", self.run_command(*self.COMMAND, "-o", "hits", status=4).stderr)
