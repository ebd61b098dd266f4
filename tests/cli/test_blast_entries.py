"""blastdbcmd's entries, beside those of NCBI's blastdbcmd from databases of NCBI's makeblastdb."""

import re
import subprocess
import unittest

from cli_case import BASES, RESIDUES, CliCase
from example_case import STRANDLINE
from test_blast import HAS_NCBI, NCBI

# Each header, and ways to ask for it that BLAST knows in both versions.
HEADERS = {
    "WP_000002.1 a full stop.": "WP_000002 wp_000002.1 ref|WP_000002.1|",
    "sp|P12345|AATM_RABIT  two  blanks, ;": "P12345 sp|P12345|AATM_RABIT",
    "gi|129295|ref|NP_000001.2| with a GI": "129295 gi|129295 NP_000001.2",
    "gnl|MyDb|Id7 general": "gnl|MyDb|Id7",
    "gi|79|gnl|mydb|42": "79 gnl|mydb|42",
    "gi|80|lcl|loc2 local, with a GI": "80 loc2",
    "gi|84|pir||S12345 PIR": "pir||S12345",
    "prf||1234567A PRF": "prf||1234567A",
    "Loc1": "loc1 lcl|Loc1",
    "12345 a number": "12345",
    "pat|US|RE33188|1 a patent": "pat|US|RE33188|1",
    "pdb|1ABC|A a chain": "1ABC_A pdb|1ABC|A",
    "pdb|1ABC|B another": "1ABC",
    "3DEF no chain": "3DEF",
    "WP_000009.1 old": "WP_000009",
    "WP_000009.2 new >ref|WP_000010.1| pasted >not an ID": "WP_000009.2",
    "gi|81|ref|NP_000011.1| a.\x01gi|82|sp|P54321.1|B_HUMAN b\x01pir||T99999 c\x01gi|83 d\x012ABC e": "82",
    "loc3 first\x01loc4 second": "loc4",
}
FIELDS = "%a/%i/%g/%o/%l/%t"


@unittest.skipUnless(HAS_NCBI, "BLAST+ is not installed")
class EntriesTest(CliCase):
    def make(self, name, headers, flags, alphabet=RESIDUES):
        fasta = "".join(f">{header}\n{self.letters(alphabet, 30)}\n" for header in headers)
        kind = "nucl" if alphabet == BASES else "prot"
        words = f"-dbtype {kind} -out {name} -title t {flags}".split()
        self.run_command(NCBI["makeblastdb"], *words, stdin=fasta)

    def outcome(self, command, words, stdin):
        """The status, stdout and messages. BLAST writes the IDs in its messages in capitals, in version 5."""
        done = subprocess.run(
            [*command, *words], input=stdin, cwd=self.folder, capture_output=True, text=True
        )
        messages = re.sub(r"(?m)^(Error: \[blastdbcmd\]|blastdbcmd: error:) ", "", done.stderr)
        return done.returncode, done.stdout, messages.upper()

    def assert_same(self, db, flags, stdin=""):
        words = ["-db", db, *flags.split()]
        with self.subTest(db=db, flags=flags):
            self.assertEqual(
                self.outcome([STRANDLINE, "blastdbcmd"], words, stdin),
                self.outcome([NCBI["blastdbcmd"]], words, stdin),
            )

    def ours(self, db, flags, **how):
        return self.strandline("blastdbcmd", "-db", db, *flags.split(), **how).stdout

    def test_ids_are_found_and_printed_in_every_form(self):
        ids = " ".join(HEADERS.values()).split()
        for version in "45":
            db = f"v{version}"
            self.make(db, HEADERS, f"-parse_seqids -blastdb_version {version}")
            for flags in ["", "-ctrl_a", "-long_seqids", "-long_seqids -ctrl_a -range 3-", "-range 2-9"]:
                self.assert_same(db, f"-entry all {flags}")
            self.assert_same(db, f"-entry {','.join(ids)} -outfmt {FIELDS}")
            self.assert_same(db, "-entry_batch - -outfmt %o:%s", "\n".join(ids))
            self.assert_same(db, "-entry_batch - -get_dups -outfmt %a", "WP_000009\nabsent\n1ABC\n")
            for flags in ["", "-long_seqids", f"-outfmt {FIELDS}"]:
                self.assert_same(db, f"-entry 129295,P54321,gi|83,pir||T99999,loc4 -target_only {flags}")

    def test_gi_numbers_alone(self):
        for version in "45":
            self.make(f"v{version}", ["gi|1", "gi|2 t"], f"-parse_seqids -blastdb_version {version}", BASES)
            self.assert_same(f"v{version}", "-entry gi|2,1 -range 5-20 -strand minus")

    def test_pdb_chains_differ_by_case(self):
        headers = ["pdb|1ABC|a lower", "pdb|1ABC|A upper", "pdb|2ABC|b lower", "pdb|3ABC|C upper"]
        for version in "45":
            self.make(f"v{version}", headers, f"-parse_seqids -blastdb_version {version}")
            self.assertEqual(
                self.ours(f"v{version}", "-entry 1ABC_A,1ABC_a,2ABC_B,3abc_c -outfmt %a", status=1).split(),
                ["1ABC_A", "1ABC_a", "3ABC_C"],
            )

    def test_batches_pass_over_stray_words_and_missing_entries_are_named(self):
        self.make("db", ["ctgA", "ctgB b"], "-parse_seqids", BASES)
        rests = [
            "1-4 +",
            "a description",
            "5-2",
            "0-4",
            "28-",
            "2-5 MINUS",
            "1-4 2-6",
            "1-4 minus plus",
            "40-50",
        ]
        self.assert_same("db", "-entry_batch -", "".join(f" ctgA\t{rest}\n\n" for rest in rests))
        self.assert_same("db", "-entry_batch -", "absent\nctgB 1 4\nctgB\n")
        self.assert_same("db", "-entry absent,ctgB")
        self.assert_same("db", "-entry absent,other")

    def test_each_database_is_parsed_or_not(self):
        self.make("a", ["sp|P11111|ONE first.", "two"], "-blastdb_version 4", BASES)
        self.make("b", ["NM_999991.1 third"], "-blastdb_version 4 -parse_seqids", BASES)
        for flags in ["", "-long_seqids", "-range 2-4 -strand minus", f"-outfmt {FIELDS}"]:
            self.assert_same("a b", f"-entry all {flags}")
        self.assert_same("a", "-entry gnl|BL_ORD_ID|1 -range 2-4")
        self.assertRegex(
            self.ours("a b", "-entry two,NM_999991 -range 2-4"), ">two:2-4\n...\n>NM_999991.1:2-4 "
        )
