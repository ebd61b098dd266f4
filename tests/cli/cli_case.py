"""A base for the tests of the command line: small random sequences, and short ways to run the program."""

import random
import subprocess

from example_case import STRANDLINE, ExampleCase

RESIDUES, BASES = "ACDEFGHIKLMNPQRSTVWY", "ACGT"
CODONS = "GCT TGT GAT GAA TTT GGT CAT ATT AAA CTG ATG AAT CCG CAG CGT TCT ACC GTT TGG TAT"
CODON_OF = dict(zip(RESIDUES, CODONS.split(), strict=True))


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGTacgt", "TGCAtgca"))


def gene_of(protein):
    return "".join(CODON_OF[residue] for residue in protein)


def rows_of(text):
    return [line.split("\t") for line in text.splitlines()]


class CliCase(ExampleCase):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def letters(self, alphabet, length):
        return "".join(self.random.choices(alphabet, k=length))

    def mutated(self, letters, alphabet, every):
        """Every so many letters is another one."""
        return "".join(
            self.random.choice(alphabet.replace(letter, "")) if i % every == every // 2 else letter
            for i, letter in enumerate(letters)
        )

    def fasta(self, name, **records):
        self.write_fasta(name, list(records.items()))

    def strandline(self, *words, **how):
        return self.run_command(STRANDLINE, *words, **how)

    def find(self, columns, *options, query="q.fa", db="d.fa"):
        """The rows of a search on the CPU, each with its columns joined by blanks."""
        command = ["search", "-q", query, "-d", db, "--device", "cpu", "--outfmt", f"6 {columns}", *options]
        return [" ".join(row) for row in rows_of(self.strandline(*command).stdout)]

    def start(self, *words, **how):
        process = subprocess.Popen([STRANDLINE, *map(str, words)], cwd=self.folder, **how)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def assert_fails(self, status, message, *words, **how):
        """With one line on stderr, nothing on stdout and no new file."""
        before = self.files()
        done = self.strandline(*words, status=status, **how)
        self.assertRegex(done.stderr, r"\A\w+: error: .*\n\Z")
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.files(), before)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def read(self, name):
        return (self.folder / name).read_bytes()
