"""Several databases, --ids, --exclude-ids and --dbsize."""

import gzip
import json

from cli_case import CliCase
from example_case import PROTEINS, QUERIES, read_fasta


class SubjectsTest(CliCase):
    def setUp(self):
        super().setUp()
        self.records = read_fasta(PROTEINS)[:300]
        self.write_fasta("d.fa", self.records)
        self.write_fasta("q.fa", read_fasta(QUERIES)[:2] + self.records[::40])

    def rows(self, *options, db="d.fa"):
        rows = self.find("std", "--top", 3, "--evalue", 10, *options, db=db)
        self.assertGreater(len(rows), 10)
        return rows

    def write_ids(self, name, records):
        (self.folder / name).write_text("".join(title.split()[0] + "\n" for title, _ in records))

    def test_several_databases_are_one(self):
        for name, part in [("a.fa", slice(100)), ("b.fa", slice(100, 200)), ("c.fa", slice(200, None))]:
            self.write_fasta(name, self.records[part])
        self.strandline("makedb", "a.fa", "-o", "a.sdb")
        self.strandline("makedb", "c.fa", "-o", "c.sdb")
        self.assertEqual(self.rows("-d", "b.fa", "--db", "c.sdb", "-d", "./a.sdb", db="a.sdb"), self.rows())
        search = ["search", "-q", "q.fa", "-d", "a.sdb"]
        self.assert_fails(1, "is an input", *search, "-d", "c.sdb", "-o", "c.sdb")
        self.fasta("dna.fa", d="GATTACA" * 5)
        self.assert_fails(2, "dna.fa: holds DNA", *search, "-d", "dna.fa")

    def test_lists_of_ids_choose_before_the_top(self):
        chosen, others = self.records[1::2], self.records[::2]
        self.write_fasta("chosen.fa", chosen)
        expected = self.rows(db="chosen.fa")
        self.assertNotEqual(expected, self.rows())
        self.write_ids("chosen", reversed(chosen))
        self.write_ids("others", others)
        self.write_ids("all", self.records)
        self.assertEqual(self.rows("--ids", "chosen", "--stats", "stats"), expected)
        self.assertEqual(json.loads(self.read("stats"))["subjects"], len(chosen))
        self.assertEqual(self.rows("--exclude-ids", "others"), expected)
        self.assertEqual(self.rows("--ids", "all", "--exclude-ids", "others"), expected)
        text = self.read("chosen").decode()
        (self.folder / "saved").write_bytes(gzip.compress(text.replace("\n", "\r\n").encode("utf-16")))
        self.assertEqual(self.rows("--ids", "saved"), expected)

    def test_what_a_list_lacks_is_said(self):
        search = ["search", "-q", "q.fa", "-d", "d.fa", "--device", "cpu"]
        done = self.strandline(*search, "--ids", "-", stdin="absent\n")
        self.assertEqual(done.stdout, "")
        self.assertIn("stdin: found no sequence for 1 of 1 ID (the first is 'absent')", done.stderr)
        self.assertIn("leaves no sequence to search", done.stderr)
        self.assert_fails(2, "absent: cannot open", *search, "--exclude-ids", "absent")
        self.assert_fails(1, "cannot both come from stdin", "search", "-q", "-", "-d", "d.fa", "--ids", "-")
        self.write_ids("ids", self.records)
        self.assert_fails(1, "is an input", *search, "--ids", "ids", "-o", "ids")

    def test_dbsize_scales_evalues(self):
        letters = sum(len(letters) for _, letters in self.records)
        self.assertEqual(self.rows("--dbsize", letters), self.rows())
        usual, larger = (
            [float(row) for row in self.find("evalue", "--min-score", 35, "--top", 3, *more)]
            for more in ([], ["--dbsize", f"{letters}e2"])
        )
        self.assertEqual(len(usual), len(larger))
        self.assertAlmostEqual(max(larger) / max(usual), 100, delta=15)
        self.assert_fails(1, "--dbsize must be", "search", "-q", "q.fa", "-d", "d.fa", "--dbsize", 0)
