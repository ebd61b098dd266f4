"""get: lists of IDs, parts of IDs, and what is not found."""

import gzip
import subprocess

from cli_case import CliCase

RECORDS = {
    "sp|P12345|AATM_RABIT a title": "MKVLA",
    "sp|P12345-2|AATM_RABIT": "MKV",
    "gi|129295|ref|NP_000001.2|": "MWW",
    "ENA|CAA00001|CAA00001.1": "MEE",
    "tr|Q99999|Q99999_HUMAN": "MPP",
    "Q99999": "MFF",
    "plain": "MLL",
    "x||": "MII",
}
FASTA = [f">{title}\n{letters}\n" for title, letters in RECORDS.items()]


class GetTest(CliCase):
    def setUp(self):
        super().setUp()
        (self.folder / "d.fa").write_text("".join(FASTA))
        self.strandline("makedb", "d.fa", "-o", "d.sdb")

    def get(self, *words, **how):
        return self.strandline("get", "d.sdb", *words, **how).stdout

    def test_parts_of_ids(self):
        self.strandline("makeblastdb", "-in", "d.fa", "-dbtype", "prot", "-out", "volumes")
        for database in ["d.sdb", "d.fa", "volumes"]:
            for word, found in [
                ("P12345", [0]),
                ("p12345", [0]),
                ("P12345-2", [1]),
                ("AATM_RABIT", [0, 1]),
                ("NP_000001", [2]),
                ("129295", [2]),
                ("CAA00001", [3]),
                ("Q99999", [5]),
            ]:
                self.assertEqual(
                    self.strandline("get", database, word).stdout, "".join(FASTA[i] for i in found)
                )
        self.assertEqual(self.get("P12345:2-3"), ">sp|P12345|AATM_RABIT:2-3 a title\nKV\n")
        for word in ["sp", "ref", "ENA", "P1234", "PLAIN", ""]:
            self.assert_fails(2, f"no sequence has the ID '{word}'", "get", "d.sdb", word)

    def test_a_list_as_people_save_it(self):
        text = '\ufeff>plain and a title\r\n\r\n# a comment\r\n"P12345"\r\n  Q99999:2-\t7'
        expected = FASTA[6] + FASTA[0] + ">Q99999:2-3\nFF\n"
        for saved in [text.encode(), text.encode("utf-16-le"), gzip.compress(text.encode())]:
            (self.folder / "ids").write_bytes(saved)
            self.assertEqual(self.get("--ids", "ids"), expected)
        self.assertEqual(self.get("129295", "--ids", "-", stdin=text), FASTA[2] + expected)
        self.assertEqual(self.get("--ids", "-"), "")

    def test_only_a_list_gives_each_sequence_once(self):
        words = ["P12345", "plain", "sp|P12345|AATM_RABIT", "plain"]
        self.assertEqual(self.get("--ids", "-", stdin="\n".join(words)), FASTA[0] + FASTA[6])
        self.assertEqual(self.get(*words), 2 * (FASTA[0] + FASTA[6]))

    def test_what_is_found_comes_before_what_is_not(self):
        words = ["absent:1-2", "plain", "plain:2-9", "P12345"]
        process = self.start(
            "get", "d.sdb", *words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        errors = [
            "no sequence has the ID 'absent'",
            "plain:2-9: the sequence has only 3 letters",
            "2 of 4 IDs gave no sequence",
        ]
        expected = FASTA[6] + FASTA[0] + "".join(f"strandline: error: {error}\n" for error in errors)
        self.assertEqual((process.communicate()[0], process.returncode), (expected, 2))

    def test_the_file_gets_what_is_found_if_anything_is(self):
        self.get("plain", "absent", "-o", "found.fa", status=2)
        self.assertEqual(self.read("found.fa").decode(), FASTA[6])
        self.get("absent", "-o", "found.fa", status=2)
        self.assertEqual(self.read("found.fa").decode(), FASTA[6])

    def test_mistakes(self):
        (self.folder / "ids").write_text("plain\n")
        self.assert_fails(1, "ids: is an input", "get", "d.sdb", "--ids", "ids", "-o", "ids")
        self.assert_fails(1, "either IDs or --all", "get", "d.sdb", "--ids", "ids", "--all")
        self.assert_fails(1, "cannot both come from stdin", "get", "-", "--ids", "-")
        self.assert_fails(2, "absent", "get", "d.sdb", "--ids", "absent", "-o", "found.fa")

    def test_many_accessions(self):
        """A pass over the titles for each would not end within the time limit."""
        records = [f">sp|P{i:05}|N{i}_HUMAN\nMKV\n" for i in range(50_000)]
        self.strandline("makedb", "-", "-o", "d.sdb", stdin="".join(records))
        ids = "\n".join(f"P{i:05}" for i in reversed(range(50_000)))
        self.assert_same_text(self.get("--ids", "-", stdin=ids), "".join(reversed(records)))
