"""makedb, info and get."""

import gzip

from cli_case import RESIDUES, CliCase
from example_case import ROOT

DATABASES = ROOT / "tests" / "databases"


class DatabaseTest(CliCase):
    def info(self, *words):
        return dict(line.split(": ", 1) for line in self.strandline("info", *words).stdout.splitlines())

    def test_several_inputs_keep_their_order(self):
        records = [
            f">s{i} number {i}\n{self.letters(RESIDUES, length)}\n" for i, length in enumerate([20, 50, 30])
        ]
        (self.folder / "a.fa").write_text(records[0])
        (self.folder / "b.fa.gz").write_bytes(gzip.compress(records[1].encode()))
        done = self.strandline(
            "makedb", "a.fa", "b.fa.gz", "-", "-o", "d.sdb", "--title", "all", stdin=records[2]
        )
        self.assertIn("packed 3 protein sequences (100 letters) into d.sdb", done.stderr)
        self.assertEqual(self.strandline("get", "d.sdb", "--all").stdout, "".join(records))
        info = self.info("d.sdb", "--verify", "--threads", 2)
        expected = {"title": "all", "type": "protein", "sequences": "3", "letters": "100", "longest": "50"}
        self.assertEqual({key: info[key] for key in expected}, expected)
        self.assertIn("verified", info)

        small = ["--memory", "1M", "--threads", 3, "--quiet"]
        self.assertEqual(self.strandline("makedb", "d.sdb", "-o", "copy.sdb", *small).stderr, "")
        self.assertEqual(self.read("copy.sdb"), self.read("d.sdb"))

    def test_types(self):
        self.fasta("dna.fa", d="GATTACA")
        self.fasta("protein.fa", p=self.letters(RESIDUES, 50))
        self.assert_fails(2, "protein.fa: holds protein", "makedb", "dna.fa", "protein.fa", "-o", "d.sdb")
        for options, name in [([], "DNA"), (["--type", "protein"], "protein")]:
            self.strandline("makedb", "dna.fa", "-o", "d.sdb", *options)
            self.assertEqual(self.info("d.sdb")["type"], name)

    def test_a_blast_database_serves_as_input_and_as_subjects(self):
        volumes = DATABASES / "blast" / "volumes"
        self.strandline("makedb", volumes, "-o", "d.sdb")
        self.strandline("get", volumes, "--all", "-o", "q.fa")
        self.assertEqual(self.strandline("get", "d.sdb", "--all").stdout.encode(), self.read("q.fa"))
        self.assertTrue(self.find("std", db=volumes))
        self.assertEqual(self.find("std", db=volumes), self.find("std", db="d.sdb"))

    def test_get(self):
        self.write_fasta("d.fa", [("chr1 first", "AACCGGttNR"), ("odd:1-2", "ACGT" * 20)])
        self.strandline("makedb", "d.fa", "-o", "d.sdb")
        for request, record in [
            ("chr1", ">chr1 first\nAACCGGttNR\n"),
            ("chr1:5-7", ">chr1:5-7 first\nGGt\n"),
            ("chr1:9-", ">chr1:9-10 first\nNR\n"),
            ("chr1:10-6", ">chr1:10-6 first\nYNaaC\n"),
            ("odd:1-2", f">odd:1-2\n{'ACGT' * 15}\n{'ACGT' * 5}\n"),
        ]:
            self.assertEqual(self.strandline("get", "d.sdb", request).stdout, record)
        self.assert_fails(2, "no sequence has the ID 'chr2'", "get", "d.sdb", "chr2:1-5")
        self.assert_fails(2, "has only 10 letters", "get", "d.sdb", "chr1:5-11")
        self.assert_fails(2, "positions count from 1", "get", "d.sdb", "chr1:0-5")
        self.assert_fails(1, "either IDs or --all", "get", "d.sdb")

    def test_what_is_missing_or_no_database(self):
        self.fasta("q.fa", q=self.letters(RESIDUES, 50))
        self.assert_fails(2, "absent.fa", "makedb", "absent.fa", "-o", "d.sdb")
        self.assert_fails(2, "absent.fa", "search", "-q", "absent.fa", "-d", "q.fa")
        self.assert_fails(3, "absent.sdb", "search", "-q", "q.fa", "-d", "absent.sdb")
        self.assert_fails(3, "q.fa", "info", "q.fa")
        self.assert_fails(3, "is a folder", "search", "-q", "q.fa", "-d", ".")
        self.assertIn("holds no sequence", self.strandline("makedb", "-", "-o", "d.sdb", status=2).stderr)
        self.assertEqual(self.files(), ["q.fa"])
