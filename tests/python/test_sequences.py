"""The forms of queries; and opening, building, `get`, `align` and `classify`, each against the program."""

import collections
import contextlib
import gzip
import io
import pickle
from pathlib import Path

import pandas
import strandline
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from example_case import GENES, GENOME, PROTEINS, QUERIES, read_fasta
from package_case import KINASE, RECORDS, PackageCase

TITLED = {"outfmt": "6 qtitle sseqid score", "top": 2}


class Queries(PackageCase):
    def test_every_form_gives_the_rows_of_the_file(self):
        text, expected = QUERIES.read_text(), self.program_search(**TITLED)
        forms = {
            "name": str(QUERIES),
            "text": text,
            "text from Windows": "\ufeff" + text.replace("\n", "\r\n"),
            "compressed bytes": gzip.compress(text.encode()),
            "open text": io.StringIO(text),
            "open bytes": io.BytesIO(text.encode()),
            "pairs": RECORDS,
            "generator": (pair for pair in RECORDS),
            "dict": dict(RECORDS),
            "series": pandas.Series(dict(RECORDS)),
            "parser": SeqIO.parse(self.enterContext(QUERIES.open()), "fasta"),
            "dict of records": {title: SeqRecord(Seq(letters)) for title, letters in RECORDS},
            "database": strandline.Database(QUERIES),
        }
        for name, queries in forms.items():
            with self.subTest(name):
                self.assertEqual(self.db.search(queries, **TITLED).to_string(), expected)

    def test_one_sequence(self):
        for query, title in [
            (KINASE, "query"),
            (f" {KINASE[:60]}\n  {KINASE[60:70]} {KINASE[70:]}\n", "query"),
            (Seq(KINASE), "query"),
            (SeqRecord(Seq(KINASE), id="AK"), "AK"),
            (SeqRecord(Seq(KINASE), id="AK", description="a kinase"), "AK a kinase"),
            (enumerate([KINASE]), "0"),
            ([KINASE], "query_1"),
            (iter([Seq(KINASE)]), "query_1"),
        ]:
            (result,) = self.db.search(query)
            self.assertEqual((result.query.title, result.query.letters), (title, KINASE))

    def test_a_file_comes_before_letters(self):
        self.write_fasta("KINASE", [("from_file", KINASE)])
        self.assertEqual([result.query.id for result in self.db.search("KINASE")], ["from_file"])

    def test_no_queries(self):
        for nothing in ("", []):
            with self.assertWarns(strandline.StrandlineWarning):
                self.assertEqual(list(self.db.search(nothing)), [])

    def test_an_empty_sequence_has_no_result(self):
        with self.assertWarns(strandline.StrandlineWarning):
            self.assertEqual([result.query.id for result in self.db.search({"a": "", "b": KINASE})], ["b"])

    def test_a_container_may_change_once_search_has_returned(self):
        db, pairs = self.small_database(), [(f"{number} {'x' * 10_000}", "MKW") for number in range(4000)]
        for kind in (list, collections.deque, set, dict):
            with self.subTest(kind):
                results = db.search(batch := kind(pairs))
                batch.clear()
                self.assertEqual(len(list(results)), len(pairs))

    def test_a_blast_database_is_not_taken_for_letters(self):
        self.run_command("makeblastdb", "-in", QUERIES, "-dbtype", "prot", "-out", "queries")
        self.assertEqual(len(list(self.db.search("queries"))), len(RECORDS))

    def test_an_alignment_as_text(self):
        Path("kinases.a3m").write_text(text := self.db.search(KINASE).to_string("a3m"))
        self.assertEqual(self.db.search(text).to_string(), self.program_search("kinases.a3m"))

    def test_bad_queries(self):
        for error, message, queries in [
            (strandline.InputError, "missing.fa: .*No such file", "missing.fa"),
            (strandline.InputError, "sequence 2: its title has a line break", [("a", "MK"), ("b\nc", "MK")]),
            (strandline.InputError, "'>' is not a letter", {"a": "MK\n>b\nMK"}),
            (strandline.InputError, "^.{9,40}: no such file; .* capitals", KINASE.lower()),
            (strandline.InputError, "^.{9,40}: no such file; .* without gaps", f"{KINASE}-..{KINASE}"),
            (strandline.InputError, "^'mkwv': no such file; .* capitals", "mkwv"),
            (TypeError, "^sequence 2 is .{9,40}; .* capitals", [KINASE, KINASE.lower()]),
            (TypeError, "a path, give one file", [Path("a.fa"), "b.fa"]),
            (TypeError, "a path, give one file", ["a.fa", "b.fa"]),
            (TypeError, "a path, give one file", (str(QUERIES), str(QUERIES))),
            (TypeError, r"in a list, as in \[\('AK', letters", ("AK", KINASE)),
            (TypeError, "two of its columns", pandas.DataFrame({"id": ["a"], "seq": [KINASE]})),
            (TypeError, "letters are a float", {"a": float("nan")}),
            (TypeError, "not int", 7),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                self.db.search(queries)


class Databases(PackageCase):
    def test_several_as_one(self):
        records = read_fasta(PROTEINS)
        paths = self.write_fasta("a.fa", records[:100]), self.write_fasta("b.fa", records[100:])
        for db in (strandline.Database(*paths), strandline.Database(iter(paths))):
            self.assertEqual(db.search(QUERIES).to_string(), self.program_search())

    def test_what_it_holds(self):
        records = read_fasta(PROTEINS)
        self.assertEqual([(sequence.title, sequence.letters) for sequence in self.db], records)
        letters = sum(len(letters) for _, letters in records)
        self.assertEqual(
            (len(self.db), self.db.total_length, self.db.type), (len(records), letters, "protein")
        )

    def test_in_looks_for_an_id(self):
        (result,) = self.db.search(KINASE, top=1)
        for name in ("A6L8C6", result.hits[0], next(iter(self.db))):
            self.assertIn(name, self.db)
        for name in ("absent", "A6L8C6:1-5", result.query):
            self.assertNotIn(name, self.db)

    def test_a_copy_refuses_a_rebuilt_file(self):
        for name, build in [
            ("a.sdb", strandline.Database.build),
            ("a.fa", lambda pairs, path: self.write_fasta(path, pairs)),
        ]:
            build([("a", KINASE)], name)
            db = strandline.Database(name, device="cpu")
            pickled = pickle.dumps(db)
            self.assertIn("a", pickle.loads(pickled))
            with contextlib.chdir("/"):
                self.assertIn("a", pickle.loads(pickled))
            build([("a", KINASE[::-1])], name)
            with self.assertRaisesRegex(strandline.DatabaseError, f"{name}: has changed"):
                pickle.loads(pickled).search(KINASE)
            with self.assertRaisesRegex(strandline.DatabaseError, f"{name}: has changed"):
                strandline.Database.build(db, "copy.sdb")

    def test_results_outlast_their_database(self):
        with self.db:
            results = self.db.search(QUERIES)
        self.assertEqual(results.to_string(), self.program_search())
        with self.assertRaisesRegex(strandline.UsageError, "closed"):
            self.db.search(QUERIES)

    def test_a_missing_one(self):
        with self.assertRaisesRegex(strandline.DatabaseError, "missing.sdb: no such file"):
            strandline.Database("missing.sdb")

    def test_build_writes_the_programs_file(self):
        options = {"title": "genes", "lineages": GENES, "type": "dna"}
        self.program("makedb", GENES, output="theirs.sdb", **options)
        records = read_fasta(GENES)
        for sequences in (GENES, [str(GENES)], GENES.parent.glob(GENES.name), records, iter(records)):
            strandline.Database.build(sequences, "ours.sdb", **options)
            self.assertEqual(Path("ours.sdb").read_bytes(), Path("theirs.sdb").read_bytes())
        with self.assertRaisesRegex(strandline.UsageError, "ours.sdb"):
            strandline.Database.build("ours.sdb", "ours.sdb")

    def test_build_keeps_the_taxa_of_a_database(self):
        genes = self.build_genes_with_taxa()
        self.program("makedb", genes, output="theirs.sdb")
        strandline.Database.build(strandline.Database(genes), "ours.sdb")
        self.assertEqual(Path("ours.sdb").read_bytes(), Path("theirs.sdb").read_bytes())

    def test_build_numbers_bare_letters(self):
        strandline.Database.build([KINASE, KINASE[:50]], "bare.sdb")
        self.assertEqual([one.id for one in strandline.Database("bare.sdb")], ["sequence_1", "sequence_2"])

    def test_get(self):
        db = strandline.Database(GENES)
        first, second = (title.split()[0] for title, _ in read_fasta(GENES)[:2])
        names, listed = [first, f"{second}:90-11"], [first, second, second]
        Path("ids.txt").write_text("\n".join(listed))
        self.program("get", GENES, *names, ids="ids.txt", output="got.fa")
        for ids in (listed, "ids.txt"):
            sequences = [(sequence.title, sequence.letters) for sequence in db.get(iter(names), ids=ids)]
            self.assertEqual(sequences, read_fasta(Path("got.fa")))
        with self.assertRaisesRegex(strandline.InputError, "no sequence has the ID 'x'; in all, 2 of 3"):
            db.get([first, "x", "y"])


class OtherCommands(PackageCase):
    def test_align(self):
        scoring = {"match": 5, "mismatch": -3, "gap_open": 0, "gap_extend": 4}
        for a, b, options in [("GGTTGACTA", "TGTTACGG", scoring), (GENES, GENOME, {"outfmt": "tsv"})]:
            self.assertEqual(
                strandline.align(a, b, **options).to_string(), self.program("align", a, b, **options)
            )
        results = strandline.align(RECORDS, dict(RECORDS))
        self.assertEqual(results.to_string(), self.program("align", QUERIES, QUERIES))
        self.assertEqual(
            len(results.to_pandas()), self.program("align", QUERIES, QUERIES, outfmt=6).count("\n")
        )

    def test_classify(self):
        genes = self.build_genes_with_taxa()
        queries = self.write_fasta("queries.fa", [*read_fasta(GENES), ("nothing", "ACGT" * 9)])
        expected = self.program(
            "classify", query=queries, db=genes, within=50, header=True, report="theirs.txt"
        )
        with self.assertWarnsRegex(strandline.StrandlineWarning, "not NCBI's"):
            classes = strandline.Database(genes).classify(queries, within=50, report="ours.txt")
        classes.write_report(report := io.StringIO())
        self.assertEqual({Path("ours.txt").read_text(), report.getvalue()}, {Path("theirs.txt").read_text()})
        self.assertEqual(classes.to_string(header=True), expected)
        table = pandas.read_csv(io.StringIO(expected), sep="\t", dtype={"rank": object}).fillna(
            {"lineage": ""}
        )
        pandas.testing.assert_frame_equal(
            classes.to_pandas().fillna(0), table.fillna(0), atol=1e-3, check_dtype=False
        )
        self.assertEqual(
            [(one.taxid, one.name) for one in classes], list(zip(table.taxid, table.name, strict=True))
        )
        self.assertIsNone(list(classes)[-1].percent_identity)
        self.assertEqual(list(classes), list(classes))
        self.assertEqual(classes.stats["queries_classified"], 4)
        with self.assertRaisesRegex(strandline.DatabaseError, "no taxa"):
            self.db.classify(QUERIES)

    def test_hits_have_their_taxa(self):
        results = strandline.Database(self.build_genes_with_taxa()).search(GENES, top=1)
        self.assertEqual(
            [result.hits[0].taxids for result in results],
            [(id,) for id in results.to_pandas("staxid").staxid],
        )
