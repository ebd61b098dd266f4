"""Results hold the program's rows, as objects, tables and reports, however often they are gone through."""

import dataclasses
import gzip
import io
import math
import os
import pickle
import re
import time
import warnings
from pathlib import Path
from unittest import mock

import pandas
import strandline
from Bio.Seq import reverse_complement, translate
from example_case import GENES, GENOME, PROTEINS, QUERIES, read_fasta
from package_case import CONTIGS, KINASE, RECORDS, RESISTANCE, PackageCase

MODES = {
    "blastp": (QUERIES, PROTEINS, {"top": 3}),
    "blastn": (GENES, GENOME, {}),
    "blastx": (CONTIGS, RESISTANCE, {}),
    "tblastn": (RESISTANCE, CONTIGS, {}),
    "tblastx": (GENES, GENES, {"translate": True, "top": 2, "max_hsps": 4}),
}
FORMATS = [
    "tsv",
    "csv",
    7,
    "xml",
    "json",
    "pairwise",
    "table",
    "html",
    "sam",
    17,
    "paf",
    "bed",
    "gff",
    "a3m",
    "sto",
    "afa",
]


def without_command_line(text):
    return re.sub(r"[\w/.-]*strandline search -[^\n<]*", "", text)


class Reports(PackageCase):
    def test_every_format_in_every_mode(self):
        for mode, (query, db, options) in MODES.items():
            results = strandline.Database(db).search(query, **options)
            self.assertEqual(results.stats["mode"], mode)
            texts = {}
            for outfmt in FORMATS:
                try:
                    texts[outfmt] = results.to_string(outfmt)
                except strandline.UsageError:
                    self.assertNotEqual(mode, "blastp" if outfmt not in ("sam", 17) else "blastn")
            self.program(
                "search", *(f"--also={name}:{name}.out" for name in texts), query=query, db=db, **options
            )
            for outfmt, text in texts.items():
                with self.subTest(mode=mode, outfmt=outfmt):
                    expected = Path(f"{outfmt}.out").read_text()
                    self.assert_same_text(without_command_line(text), without_command_line(expected))

    def test_bam_needs_a_binary_file(self):
        results, file = strandline.Database(GENOME).search(GENES), io.BytesIO()
        results.write(file, "bam")
        results.write("hits.bam", "bam")
        self.assertTrue(gzip.decompress(file.getvalue()).startswith(b"BAM"))
        rows = [row for row in results.to_string("sam").splitlines() if not row.startswith("@")]
        self.assertEqual(self.run_command("samtools", "view", "hits.bam").stdout.splitlines(), rows)
        with self.assertRaisesRegex(strandline.UsageError, "BAM is not text"):
            results.to_string("bam")

    def test_paths_folders_and_open_files(self):
        results, expected = self.db.search(QUERIES, top=2), self.program_search(top=2)
        results.write(Path("path.tsv"))
        with open("text.tsv", "w") as text, open("bytes.tsv", "wb") as binary:
            results.write(text)
            results.write(binary)
        results.write("folder/")
        with mock.patch("sys.stdout", io.StringIO()) as stdout:
            results.write("-")
        for name in ("path.tsv", "text.tsv", "bytes.tsv"):
            self.assertEqual(Path(name).read_text(), expected)
        self.assertEqual(stdout.getvalue(), expected)
        self.assertEqual(len(list(Path("folder").iterdir())), len(RECORDS))

    def test_the_searchs_layout_holds_where_it_can(self):
        results = self.db.search(QUERIES, top=4, header=True)
        self.assertEqual(results.to_string("csv"), self.program_search(top=4, header=True, outfmt="csv"))
        self.assertEqual(results.to_string(header=False), self.program_search(top=4))
        self.assertEqual(results.to_string("a3m", max_rows=2), self.program_search(outfmt="a3m", max_rows=2))
        with self.assertRaisesRegex(TypeError, "'top' is not one of header"):
            results.to_string(top=1)
        with self.assertRaisesRegex(TypeError, "'max_rows' is not one of header, no_hit_rows$"):
            strandline.align(KINASE, KINASE).to_string(max_rows=1)

    def test_a_failure_leaves_older_files_and_inputs_whole(self):
        def queries():
            yield from ((f"{number} {'x' * 10_000}", "MKW") for number in range(5000))  # Several batches.
            raise KeyError("from the generator")

        old = self.write_fasta("old.fa", RECORDS[:1]).read_text()
        with self.assertRaisesRegex(strandline.UsageError, "old.fa"):
            self.db.search("old.fa").write("old.fa")
        with self.assertRaisesRegex(strandline.OutputError, "no/such"):
            self.db.search(QUERIES).write("no/such/folder.tsv")
        results = self.small_database().search(queries())
        for _ in range(2):
            with self.assertRaisesRegex(KeyError, "from the generator"):
                results.write("old.fa")
        self.assertEqual(Path("old.fa").read_text(), old)


class Objects(PackageCase):
    def test_attributes_are_the_programs_columns(self):
        columns = (
            "qseqid sseqid slen score length nident positive mismatch gaps gapopen cigar qseq sseq pident"
        )
        for query, db, options in MODES.values():
            rows = [
                [
                    result.query.id,
                    hit.id,
                    hit.length,
                    a.score,
                    a.length,
                    a.identities,
                    a.positives,
                    a.mismatches,
                ]
                + [
                    a.gaps,
                    a.gap_opens,
                    a.cigar,
                    a.aligned_query,
                    a.aligned_subject,
                    f"{a.percent_identity:.3f}",
                ]
                for result in strandline.Database(db).search(query, **options)
                for hit in result.hits
                for a in hit.alignments
            ]
            text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
            self.assert_same_text(text, self.program_search(query, db, outfmt=f"6 {columns}", **options))

    def test_positions_slice_the_sequences(self):
        def row(letters, frame, is_translated):
            letters = reverse_complement(letters) if frame < 0 else letters
            return (translate(letters) if is_translated else letters).upper()

        strands = set()
        for mode in ("blastp", "blastn", "blastx", "tblastn"):
            query, path, options = MODES[mode]
            db = strandline.Database(path)
            for result in db.search(query, **options):
                for hit in result.hits:
                    (subject,), a = db.get(hit.id), hit.alignments[0]
                    ours = row(
                        result.query.letters[a.query_start : a.query_end], a.query_frame, mode == "blastx"
                    )
                    theirs = row(
                        subject.letters[a.subject_start : a.subject_end], a.subject_frame, mode == "tblastn"
                    )
                    self.assertEqual(ours, a.aligned_query.replace("-", ""))
                    self.assertEqual(theirs, a.aligned_subject.replace("-", ""))
                    self.assertEqual((hit.score, hit.bit_score, hit.evalue), (a.score, a.bit_score, a.evalue))
                    strands.add(a.strand)
        self.assertEqual(strands, {"+", "-"})

    def test_what_a_result_says_of_its_search(self):
        (plain,), (iterated,) = self.db.search(KINASE, top=1), self.db.search(KINASE, iterations=9)
        self.assertEqual((plain.truncated, plain.iterations, plain.converged), (True, 1, False))
        self.assertEqual(
            (iterated.truncated, iterated.iterations > 1, iterated.converged), (False, True, True)
        )

    def test_results_pickle_as_a_list(self):
        results = self.db.search(QUERIES, top=2)
        self.assertEqual(pickle.loads(pickle.dumps(list(results))), list(results))
        with self.assertRaisesRegex(TypeError, "a list of its items can"):
            pickle.dumps(results)

    def test_results_are_plain_dataclasses(self):
        results = self.db.search(QUERIES, top=2)
        self.assertEqual(len({*results, *results}), len(RECORDS))
        self.assertEqual(dataclasses.asdict(next(iter(results)))["hits"][0]["id"], "A6L8C6")
        self.assertEqual(
            list(pandas.DataFrame(results)), ["query", "hits", "truncated", "iterations", "converged"]
        )

    def test_missing_statistics_are_none(self):
        results = strandline.align("GGTTGACTA", "TGTTACGG", match=5, gap_open=0, gap_extend=4)
        (hit,) = next(iter(results)).hits
        self.assertEqual((hit.bit_score, hit.evalue, repr(hit)), (None, None, "<Hit 'B': score 21>"))
        self.assertEqual(list(results), list(results))

    def test_the_cigar_follows_the_query(self):
        subject = read_fasta(GENES)[0][1][:200]
        (result,) = strandline.align(reverse_complement(subject[:50] + subject[53:]), subject)
        best = result.hits[0].alignments[0]
        self.assertEqual((best.strand, best.aligned_subject), ("-", reverse_complement(subject).upper()))
        self.assertRegex(best.cigar, r"^14\dM3D5\dM$")

    def test_titles_that_are_not_utf8(self):
        warnings.simplefilter("ignore", strandline.StrandlineWarning)
        Path("latin.fa").write_bytes(b">caf\xe9 \xff\xfe\n" + KINASE.encode())
        db = strandline.Database("latin.fa")
        results = db.search("latin.fa")
        ((result,), (subject,)) = results, db
        ids = [result.query.id, result.hits[0].id, subject.id, results.to_pandas().saccver[0]]
        self.assertEqual(ids, ["café"] * 4)
        self.assertEqual(results.to_string(), self.program_search("latin.fa", "latin.fa"))
        with self.assertRaisesRegex(strandline.InputError, "café"):
            db.search("caf\udce9.fa")


class Tables(PackageCase):
    def test_every_column_is_the_programs(self):
        warnings.simplefilter("ignore", strandline.StrandlineWarning)
        with self.assertRaises(strandline.UsageError) as refusal:
            self.db.search(QUERIES).to_pandas("wrong")
        names = str(refusal.exception).partition("choose from std ")[2].split()
        self.write_fasta("genes.fa", [*read_fasta(GENES), ("nothing", "ACGT" * 9)])
        for query, db in [(QUERIES, PROTEINS), ("genes.fa", self.build_genes_with_taxa())]:
            frame = strandline.Database(db).search(query, top=3).to_pandas(names, no_hit_rows=True)
            text = self.program_search(query, db, top=3, outfmt="6 " + " ".join(names), no_hit_rows=True)
            rows = [line.split("\t") for line in text.splitlines()]
            self.assertEqual(list(frame.columns), names)
            for name, printed in zip(names, zip(*rows, strict=True), strict=True):
                with self.subTest(name):
                    for value, expected in zip(frame[name], printed, strict=True):
                        if expected in ("NA", "N/A"):
                            self.assertTrue(pandas.isna(value))
                        elif isinstance(value, float):
                            self.assertTrue(
                                math.isclose(value, float(expected), rel_tol=0.02, abs_tol=1e-179)
                            )
                        else:
                            self.assertEqual(str(value), expected)
                    # A new column of numbers must not be left as text.
                    if db == PROTEINS and printed[0].isdigit() and name not in ("sallgi", "staxids", "btop"):
                        self.assertNotEqual(frame[name].dtype, object)

    def test_types_do_not_depend_on_the_rows(self):
        full, empty = (self.db.search(QUERIES, min_score=score).to_pandas() for score in (100, 99999))
        self.assertEqual((len(empty), full.length.dtype, full.evalue.dtype), (0, "int64", "float64"))
        self.assertEqual(dict(full.dtypes), dict(empty.dtypes))
        self.assertEqual(list(full.columns), self.program_search(header=True).partition("\n")[0].split())
        self.assertEqual(list(self.db.search(KINASE, outfmt="csv qlen").to_pandas().columns), ["qlen"])

    def test_pandas_is_optional(self):
        with mock.patch.dict("sys.modules", pandas=None), self.assertRaisesRegex(ImportError, "needs pandas"):
            self.db.search(KINASE).to_pandas()


class Streaming(PackageCase):
    def setUp(self):
        super().setUp()
        self.small = self.small_database()
        self.taken = 0

    def queries(self, count):
        """Their long titles make large results of little work."""
        for self.taken in range(count):
            yield f"{self.taken} {'x' * 10_000}", KINASE[:40]

    def test_an_endless_input_is_read_only_a_little_ahead(self):
        with self.small.search(self.queries(10**9)) as results:
            first = next(iter(results))
            time.sleep(0.2)
            self.assertEqual(first.query.id, "0")
            self.assertLess(self.taken, 20_000)
        with self.assertRaisesRegex(strandline.UsageError, "closed"):
            list(results)

    def test_results_beyond_the_memory_come_back_from_the_disk(self):
        with mock.patch("strandline._pages.BYTES_IN_MEMORY", 5 << 20):
            results = self.small.search(self.queries(2000))
            first = list(results)
            self.assertEqual([int(result.query.id) for result in first], list(range(2000)))
            self.assertTrue(list(results) == first)
            self.assertEqual((len(results.to_pandas()), results.to_string().count("\n")), (2000, 2000))
            with mock.patch("tempfile.tempdir", "no/such"), self.assertRaisesRegex(OSError, "keep=False"):
                list(self.small.search(self.queries(2000)))

    def test_results_that_are_not_kept_serve_once(self):
        results = self.db.search(QUERIES, keep=False)
        self.assertEqual(len(list(results)), results.stats["queries"])
        with self.assertRaisesRegex(strandline.UsageError, "only once"):
            results.to_string()
        results = self.db.search(QUERIES, keep=False)
        self.assertEqual(results.stats["queries"], len(RECORDS))
        with self.assertRaisesRegex(strandline.UsageError, "not after stats"):
            list(results)

    def test_collected_results_hold_no_files(self):
        before = len(os.listdir("/proc/self/fd"))
        collected = [self.small.search("small.fa") for _ in range(20)]
        self.assertEqual([len(list(results)) for results in collected], [1] * 20)
        self.assertEqual(len(os.listdir("/proc/self/fd")), before)

    def test_a_search_within_a_loop_over_a_waiting_one(self):
        for result in self.small.search(self.queries(10**9)):
            (inner,) = self.small.search(result.query)
            self.assertEqual(inner.hits, result.hits)
            break
