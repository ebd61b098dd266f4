"""A base for the tests that compare the Python package with the program."""

import os
import warnings

import strandline
from example_case import EXAMPLE, GENES, PROTEINS, QUERIES, STRANDLINE, ExampleCase, read_fasta

CONTIGS, RESISTANCE = EXAMPLE / "contigs.fa", EXAMPLE / "resistance.fa"
RECORDS = read_fasta(QUERIES)
KINASE = RECORDS[3][1]


def flags_of(options):
    """The program's words for keywords, written without the package's help."""
    words = []
    for keyword, value in options.items():
        flag = "--" + keyword.replace("_", "-")
        words += [flag] if value is True else [flag, value]
    return words


class PackageCase(ExampleCase):
    """It runs in its own folder, and an unexpected warning of Strandline's fails it."""

    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", strandline.StrandlineWarning)
        self.db = strandline.Database(PROTEINS, device="cpu")

    def small_database(self):
        """Its batches are small and quick, so that the first results of many queries soon come."""
        return strandline.Database(
            self.write_fasta("small.fa", [("part", KINASE[:40])]), device="cpu", memory="64M"
        )

    def program(self, *words, **options):
        return self.run_command(STRANDLINE, *words, *flags_of(options)).stdout

    def program_search(self, query=QUERIES, db=PROTEINS, **options):
        return self.program("search", query=query, db=db, **options)

    def build_genes_with_taxa(self):
        self.program("makedb", GENES, output="genes.sdb", lineages=GENES)
        return "genes.sdb"
