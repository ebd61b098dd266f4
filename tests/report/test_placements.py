"""PAF, BED, GFF3 and the columns cigar, qstrand and full_sseq say where the aligned letters lie."""

import re
import shutil
import unittest
from itertools import groupby, product
from urllib.parse import unquote

from Bio.Seq import Seq
from example_case import read_fasta
from searches import (
    AWKWARD_QUERIES,
    AWKWARD_SUBJECTS,
    MODES,
    PROGRAM,
    SearchTest,
    planted_sequences,
    reverse_complement,
)

COLUMNS = ["qseqid", "sseqid", "qseq", "sseq", "qframe", "sframe", "nident", "cigar", "qstrand", "full_sseq"]
SIDES = {"query": "q", "subject": "s"}


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


def rows_by_cigar(reference, other, runs):
    """The two aligned rows that runs of (operation, length) make of two sequences, which they must use up."""
    columns = "".join(operation * int(length) for operation, length in runs)
    rows = []
    for letters, gap in [(reference, "I"), (other, "D")]:
        rest = iter(letters)
        rows.append("".join("-" if operation == gap else next(rest) for operation in columns) + "".join(rest))
    return rows


def runs_of(cigar):
    return [(operation, length) for length, operation in re.findall(r"(\d+)([MID])", cigar)]


class PlacementTest(SearchTest):
    def prepare(self, mode):
        """Writes inputs with gapped alignments on both strands, and returns the rows of their table."""
        self.mode = mode
        self.write_inputs(mode, [b"q1", b"q2", b"q3"], [b"s1", b"s2", b"s3"])
        for name, is_dna, records in zip("qs", MODES[mode], planted_sequences(), strict=True):
            if is_dna:
                with (self.folder / f"{name}.fa").open("a") as file:
                    file.write(f">{name}4\n{reverse_complement(records[0][1])}\n")
            (self.folder / f"{name}.fa.fai").unlink(missing_ok=True)
        self.letters = dict(read_fasta(self.folder / "q.fa") + read_fasta(self.folder / "s.fa"))
        rows = [dict(zip(COLUMNS, row, strict=True)) for row in self.fields("tsv " + " ".join(COLUMNS))]
        self.assertTrue(any("-" in row["qseq"] for row in rows))
        return rows

    def fields(self, outfmt, *options):
        """Leaves the report in the file `report`."""
        command = ["search", "-q", "q.fa", "-d", "s.fa", "--device", "cpu", "--evalue", "1e-9", *options]
        command += ["--translate"] * (self.mode == "tblastx")
        self.run_program(PROGRAM, *command, "--outfmt", outfmt, "-o", "report")
        lines = (self.folder / "report").read_text().splitlines()
        return [line.split("\t") for line in lines if not line.startswith("##")]

    def as_aligned(self, letters, side):
        is_translated = self.mode != "blastn" and MODES[self.mode][side == "s"]
        return str(Seq(letters).translate()) if is_translated else letters

    def part(self, name, begin, end, is_minus):
        letters = self.letters[name][int(begin) : int(end)]
        return self.as_aligned(reverse_complement(letters) if is_minus else letters, name[0])

    @needs("bedtools")
    def test_bedtools_cuts_out_the_aligned_letters(self):
        for mode in MODES:
            rows = self.prepare(mode)
            for kind, (word, side) in product(["bed", "gff"], SIDES.items()):
                with self.subTest(mode=mode, kind=kind, side=word):
                    strands = {line[5 if kind == "bed" else 6] for line in self.fields(f"{kind} {word}")}
                    self.assertEqual(strands, {"+", "-"} if MODES[mode][side == "s"] else {"."})
                    command = ["bedtools", "getfasta", "-s", "-tab", "-fi", f"{side}.fa", "-bed", "report"]
                    cut = [line.split("\t")[1] for line in self.run_program(*command).splitlines()]
                    for row, letters in zip(rows, cut, strict=True):
                        expected = row[f"{side}seq"].replace("-", "")
                        if (mode, side, row["sframe"]) == ("blastn", "q", "-1"):
                            expected = reverse_complement(expected)
                        self.assertEqual(self.as_aligned(letters, side), expected)

    def test_features_lie_on_the_query_only_for_dna_against_proteins(self):
        for mode in MODES:
            on, named = ("qseqid", "sseqid") if mode == "blastx" else ("sseqid", "qseqid")
            expected = [(row[on], row[named]) for row in self.prepare(mode)]
            self.assertEqual([(line[0], line[3]) for line in self.fields("bed")], expected)
            self.assertEqual([line[0] for line in self.fields("gff")], [name for name, _ in expected])

    def test_target_and_gap_give_the_alignment(self):
        for mode in MODES:
            rows = self.prepare(mode)
            for word, side in SIDES.items():
                if not MODES[mode][side == "s"]:
                    continue
                for row, line in zip(rows, self.fields(f"gff {word}"), strict=True):
                    tags = dict(pair.split("=") for pair in line[8].split(";"))
                    name, first, last, *strand = tags["Target"].split()
                    target = self.part(name, int(first) - 1, last, strand == ["-"])
                    place = self.part(line[0], int(line[3]) - 1, line[4], line[6] == "-")
                    unit = 3 if mode == "tblastx" else 1
                    gap = tags.get("Gap", f"M{unit * len(place)}")
                    runs = [(run[0], int(run[1:]) // unit) for run in gap.split()]
                    aligned = rows_by_cigar(place, target, runs[::-1] if line[6] == "-" else runs)
                    self.assertEqual(sum(a == b for a, b in zip(*aligned, strict=True)), int(row["nident"]))

    def test_paf_gives_the_alignment(self):
        for mode in MODES:
            for row, line in zip(self.prepare(mode), self.fields("paf"), strict=True):
                query, _, qbegin, qend, strand, subject, _, sbegin, send, same, columns, _, *tags = line
                self.assertEqual([line[1], line[6]], [str(len(self.letters[id])) for id in (query, subject)])
                self.assertEqual([same, columns], [row["nident"], str(len(row["qseq"]))])
                query_is_minus, subject_is_minus = (int(row[frame]) < 0 for frame in ("qframe", "sframe"))
                self.assertEqual(strand == "-", query_is_minus != subject_is_minus)
                runs = runs_of(tags[-1].removeprefix("cg:Z:"))
                aligned = rows_by_cigar(
                    self.part(subject, sbegin, send, subject_is_minus),
                    self.part(query, qbegin, qend, query_is_minus),
                    runs[::-1] if subject_is_minus else runs,
                )
                self.assertEqual(aligned, [row["sseq"], row["qseq"]])

    def test_paf_and_sam_agree(self):
        self.prepare("blastn")
        sam = [line for line in self.fields("sam") if not line[0].startswith("@") and line[2] != "*"]
        self.assertEqual(
            [(line[4] == "-", int(line[7]) + 1, runs_of(line[-1])) for line in self.fields("paf")],
            [(int(line[1]) & 16 != 0, int(line[3]), runs_of(line[5])) for line in sam],
        )

    def test_columns(self):
        for mode in MODES:
            for row in self.prepare(mode):
                pairs = zip(row["qseq"], row["sseq"], strict=True)
                columns = ["D" if q == "-" else "I" if s == "-" else "M" for q, s in pairs]
                self.assertEqual(row["cigar"], "".join(f"{len(list(n))}{op}" for op, n in groupby(columns)))
                self.assertEqual(row["full_sseq"], self.letters[row["sseqid"]])
            for strand, sign in [("plus", "+"), ("minus", "-")] if MODES[mode][0] else [("both", "+")]:
                self.assertEqual({row[0] for row in self.fields("tsv qstrand", "--strand", strand)}, {sign})

    @needs("diamond")
    def test_columns_mean_what_diamonds_do(self):
        columns = ["qseqid", "sseqid", "qstart", "sstart", "cigar", "qstrand", "full_sseq"]
        for mode in ["blastp", "blastx"]:
            self.prepare(mode)
            self.run_program("diamond", "makedb", "--in", "s.fa", "-d", "s", "--quiet")
            command = ["diamond", mode, "-q", "q.fa", "-d", "s", "-p", "1", "--quiet", "-f", "6", *columns]
            theirs = [line.split("\t") for line in self.run_program(*command).splitlines()]
            self.assertEqual(self.fields("tsv " + " ".join(columns), "--max-hsps", "1"), theirs)

    @needs("gt")
    def test_gff_is_valid(self):
        for mode, side in product(MODES, SIDES):
            self.mode = mode
            self.write_awkward_inputs(mode)
            self.assertTrue(self.fields(f"gff {side}"))
            self.assertIn("is valid", self.run_program("gt", "gff3validator", "-typecheck", "sofa", "report"))

    def test_titles_stay_text_in_gff(self):
        self.mode = "blastn"
        self.write_awkward_inputs("blastn")
        queries, subjects = (
            {text for _, text in titles} for titles in (AWKWARD_QUERIES[:2], AWKWARD_SUBJECTS)
        )
        for side, places, targets in [("query", queries, subjects), ("subject", subjects, queries)]:
            lines = self.fields(f"gff {side}")
            self.assertEqual({len(line) for line in lines}, {9})
            self.assertEqual({unquote(line[0]) for line in lines}, {title.split()[0] for title in places})
            tags = [dict(pair.split("=") for pair in line[8].split(";")) for line in lines]
            self.assertEqual({unquote(f"{each['Name']} {each['Note']}") for each in tags}, targets)
            self.assertEqual(len({each["ID"] for each in tags}), len(lines))
