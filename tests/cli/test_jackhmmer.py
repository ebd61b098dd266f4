"""jackhmmer, as the pipelines of structure prediction call it."""

import gzip
import os
import re
from pathlib import Path

from Bio import AlignIO, SearchIO
from cli_case import RESIDUES, CliCase
from example_case import PROTEINS, QUERIES, ROOT, STRANDLINE, read_fasta

JACKHMMER = Path(STRANDLINE).parent / "hmmer" / "jackhmmer"
ALPHAFOLD = "-o /dev/null --noali --F1 0.0005 --F2 5e-05 --F3 5e-07 --cpu 8 -N 1 -E 0.0001 --incE 0.0001"


class JackhmmerCase(CliCase):
    def setUp(self):
        super().setUp()
        self.protein = self.letters(RESIDUES, 150)
        self.fasta("q.fa", query=self.protein)

    def jackhmmer(self, *flags, query="q.fa", db="d.fa", rounds=1):
        return self.run_command(
            JACKHMMER, "-N", rounds, "-A", "a.sto", "--tblout", "a.tbl", *flags, query, db
        )

    def table(self):
        return [line.split(None, 18) for line in self.read("a.tbl").decode().splitlines() if line[0] != "#"]

    def row_names(self):
        return [row.id for row in AlignIO.read(self.folder / "a.sto", "stockholm")]

    def unrelated(self, count):
        return [(f"other{i}", self.letters(RESIDUES, 300)) for i in range(count)]


class JackhmmerTest(JackhmmerCase):
    def test_alphafolds_command_finds_what_hmmer_finds(self):
        for name, program in [("ours", JACKHMMER), ("hmmer", "jackhmmer")]:
            files = ["-A", f"{name}.sto", "--tblout", f"{name}.tbl", QUERIES, PROTEINS]
            done = self.run_command(program, *ALPHAFOLD.split(), *files)
            self.assertEqual(done.stdout + done.stderr, "")
        ours, theirs = (
            list(SearchIO.parse(self.folder / f"{name}.tbl", "hmmer3-tab")) for name in ["ours", "hmmer"]
        )
        pairs = [{(query.id, hit.id) for query in table for hit in query} for table in [ours, theirs]]
        self.assertGreaterEqual(len(pairs[0] & pairs[1]), 0.95 * max(map(len, pairs)))
        alignments = AlignIO.parse(self.folder / "ours.sto", "stockholm")
        for rows, hits, (_, letters) in zip(alignments, ours, read_fasta(QUERIES), strict=True):
            self.assertEqual(str(rows[0].seq).replace("-", ""), letters)
            self.assertEqual(
                [row.name for row in rows[1:]],
                [hit.id for hit in hits for _ in range(hit.domain_included_num)],
            )
            evalues = [hit.evalue for hit in hits]
            self.assertEqual(evalues, sorted(evalues))

    def test_a_query_without_hits_is_its_own_alignment(self):
        self.write_fasta("d.fa", self.unrelated(5))
        self.fasta("q.fa", query="GATTACA" * 8)
        self.jackhmmer("-E", "1e-4")
        self.assertEqual((self.row_names(), self.table()), (["query"], []))

    def test_limits_on_sequences(self):
        self.write_fasta(
            "d.fa", [("strong a kinase", self.protein), ("weak", self.protein[:25]), *self.unrelated(48)]
        )
        report = self.jackhmmer("-E", "1e-3", "--incE", "1e-40").stdout
        self.assertRegex(
            report, r"(?s)Strandline.*strong a kinase\n.*inclusion threshold.*\n.*weak\n.*>> strong"
        )
        self.assertEqual(self.row_names(), ["query", "strong/1-150"])
        strong, weak = self.table()
        self.assertEqual((strong[17:], weak[17:]), (["1", "a kinase"], ["0", "-"]))
        self.assertNotIn(">>", self.jackhmmer("-E", "1e-3", "-Z", 50000, "--noali").stdout)
        self.assertAlmostEqual(float(self.table()[1][4]) / float(weak[4]), 1000, delta=100)
        self.jackhmmer("--seq_limit", 1)
        self.assertEqual([row[0] for row in self.table()], ["strong"])

    def test_domains_add_up_and_have_limits_of_their_own(self):
        two = self.protein[100:] + self.letters(RESIDUES, 80) + self.protein[:20]
        self.write_fasta("d.fa", [("two", two), *self.unrelated(50)])
        self.jackhmmer("-E", "1e-3")
        (row,) = self.table()
        self.assertLess(float(row[4]), float(row[7]) / 100)
        self.assertEqual(len(self.row_names()), 3)
        for flags in [["--incdomE", "1e-20"], ["--domZ", "1e17"]]:
            self.jackhmmer("-E", "1e-3", *flags)
            self.assertEqual(len(self.row_names()), 2)
        self.jackhmmer("-E", "1e-3", "--domE", "1e-20")
        self.assertEqual(self.table()[0][16], "1")

    def test_a_part_of_a_subject_has_one_row(self):
        self.fasta("q.fa", query=self.protein[:50] * 4)
        self.fasta("d.fa", unit=self.protein[:50])
        self.jackhmmer()
        self.assertEqual(self.row_names(), ["query", "unit/1-50"])

    def test_a_further_round_reaches_the_relatives_of_relatives(self):
        near = self.mutated(self.protein, RESIDUES, 2)
        far = self.mutated(near[1:], RESIDUES, 2)  # It shares no letter with the query.
        self.write_fasta("d.fa", [("near", near), ("far", far), *self.unrelated(50)])
        self.jackhmmer("-E", "1e-4")
        self.assertEqual([row[0] for row in self.table()], ["near"])
        self.assertIn("Round 3 (converged)", self.jackhmmer("-E", "1e-4", rounds=5).stdout)
        self.assertEqual([row[0] for row in self.table()], ["near", "far"])

    def test_flags(self):
        text = self.run_command(JACKHMMER, "-h", "--seq_limit", 1).stdout
        self.assertIn("This is Strandline", text)
        docs = (ROOT / "docs" / "alphafold.md").read_text()
        for flag in re.findall(r"(?m)^  (--?\w+) ", self.run_command("jackhmmer", "-h").stdout):
            self.assertRegex(text, rf"\n  {flag} ")
            self.assertRegex(docs, rf"`{flag}[ `]")
        self.fasta("d.fa", subject=self.protein)
        self.jackhmmer("-E1e-5", "--max", "--seed=7", "--notext", "--mx", "BLOSUM45", "--nonull2", "--cpu", 0)
        self.assertEqual(self.row_names(), ["query", "subject/1-150"])

    def test_mistakes(self):
        self.fasta("d.fa", subject=self.protein)
        self.fasta("empty.fa")
        for status, message, words in [
            (1, "-T is not supported by Strandline. Bit scores", "-T 20 q.fa d.fa"),
            (1, "--domtblout is not supported", "--domtblout x q.fa d.fa"),
            (1, "-E must be a number above 0", "-E 0 q.fa d.fa"),
            (1, "-N must be", "-N 0 q.fa d.fa"),
            (1, "did you mean --incE?", "--ince 1 q.fa d.fa"),
            (1, "too few arguments", "q.fa"),
            (1, "is an input", "-A d.fa q.fa d.fa"),
            (1, "would go to ./x", "-A x --tblout ./x q.fa d.fa"),
            (1, "both come from stdin", "- -"),
            (3, "no such file", "-A x q.fa missing.fa"),
            (4, "cannot create", "-A x --tblout missing/x q.fa d.fa"),
        ]:
            self.assert_fails(status, message, "jackhmmer", *words.split())
        self.run_command(JACKHMMER, "empty.fa", "d.fa", status=2)


class PackedTwinTest(JackhmmerCase):
    def pack(self, records, name="d.fa.sdb"):
        self.write_fasta("source.fa", records)
        self.strandline("makedb", "source.fa", "-o", name)

    def assert_searches(self, name, warning="", db="d.fa"):
        done = self.jackhmmer(db=db)
        self.assertIn(f"# database: {name} (", done.stdout)
        self.assertIn(warning, done.stderr)
        self.assertEqual(bool(done.stderr), bool(warning))

    def test_a_current_one_gives_the_same_alignment(self):
        records = [("hit", self.protein.lower() + "*"), *self.unrelated(20)]
        self.write_fasta("d.fa", records)
        (self.folder / "d.fa.gz").write_bytes(gzip.compress(self.read("d.fa")))
        (self.folder / "d.fa.db").write_text("another program's")
        self.assert_searches("d.fa")
        expected = self.read("a.sto")
        for name in ["d.db", "d.sdb", "d.fa.sdb"]:
            self.pack(records, name)
            for db in ["d.fa", "d.fa.gz", name]:
                self.assert_searches(name, db=db)
                self.assertEqual(self.read("a.sto"), expected)
        self.assert_fails(1, "is an input", "jackhmmer", "-A", "d.fa.sdb", "q.fa", "d.fa")

    def test_an_old_or_damaged_one_is_passed_over(self):
        records = self.unrelated(3)
        self.write_fasta("d.fa", records)
        self.pack(records)
        os.utime(self.folder / "d.fa.sdb", (1, 1))
        self.assert_searches("d.fa", "d.fa.sdb: is older than d.fa")
        (self.folder / "d.fa.sdb").write_bytes(self.read("d.fa.sdb")[:100])
        self.assert_searches("d.fa", "the FASTA file is read instead")

    def test_one_of_other_records_is_passed_over(self):
        self.fasta("q.fa", query=self.protein[:20])
        letters = [letters for _, letters in self.unrelated(50)]
        for count in [20, 15000]:  # Compared whole, and by samples.
            records = [(f"s{i}", letters[i % 50]) for i in range(count)]
            self.write_fasta("d.fa", records)
            self.pack(records)
            self.assert_searches("d.fa.sdb")
            middle = slice(count // 2, count * 3 // 5)
            changed = list(records)
            changed[middle] = [(title, self.protein) for title, _ in records[middle]]
            for others in [records[1:], records[:-1], [*records, ("new", self.protein)], changed]:
                self.pack(others)
                self.assert_searches("d.fa", "d.fa.sdb: was not made from d.fa")
