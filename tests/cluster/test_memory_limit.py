"""A memory limit far below the database's size changes no byte of the database or of the hits."""

import filecmp
import random

from example_case import GENES, GENOME, PROTEINS, QUERIES, STRANDLINE, ExampleCase, read_fasta
from launch import mpi_search, needs_mpi

LIMIT = 512 << 10


class MemoryLimit(ExampleCase):
    def build(self, real, alphabet, letters):
        """Builds a database of the real sequences, spread among so many random letters."""
        generator = random.Random(1)
        table = (alphabet * 256)[:256].encode()
        records = read_fasta(real)
        while letters > 0:
            length = generator.randrange(50, 5000)
            records.append((f"random{len(records)}", generator.randbytes(length).translate(table).decode()))
            letters -= length
        generator.shuffle(records)
        fasta = self.write_fasta("subjects.fa", records)
        self.run_command(STRANDLINE, "makedb", fasta, "-o", "free.db")
        self.run_command(STRANDLINE, "makedb", fasta, "-o", "limited.db", "--memory", LIMIT)
        self.assertGreater((self.folder / "free.db").stat().st_size, 5 * LIMIT)
        self.assertTrue(filecmp.cmp(self.folder / "free.db", self.folder / "limited.db", shallow=False))

    def options(self, queries):
        starts = [(title, letters[100:200]) for title, letters in read_fasta(queries)[:2]]
        return ["-q", self.write_fasta("queries.fa", starts), "-d", "free.db"]

    def assert_limit_changes_nothing(self, queries):
        options = self.options(queries)
        self.assert_same_text(self.search(*options, "--memory", LIMIT), self.search(*options))

    def test_protein(self):
        self.build(PROTEINS, "ACDEFGHIKLMNPQRSTVWY", 5_000_000)
        self.assert_limit_changes_nothing(QUERIES)

    def test_dna_and_translated(self):
        self.build(GENOME, "ACGT", 11_000_000)
        self.assert_limit_changes_nothing(GENES)
        self.assert_limit_changes_nothing(QUERIES)

    @needs_mpi
    def test_on_ranks(self):
        self.build(PROTEINS, "ACDEFGHIKLMNPQRSTVWY", 5_000_000)
        options = self.options(QUERIES)
        done = self.run_command(*mpi_search(3, *options, "--memory", LIMIT, "--divide", "database"))
        self.assert_same_text(done.stdout, self.search(*options))
