"""--also and the column full_sseq, whose letters are in no result, after --resume and on several ranks."""

from example_case import PROTEINS, QUERIES, STRANDLINE
from launch import mpi_search, needs_mpi
from long_search import LongSearchCase

WHOLE_SUBJECTS = "tsv qseqid sseqid full_sseq"


class FurtherOutputs(LongSearchCase):
    def test_resumed(self):
        further = self.folder / "further"
        command = [STRANDLINE, "search", *self.options, "-o", self.output, "--resume"]
        self.kill_after_a_batch(*command, "--also", f"bed:{further}")
        self.assertIn(
            "resuming after", self.run_command(*command, "--also", f"{WHOLE_SUBJECTS}:{further}").stderr
        )
        self.assert_same_text(further.read_text(), self.search(*self.options, "--outfmt", WHOLE_SUBJECTS))

    @needs_mpi
    def test_on_ranks(self):
        options = ["-q", QUERIES, "-d", PROTEINS, "--top", "5"]
        expected = self.search(*options, "--outfmt", WHOLE_SUBJECTS)
        for division in ("database", "queries"):
            self.run_command(
                *mpi_search(2, *options, "--divide", division, "--also", f"{WHOLE_SUBJECTS}:{division}")
            )
            self.assert_same_text((self.folder / division).read_text(), expected)
