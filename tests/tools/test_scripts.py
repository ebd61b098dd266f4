"""The tables and constants in the code are those of the scripts in tools/scripts/."""

import random
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from example_case import PROTEINS, QUERIES, ROOT, STRANDLINE, ExampleCase, read_fasta

SCRIPTS = ROOT / "tools" / "scripts"
ISSUERS = ROOT / "src" / "sequence" / "accession_issuer.cpp"
OUR_PROGRAMS = Path(STRANDLINE).parent / "blast"


def ncbi_folder():
    """Of BLAST+ 2.12, if that is installed."""
    path = shutil.which("makeblastdb")
    version = subprocess.check_output([path, "-version"], text=True) if path else ""
    is_ncbi = version.startswith("makeblastdb: 2.12.") and "Strandline" not in version
    return Path(path).parent if is_ncbi else None


NCBI = ncbi_folder()


class AccessionTable(ExampleCase):
    def script(self, *words, status=0):
        return self.run_command(sys.executable, SCRIPTS / "accession_table.py", *words, status=status).stdout

    def test_the_program_follows_the_printed_table(self):
        printed = self.script(OUR_PROGRAMS)
        self.assertIn("".join(printed.split()), "".join(ISSUERS.read_text().split()))

    def test_a_changed_letter_is_found(self):
        changed = self.folder / "changed.cpp"
        changed.write_text(ISSUERS.read_text().replace('"ddddd"', '"dddde"'))
        self.assertIn("kTwoLetterIssuers, row 15", self.script(OUR_PROGRAMS, "--check", changed, status=1))

    @unittest.skipUnless(NCBI, "NCBI BLAST+ 2.12 is not installed")
    def test_blast_gives_the_table_and_differs_only_as_documented(self):
        *differences, verdict = self.script(NCBI, "--check", ISSUERS, "--compare", OUR_PROGRAMS).splitlines()
        self.assertEqual(verdict, "The table agrees.")
        self.assertEqual(
            ", ".join(line.partition(":")[0] for line in differences),
            "nucl 2+10, nucl 5+7, prot 1+5, prot 2+6, prot 3+5, prot 3+7, prot 3+9, prot 3+11",
        )


def biased_families():
    """Proteins of few residues, with relatives near and far, so that every term of the correction counts."""
    chance = random.Random(1)
    records = []
    for fold, favoured in enumerate(["GP", "QNS", "EKLA", "STPAG", "DEKRSG", "AVILFGMW"]):

        def draw(count, favoured=favoured):
            return chance.choices(favoured * (24 // len(favoured)) + "ARNDCQEGHILKMFPSTWYVXU", k=count)

        parent = draw(120)
        for changed in (0, 0.05, 0.2, 0.4, 0.6, 0.8):
            child = [draw(1)[0] if chance.random() < changed else letter for letter in parent]
            del child[60 : 60 + int(10 * changed)]
            records.append((f"d{len(records)} a.{fold}.1.1", "".join(child)))
    return records


class DemoteConstants(ExampleCase):
    def setUp(self):
        super().setUp()
        self.families = self.write_fasta("families.fa", biased_families())

    def script(self, path, *words, status=0):
        return self.run_command(sys.executable, path, STRANDLINE, *words, status=status).stdout

    def test_the_program_has_the_constants_of_the_script(self):
        queries = self.write_fasta("queries.fa", read_fasta(QUERIES) + biased_families()[::6])
        subjects = self.write_fasta("subjects.fa", read_fasta(PROTEINS) + biased_families())
        printed = self.script(
            SCRIPTS / "demote_constants.py",
            *("--domains", self.families, self.families, "--proteins", queries, subjects),
            *("--pseudocounts", 20, "--strong-bias", 0.8, "--identity-weight", 0, 0.75),
        )
        self.assertRegex(printed, r"^0 of \d{3,} alignments differ")
        header, _, *rows = (
            [cell.strip("* ") for cell in line.split("|")] for line in printed.splitlines()[2:]
        )
        uncorrected, without_identities, built = (dict(zip(header, row, strict=True)) for row in rows)
        for column in ("Other folds", "Reversed"):
            self.assertLess(float(built[column]), float(uncorrected[column]))
        self.assertGreater(float(built["Sensitivity"]), float(without_identities["Sensitivity"]))

    def test_slightly_other_constants_are_noticed(self):
        # The script finds its matrix from its own place.
        (self.folder / "data").symlink_to(ROOT / "data")
        changed = self.folder / "tools" / "scripts" / "demote_constants.py"
        changed.parent.mkdir(parents=True)
        source = (SCRIPTS / changed.name).read_text()
        for built, other in (("counts=20", "counts=21"), ("bias=0.8", "bias=0.81"), ("t=0.75", "t=0.76")):
            with self.subTest(other):
                changed.write_text(source.replace(built, other))
                printed = self.script(changed, "--domains", self.families, self.families, status=1)
                self.assertRegex(printed, r"\n[1-9]\d* of \d+ alignments differ")
