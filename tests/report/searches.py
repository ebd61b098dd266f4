"""Small searches with planted hits and awkward titles, for the tests of the output formats."""

import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["STRANDLINE"]

# One codon for each residue.
CODE = "GCT TGC GAC GAA TTC GGT CAC ATC AAA CTG ATG AAC CCG CAG CGT TCT ACC GTT TGG TAC"
CODONS = dict(zip("ACDEFGHIKLMNPQRSTVWY", CODE.split(), strict=True))

# Whether the query and the subjects are DNA.
MODES = {
    "blastp": (False, False),
    "blastn": (True, True),
    "blastx": (True, False),
    "tblastn": (False, True),
    "tblastx": (True, True),
}

MARKUP = "</script><!--<script><img src=x onerror=\"document.title='x'\"> &amp; ]]>"

# Each title as it is in a file, and as a report gives it.
AWKWARD_QUERIES = [
    (b'q1 "a", b\t<c> & caf\xe9', 'q1 "a", b   <c> & café'),
    (b"q2 " + MARKUP.encode(), "q2 " + MARKUP),
    (b"q3 no BLAST hit", "q3 no BLAST hit"),
]
AWKWARD_SUBJECTS = [
    (b"s<1>,\"&' \x1b[31m\x0b\xff\xc0 \\ \xe2\x80\xa8\xce\xb2", "s<1>,\"&' \ufffd[31m\ufffdÿÀ \\ \ufffdβ"),
    (b"tBLASTn " + b"Length=5 Query=>x " * 9 + b"end", "tBLASTn " + "Length=5 Query=>x " * 9 + "end"),
    (b"s3 " + MARKUP.encode(), "s3 " + MARKUP),
]


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def planted_sequences():
    """Returns three queries and three subjects, each as a protein and as DNA.

    The first query has two alignments with the first subject and one with the second; the second query has
    one with the third subject, and the third none. Some have gaps, and some lie on the minus strand.
    """
    generator = random.Random(7)

    def protein(length):
        return "".join(generator.choices(list(CODONS), k=length))

    def dna(residues):
        return "".join(CODONS[residue] for residue in residues)

    first, second, lonely = protein(110), protein(70), protein(40)
    changed = first[:20] + "W" + first[21:45] + first[47:80] + "HM" + first[80:]
    spacer = protein(150)
    queries = [(first, dna(first)), (second, "G" + reverse_complement(dna(second))), (lonely, dna(lonely))]
    subjects = [
        (
            changed + spacer + first[10:75],
            dna(changed + spacer) + "C" + reverse_complement(dna(first[10:75])),
        ),
        (first[50:], reverse_complement(dna(first[50:]))),
        (spacer[:9] + second, "AT" + dna(spacer[:9] + second)),
    ]
    return queries, subjects


class SearchTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *command):
        """Runs a command in the test's folder, and returns its output, which must be UTF-8."""
        done = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=300, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def write_inputs(self, mode, query_titles, subject_titles):
        files = zip(
            ("q.fa", "s.fa"), (query_titles, subject_titles), planted_sequences(), MODES[mode], strict=True
        )
        for name, titles, sequences, is_dna in files:
            records = zip(titles, sequences, strict=True)
            text = b"".join(b">%s\n%s\n" % (title, forms[is_dna].encode()) for title, forms in records)
            (self.folder / name).write_bytes(text)

    def write_awkward_inputs(self, mode):
        self.write_inputs(mode, [raw for raw, _ in AWKWARD_QUERIES], [raw for raw, _ in AWKWARD_SUBJECTS])

    def search(self, mode, outfmt, name="report"):
        """Searches the inputs, and returns the path of the report."""
        if mode == "tblastx":
            command = [
                "tblastx",
                "-query",
                "q.fa",
                "-db",
                "s.fa",
                "-evalue",
                "1e-9",
                "-outfmt",
                outfmt,
                "-out",
            ]
            self.run_program(PROGRAM, "makeblastdb", "-in", "s.fa", "-dbtype", "nucl")
        else:
            command = ["search", "-q", "q.fa", "-d", "s.fa", "--evalue", "1e-9", "--outfmt", outfmt]
            command += ["--device", "cpu", "--threads", "1", "-o"]
        self.run_program(PROGRAM, *command, name)
        return self.folder / name
