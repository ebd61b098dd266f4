"""Other programs' parsers read the same hits, and the same awkward titles, from every format."""

import csv
import importlib.util
import json
import shutil
import subprocess
import unittest
import warnings
from pathlib import Path
from typing import NamedTuple

from searches import AWKWARD_QUERIES, AWKWARD_SUBJECTS, MODES, SearchTest, planted_sequences

COLUMNS = "qtitle stitle qstart qend sstart send score qseq sseq"
HAS_BIOPYTHON = importlib.util.find_spec("Bio") is not None
HAS_BIOPERL = (
    shutil.which("perl") is not None
    and subprocess.run(["perl", "-MBio::SearchIO", "-e1"], capture_output=True, check=False).returncode == 0
)


class Alignment(NamedTuple):
    query: str
    subject: str
    query_range: list
    subject_range: list
    score: int
    query_row: str
    subject_row: str

    @classmethod
    def of(cls, query, subject, qstart, qend, sstart, send, score, qseq, sseq):
        ranges = sorted([int(qstart), int(qend)]), sorted([int(sstart), int(send)])
        return cls(query, subject, *ranges, int(score), qseq, sseq)

    def with_ids_only(self):
        return self._replace(query=self.query.split()[0], subject=self.subject.split()[0])


def read_with_biopython(path, layout, **options):
    """Returns the IDs of the queries, and the alignments."""
    with warnings.catch_warnings(), path.open(encoding="utf-8") as file:
        warnings.simplefilter("ignore")  # Its reader of the pairwise format is deprecated.
        from Bio import SearchIO

        results = list(SearchIO.parse(file, layout, **options))

    def title(item):
        return item.id if item.description == "<unknown description>" else f"{item.id} {item.description}"

    def alignment(result, hit, hsp):
        ends = hsp.query_start + 1, hsp.query_end, hsp.hit_start + 1, hsp.hit_end
        rows = str(hsp.query.seq), str(hsp.hit.seq)
        return Alignment.of(title(result), title(hit), *ends, hsp.bitscore_raw, *rows)

    alignments = [alignment(result, hit, hsp) for result in results for hit in result for hsp in hit]
    return [result.id for result in results], alignments


class ParserTest(SearchTest):
    def for_each_mode(self, check):
        for mode in MODES:
            with self.subTest(mode):
                check(mode, self.expected(mode))

    def expected(self, mode):
        self.write_awkward_inputs(mode)
        lines = self.search(mode, f"6 {COLUMNS}").read_text(encoding="utf-8").splitlines()
        alignments = [Alignment.of(*line.split("\t")) for line in lines]
        self.assertGreaterEqual(len(alignments), 4)
        self.assertEqual({a.query for a in alignments}, {shown for _, shown in AWKWARD_QUERIES[:2]})
        subjects = {shown for _, shown in AWKWARD_SUBJECTS}
        if mode == "tblastx":  # makeblastdb stores a control character as NCBI's does.
            subjects = {shown.replace("\ufffd[31m\ufffd", "#[31m#") for shown in subjects}
        self.assertEqual({a.subject for a in alignments}, subjects)
        return alignments

    def test_csv(self):
        def check(mode, expected):
            with self.search(mode, f"10 {COLUMNS}").open(encoding="utf-8", newline="") as file:
                self.assertEqual([Alignment.of(*row) for row in csv.reader(file, strict=True)], expected)

        self.for_each_mode(check)

    def test_json(self):
        def check(mode, expected):
            reports = json.loads(self.search(mode, "15").read_bytes())["BlastOutput2"]
            searches = [report["report"]["results"]["search"] for report in reports]
            keys = "query_from", "query_to", "hit_from", "hit_to", "score", "qseq", "hseq"
            found = [
                Alignment.of(search["query_title"], hit["description"][0]["title"], *map(hsp.get, keys))
                for search in searches
                for hit in search["hits"]
                for hsp in hit["hsps"]
            ]
            self.assertEqual(found, expected)
            self.assertEqual(searches[2]["message"], "No hits found")

        self.for_each_mode(check)

    @unittest.skipUnless(HAS_BIOPYTHON, "Biopython is not installed")
    def test_biopython_reads_xml(self):
        def check(mode, expected):
            self.assertEqual(
                read_with_biopython(self.search(mode, "5"), "blast-xml"), (["q1", "q2", "q3"], expected)
            )

        self.for_each_mode(check)

    @unittest.skipUnless(HAS_BIOPYTHON, "Biopython is not installed")
    def test_biopython_reads_pairwise(self):
        if importlib.util.find_spec("Bio.SearchIO.BlastIO.blast_text") is None:
            self.skipTest("this Biopython no longer reads the pairwise format")

        def check(mode, expected):
            self.assertEqual(
                read_with_biopython(self.search(mode, "0"), "blast-text"), (["q1", "q2", "q3"], expected)
            )

        self.for_each_mode(check)

    @unittest.skipUnless(HAS_BIOPYTHON, "Biopython is not installed")
    def test_biopython_reads_tables(self):
        def check(mode, expected):
            fields = "qseqid sseqid stitle qstart qend sstart send score qseq sseq"
            for number, options in ((6, {"fields": fields}), (7, {"comments": True})):
                _, found = read_with_biopython(
                    self.search(mode, f"{number} {fields}"), "blast-tab", **options
                )
                self.assertEqual([a.with_ids_only() for a in found], [a.with_ids_only() for a in expected])

        self.for_each_mode(check)

    @unittest.skipUnless(HAS_BIOPERL, "BioPerl is not installed")
    def test_bioperl_reads_pairwise(self):
        def check(mode, expected):
            script = Path(__file__).resolve().with_name("read_with_bioperl.pl")
            lines = self.run_program("perl", script, self.search(mode, "0")).splitlines()
            # It joins runs of blanks.
            expected = [a._replace(query=" ".join(a.query.split())) for a in expected]
            self.assertEqual([Alignment.of(*line.split("\t")) for line in lines], expected)

        self.for_each_mode(check)

    @unittest.skipUnless(shutil.which("samtools"), "samtools is not installed")
    def test_samtools_reads_sam_and_bam(self):
        expected = self.expected("blastn")
        names = dict(
            zip((shown for _, shown in AWKWARD_SUBJECTS), ("s_1___&_", "tBLASTn", "s3"), strict=True)
        )
        records = self.run_program("samtools", "view", self.search("blastn", "sam"))
        self.assertEqual(self.run_program("samtools", "view", self.search("blastn", "bam")), records)
        *aligned, unaligned = (line.split("\t") for line in records.splitlines())
        self.assertEqual(
            [(fields[0], fields[2], int(fields[3]), fields[11]) for fields in aligned],
            [(a.query.split()[0], names[a.subject], a.subject_range[0], f"AS:i:{a.score}") for a in expected],
        )
        self.assertEqual([fields[1] for fields in [*aligned, unaligned]], ["0", "272", "272", "16", "4"])

        # samtools counts the differences anew, from the reference, the position, the CIGAR and the letters.
        subjects = zip(names.values(), planted_sequences()[1], strict=True)
        (self.folder / "reference.fa").write_text("".join(f">{name}\n{dna}\n" for name, (_, dna) in subjects))
        bare = self.run_program("samtools", "view", "-h", "--remove-tag", "NM", "report")
        (self.folder / "bare.sam").write_text(bare, encoding="utf-8")
        recounted = self.run_program("samtools", "calmd", "bare.sam", "reference.fa")
        distances = [field for field in recounted.split() if field.startswith("NM:i:")]
        self.assertEqual(distances, [fields[12] for fields in aligned])
