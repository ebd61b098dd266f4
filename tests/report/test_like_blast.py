"""Where an alignment is the same as NCBI BLAST+'s, so is all that is printed about it."""

import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from searches import MODES, PROGRAM, SearchTest

# The first seven tell which alignment a row is about.
COLUMNS = """
    qseq sseq qstart qend sstart send score qseqid qgi qacc qaccver qlen sseqid sallseqid sgi sallgi sacc
    saccver sallacc slen bitscore length pident nident mismatch positive gapopen gaps ppos frames qframe
    sframe btop staxid ssciname scomname sblastname sskingdom staxids sscinames scomnames sblastnames
    sskingdoms stitle salltitles sstrand
""".split()  # noqa: SIM905

QUERY_TITLES = [b"gi|7|gb|AAA12345.2|NAME first query", b"second", b"lcl|third has no hit"]
SUBJECT_TITLES = [b'sp|P12345|AATM_RABIT a <b> & "c"', b"%s a bare accession", b"gnl|mydb|id7 third"]


def has_ncbi_blast():
    if shutil.which("blastp") is None:
        return False
    version = subprocess.run(["blastp", "-version"], capture_output=True, text=True, check=False).stdout
    return version.startswith("blastp: 2.12.") and "Strandline" not in version


def xml_items(text):
    root = ElementTree.fromstring(text)
    for iteration in root.iter("Iteration"):
        for hit in iteration.iter("Hit"):
            for hsp in hit.iter("Hsp"):
                leaves = [leaf for part in (root, iteration, hit, hsp) for leaf in part if len(leaf) == 0]
                yield {leaf.tag.split("_")[0] + leaf.tag.split("_")[1]: leaf.text for leaf in leaves}


def json_items(text):
    for report in json.loads(text)["BlastOutput2"]:
        report = report["report"]
        search = report["results"].get("search") or report["results"]["bl2seq"][0]
        about = {
            "target": report["search_target"],
            "query": [search.get(f"query_{k}") for k in ("id", "title")],
        }
        for hit in search["hits"]:
            for hsp in hit["hsps"]:
                yield about | {"description": hit["description"], "len": hit["len"]} | hsp


@unittest.skipUnless(has_ncbi_blast(), "NCBI BLAST+ 2.12 is not installed")
class LikeBlastTest(SearchTest):
    def setups(self, mode):
        """Yields, for each way to name the subjects, a function that gives BLAST's report and ours."""
        accession = b"NC_000913.3" if MODES[mode][1] else b"WP_000002.1"
        self.write_inputs(mode, QUERY_TITLES, [title.replace(b"%s", accession) for title in SUBJECT_TITLES])
        options = ["-query", "q.fa", "-evalue", "1e-9"]
        options += ["-task", "blastn", "-dust", "no"] if mode == "blastn" else ["-seg", "no"]
        options += [] if mode in ("blastn", "tblastx") else ["-comp_based_stats", "0"]
        for is_parsed in (False, True):
            for is_database in (False, True):
                target = ["-db", "db"] if is_database else ["-subject", "s.fa"]
                target += ["-parse_deflines"] if is_parsed else []
                make = [
                    "makeblastdb",
                    "-in",
                    "s.fa",
                    "-dbtype",
                    "nucl" if MODES[mode][1] else "prot",
                    "-out",
                    "db",
                ]
                make += ["-parse_seqids"] if is_parsed else []
                yield target, make if is_database else None, [mode, *options, *target]

    def reports(self, prefix, make, search):
        for old in self.folder.glob("db*"):
            old.unlink()
        if make:
            self.run_program(*prefix, *make)
        formats = {"0": "0", "5": "5", "7": " ".join(["7", *COLUMNS]), "15": "15"}
        return {
            name: self.run_program(*prefix, *search, "-outfmt", outfmt) for name, outfmt in formats.items()
        }

    def assert_shared_items_equal(self, theirs, ours, keys, ignored):
        def by_alignment(items):
            return {
                tuple(map(item.get, keys)): {k: v for k, v in item.items() if k not in ignored}
                for item in items
            }

        theirs, ours = by_alignment(theirs), by_alignment(ours)
        shared = theirs.keys() & ours.keys()
        self.assertGreaterEqual(len(shared), 2)
        for key in shared:
            self.assertEqual(ours[key], theirs[key])

    def compare_tables(self, theirs, ours):
        def comments(text):
            return [
                line for line in text.splitlines() if line.startswith("#") and not line.endswith("hits found")
            ]

        def rows(text):
            lines = (line for line in text.splitlines() if not line.startswith("#"))
            return [dict(zip(COLUMNS, line.split("\t"), strict=True)) for line in lines]

        self.assertEqual(comments(ours), comments(theirs))
        self.assert_shared_items_equal(rows(theirs), rows(ours), COLUMNS[:7], ())

    def compare_pairwise(self, theirs, ours):
        def alignments(text):
            text = re.sub(r"Expect\S* = \S+", "Expect", text)
            return set(re.findall(r"^ Score = .*?\n\n\n", text, re.DOTALL | re.MULTILINE))

        def titles(text):
            return {
                line.rstrip() for line in text.splitlines() if line.startswith((">", "Query=", "Database:"))
            }

        self.assertEqual(titles(ours), titles(theirs))
        self.assertGreaterEqual(len(alignments(ours) & alignments(theirs)), 2)

    def check(self, mode):
        self.maxDiff = None
        for target, make, search in self.setups(mode):
            with self.subTest(" ".join(target)):
                theirs, ours = self.reports([], make, search), self.reports([PROGRAM], make, search)
                self.compare_tables(theirs["7"], ours["7"])
                self.compare_pairwise(theirs["0"], ours["0"])
                self.assert_shared_items_equal(
                    xml_items(theirs["5"]),
                    xml_items(ours["5"]),
                    ("Hspqseq", "Hsphseq", "Hitlen"),
                    ("BlastOutputreference", "Hitnum", "Hspnum", "Hspevalue"),
                )
                self.assert_shared_items_equal(
                    json_items(theirs["15"]),
                    json_items(ours["15"]),
                    ("qseq", "hseq", "len"),
                    ("num", "evalue"),
                )

    def test_blastp(self):
        self.check("blastp")

    def test_blastn(self):
        self.check("blastn")

    def test_blastx(self):
        self.check("blastx")

    def test_tblastn(self):
        self.check("tblastn")

    def test_tblastx(self):
        self.check("tblastx")
