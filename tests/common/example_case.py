"""A base for tests that run the programs on the example data, in a folder of their own."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "data" / "example"
QUERIES, PROTEINS = EXAMPLE / "queries.fa", EXAMPLE / "proteins.fa"
GENES, GENOME = EXAMPLE / "16s.fa", EXAMPLE / "genome.fa"
STRANDLINE = os.environ["STRANDLINE"]


def read_fasta(path: Path) -> list[tuple[str, str]]:
    records = (record.partition("\n") for record in path.read_text().split(">")[1:])
    return [(title, letters.replace("\n", "")) for title, _, letters in records]


class ExampleCase(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write_fasta(self, name: str, records: list[tuple[str, str]]) -> Path:
        path = self.folder / name
        path.write_text("".join(f">{title}\n{letters}\n" for title, letters in records))
        return path

    def examples_of(self, name: str, language: str) -> list[tuple[str, str]]:
        """Each block of code on a page of the manual, with the output that is shown below it, if any."""
        page = (ROOT / "docs" / name).read_text()
        examples = re.findall(rf"```{language}\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
        self.assertEqual(len(examples), page.count(f"```{language}"))
        self.assertEqual(sum(bool(shown) for _, shown in examples), page.count("```text"))
        return examples

    def run_command(
        self, *words: object, status: int = 0, stdin: str = ""
    ) -> subprocess.CompletedProcess[str]:
        command = [str(word) for word in words]
        done = subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(done.returncode, status, f"{' '.join(command)}\n{done.stdout[-2000:]}{done.stderr}")
        return done

    def search(self, *options: object) -> str:
        """The hits of a plain search, of which there must be some."""
        hits = self.run_command(STRANDLINE, "search", *options).stdout
        self.assertTrue(hits)
        return hits

    def assert_same_text(self, actual: str, expected: str) -> None:
        """Quick also where long texts differ."""
        for number, lines in enumerate(zip(actual.split("\n"), expected.split("\n"), strict=False), 1):
            self.assertEqual(*lines, f"line {number}")
        self.assertEqual(len(actual), len(expected))
