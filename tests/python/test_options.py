"""Every option of the program's tables is a keyword that does the same, or is refused with a reason."""

import inspect
import io
import json
import logging
import re
import sys
import typing
import warnings
from pathlib import Path
from unittest import mock

import strandline
from example_case import GENES, PROTEINS, QUERIES, read_fasta
from package_case import CONTIGS, RECORDS, RESISTANCE, PackageCase
from strandline import _keywords, _options

ALIGNMENT = {"outfmt": "a3m"}
DNA = {"query": GENES, "db": "genes.sdb"}
CODING = {"query": CONTIGS, "db": RESISTANCE}
WEAK = {"evalue": 5, "query": "one.fa"}

# For each keyword a value, and the other options beside which it changes the output.
CHANGING = {
    "ids": ("ids.txt", {}),
    "exclude_ids": ("ids.txt", {}),
    "taxa": ("Firmicutes", DNA),
    "exclude_taxa": ("Firmicutes", DNA),
    "outfmt": ("csv qseqid score", {}),
    "header": (True, {}),
    "no_hit_rows": (True, {"min_score": 9999}),
    "top": (2, {}),
    "evalue": (1e-80, {}),
    "dbsize": (1e9, {}),
    "min_score": (500, {}),
    "max_hsps": (1, CODING | {"evalue": 10}),
    "min_identity": (60, {}),
    "min_query_cover": (95, {}),
    "min_subject_cover": (95, {}),
    "comp_stats": (0, {}),
    "mask": ("lowercase", {"query": "lower.fa"}),
    "per_locus": (1, {}),
    "max_mismatches": (1, {"query": "primer.fa", "db": "genes.sdb"}),
    "no_self": (True, DNA),
    "iterations": (2, WEAK),
    "inclusion": (1e-100, WEAK | {"iterations": 2}),
    "max_pair_identity": (50, ALIGNMENT),
    "max_rows": (3, ALIGNMENT),
    "fast": (True, WEAK),
    "faster": (True, WEAK),
    "fastest": (True, WEAK),
    "word_size": (60, DNA | {"fast": True}),
    "query_type": ("msa", {"query": "aligned.fa"}),
    "translate": (True, DNA | {"top": 1}),
    "strand": ("minus", DNA),
    "query_gencode": (4, CODING | {"outfmt": "6 qseq", "evalue": 10}),
    "db_gencode": (4, {"query": RESISTANCE, "db": CONTIGS, "outfmt": "6 sseq", "evalue": 10}),
    "matrix": ("PAM30", {}),
    "match": (1, DNA),
    "mismatch": (-2, DNA),
    "gap_open": (9, {}),
    "gap_extend": (2, {}),
    "ungapped": (True, {}),
}
TESTED_APART = {"output", "also", "stats", "check_recall", "quiet"}
OF_DATABASE = {"db_type", "device", "gpus", "threads", "memory", "gpu_memory", "gpu_arithmetic"}
REFUSED = {"query", "db", "resume", "help"}


class Options(PackageCase):
    def test_the_cases_cover_the_programs_help(self):
        listed = re.findall(r"^ +(?:-\w, )?--([a-z-]+)", self.program("search", help=True), re.MULTILINE)
        keywords = {name.replace("-", "_") for name in listed}
        self.assertEqual(keywords, CHANGING.keys() | TESTED_APART | OF_DATABASE | REFUSED)

    def test_each_keyword_does_what_its_option_does(self):
        warnings.simplefilter("ignore", strandline.StrandlineWarning)
        title, letters = RECORDS[2]
        self.build_genes_with_taxa()
        self.write_fasta("one.fa", [(title, letters)])
        self.write_fasta("lower.fa", [(title, letters.lower())])
        self.write_fasta("aligned.fa", [("a", letters), ("b", letters[:100] + letters[:99:-1])])
        self.write_fasta("primer.fa", [("primer", read_fasta(GENES)[0][1][500:522])])
        Path("ids.txt").write_text(self.program_search("one.fa", outfmt="6 sseqid", top=2))

        def search(query="one.fa", db=None, **options):
            return (strandline.Database(db) if db else self.db).search(query, **options).to_string()

        for keyword, (value, others) in CHANGING.items():
            with self.subTest(keyword):
                options = {"query": "one.fa", **others, keyword: value}
                text = search(**options)
                self.assert_same_text(text, self.program_search(**options))
                self.assertNotEqual(text, search(**others))

    def test_files_are_written_before_search_returns(self):
        options = {"top": 3, "outfmt": "csv", "header": True}
        results = self.db.search(QUERIES, output="a.csv", also=["xml:a.xml", "tsv:a.tsv"], **options)
        self.program_search(output="b.csv", also="xml:b.xml", **options)
        for ending in ("csv", "xml"):
            self.assertEqual(Path(f"a.{ending}").read_text(), Path(f"b.{ending}").read_text())
        self.assertEqual(results.to_string("tsv"), Path("a.tsv").read_text())

    def test_stats_and_recall(self):
        options = {"fastest": True, "check_recall": 2}
        results = self.db.search(QUERIES, stats="a.json", **options)
        self.program_search(stats="b.json", device="cpu", **options)
        ours, theirs = (json.loads(Path(name).read_text()) for name in ("a.json", "b.json"))
        self.assertEqual(results.stats, ours)
        self.assertEqual(list(ours), list(theirs))
        for key in ("device", "hits", "recall", "recall_queries"):
            self.assertEqual(ours[key], theirs[key])

    def test_notes_are_logged_unless_quiet(self):
        with self.assertLogs("strandline", logging.INFO) as logs:
            list(self.db.search(QUERIES, top=1))
        self.assertRegex(logs.output[0], "searched 5 queries .* cut by top")
        with self.assertNoLogs("strandline", logging.INFO):
            list(self.db.search(QUERIES, top=1, quiet=True))

    def test_a_slow_scan_is_logged_as_a_warning(self):
        db = strandline.Database(
            self.write_fasta("long.fa", [("long", RECORDS[0][1] * 8000)]), device="cpu", threads=1
        )
        with (
            self.assertLogs("strandline", logging.WARNING) as logs,
            mock.patch("strandline._pages.RunningSearch.wait_for_first_page"),
        ):
            db.search(enumerate([RECORDS[0][1]] * 10_000)).close()
        self.assertRegex(logs.output[0], "the full scan will take .*; fast")

    def test_a_missing_gpu_is_no_warning(self):
        script = f"import strandline; print(strandline.Database({str(PROTEINS)!r}).device)"
        done = self.run_command("env", "CUDA_VISIBLE_DEVICES=", sys.executable, "-c", script)
        self.assertEqual((done.stdout[:3], done.stderr), ("CPU", ""))

    def test_hardware_belongs_to_the_database(self):
        for keyword in OF_DATABASE:
            with self.assertRaisesRegex(TypeError, rf"use Database\(\.\.\., {keyword}="):
                self.db.search(QUERIES, **{keyword: 1})
        hardware = {
            "threads": 3,
            "memory": "1G",
            "gpus": [0, 0],
            "gpu_memory": 2**30,
            "gpu_arithmetic": "half",
        }
        stats = strandline.Database(PROTEINS, device="cpu", **hardware).search(QUERIES).stats
        self.assertEqual((stats["threads"], stats["gpu"]), (3, False))
        for keyword in OF_DATABASE:
            with self.assertRaisesRegex(strandline.UsageError, f"^{keyword} must be"):
                strandline.Database(PROTEINS, **{keyword: "wrong"})
        with self.assertRaises(strandline.GpuError):
            strandline.Database(PROTEINS, device="gpu", gpus=99)
        with self.assertRaisesRegex(TypeError, r"option of search\(\)"):
            strandline.Database(PROTEINS, top=1)
        self.write_fasta("either.fa", [("either", "ACGT" * 3 + "ACGTRYKM" * 2)])
        for kind in ("dna", "protein"):
            self.assertEqual(strandline.Database("either.fa", db_type=kind).type, kind)

    def test_the_rest_is_refused_with_a_reason(self):
        for keyword in REFUSED:
            with self.assertRaisesRegex(TypeError, f"does not take '{keyword}': .+"):
                self.db.search(QUERIES, **{keyword: True})

    def test_mistakes_are_named_as_python_spells_them(self):
        for error, message, options in [
            (TypeError, "no option 'e_value'; did you mean evalue", {"e_value": 1}),
            (TypeError, "did you mean top", {"max_target_seqs": 1}),
            (TypeError, "fast must be True or False", {"fast": "no"}),
            (TypeError, "top needs a value", {"top": True}),
            (TypeError, "top takes one value", {"top": [1, 2]}),
            (ValueError, "^min_identity must be a number from 0 to 100, not '101'", {"min_identity": 101}),
            (ValueError, "^ungapped and gap_open cannot", {"ungapped": True, "gap_open": 1}),
            (TypeError, r"only a path; results.write\(\)", {"output": io.StringIO()}),
            (TypeError, "an ID must be a text", {"ids": [("a", "b")]}),
            (ValueError, "null character", {"matrix": "a\0b"}),
        ]:
            with self.subTest(options), self.assertRaisesRegex(error, message):
                self.db.search(QUERIES, **options)
        with self.assertWarnsRegex(strandline.StrandlineWarning, "^min_identity is in per cent") as caught:
            self.db.search(QUERIES, min_identity=0.9)
        self.assertEqual(caught.filename, __file__)

    def test_none_and_false_are_the_defaults(self):
        self.assertEqual(self.db.search(QUERIES, top=None, fast=False).to_string(), self.program_search())

    def test_lists_of_ids_and_taxa(self):
        ids = self.program_search(outfmt="6 sseqid", top=1)
        Path("ids.txt").write_text(ids)
        for keyword in ("ids", "exclude_ids"):
            text = self.db.search(QUERIES, **{keyword: iter(ids.split())}).to_string()
            self.assertEqual(text, self.program_search(**{keyword: "ids.txt"}))
        genes = self.build_genes_with_taxa()
        text = strandline.Database(genes).search(GENES, taxa=iter(["Listeria", "Thermus"])).to_string()
        self.assertEqual(text, self.program_search(GENES, genes, taxa="Listeria,Thermus"))

    def test_hits_stand_for_their_ids(self):
        (result,) = self.db.search(RECORDS[:1], top=2)
        (again,) = self.db.search(RECORDS[:1], ids=result.hits)
        for found in (again.hits, self.db.get(result.hits)):
            self.assertEqual([one.id for one in found], [hit.id for hit in result.hits])

    def test_the_public_names_can_be_inspected(self):
        for public in (strandline.Database, strandline.Hit, strandline.QueryResult, strandline.UsageError):
            self.assertIn(f"class {public.__name__}", inspect.getsource(public))
        for public in (
            strandline.QueryResult,
            strandline.Database.search,
            strandline.Results.write,
            strandline.align,
        ):
            self.assertTrue(typing.get_type_hints(public))

    def test_the_types_and_docstrings_follow_the_tables(self):
        for function, types, documented in [
            ("Database", _keywords.DatabaseOptions, strandline.Database.__init__),
            ("build", _keywords.BuildOptions, strandline.Database.build),
            ("search", _keywords.SearchOptions, strandline.Database.search),
            ("classify", _keywords.ClassifyOptions, strandline.Database.classify),
            ("align", _keywords.AlignOptions, strandline.align),
        ]:
            hints = typing.get_type_hints(types)
            self.assertCountEqual(hints, _options.keywords_of(function), function)
            for keyword, hint in hints.items():
                self.assertIn(f"\n    {keyword}=", documented.__doc__)
                placeholder = _options.table_of(_options.command_of(function))[keyword].placeholder
                parts = typing.get_args(hint)
                self.assertEqual(bool in parts, not placeholder, keyword)
                literals = [part for part in parts if typing.get_origin(part) is typing.Literal]
                if "|" in placeholder and not placeholder.isupper():
                    choices = [str(choice) for part in literals for choice in typing.get_args(part)]
                    self.assertCountEqual(choices, placeholder.split("|"))
