"""No repeat, mask, filter or correction costs an alignment that itself passes."""

from pathlib import Path

from cli_case import BASES, RESIDUES, CliCase, gene_of, reverse_complement, rows_of
from example_case import STRANDLINE

LINKS = Path(STRANDLINE).parent / "blast"
ENDS = "qstart qend sstart send"


class AlignmentsCase(CliCase):
    def assert_ends(self, rows, expected):
        """Chance can lengthen an end by a few letters."""
        found = sorted(tuple(map(int, row.split())) for row in rows)
        self.assertEqual(len(found), len(expected), found)
        for ends, wanted in zip(found, sorted(expected), strict=True):
            self.assertLessEqual(max(abs(a - b) for a, b in zip(ends, wanted, strict=True)), 12, found)

    def rows_from(self, *command):
        return [" ".join(row) for row in rows_of(self.run_command(*command, f"6 {ENDS}").stdout)]


class DirectRepeats(AlignmentsCase):
    def assert_every_search_finds(self, expected):
        blastn = [LINKS / "blastn", "-query", "q.fa", "-subject", "d.fa", "-evalue", "1e-6"]
        for rows in [
            self.find(ENDS),
            self.find(ENDS, "--fast"),
            self.rows_from(STRANDLINE, "align", "q.fa", "d.fa", "--outfmt"),
            self.rows_from(*blastn, "-outfmt"),
            self.rows_from(*blastn, "-exact", "-outfmt"),
        ]:
            self.assert_ends(rows, expected)

    def test_a_ring_shows_its_overlap(self):
        # The longer one is aligned from the scan's regions.
        for length in [1000, 9000]:
            ring = self.letters(BASES, length)
            self.fasta("q.fa", ring=ring + ring[:150])
            self.fasta("d.fa", ring=ring + ring[:150])
            end = length + 150
            self.assert_every_search_finds(
                [(1, end, 1, end), (1, 150, length + 1, end), (length + 1, end, 1, 150)]
            )

    def test_a_near_copy_shows_its_inner_repeat(self):
        flanks, repeat = [self.letters(BASES, 400) for _ in range(3)], self.letters(BASES, 200)
        contig = repeat.join(flanks)
        self.fasta("q.fa", contig=contig)
        self.fasta("d.fa", copy=self.mutated(contig, BASES, 70))
        self.assert_every_search_finds([(1, 1600, 1, 1600), (401, 600, 1001, 1200), (1001, 1200, 401, 600)])


class BehindMasks(AlignmentsCase):
    """Each run in the subject scores more with the query's tail than the real match does."""

    def test_a_poly_a_tail(self):
        gene = self.letters(BASES, 300)
        self.fasta("q.fa", mrna=gene + "A" * 120)
        for runs in [20, 600]:
            before = "".join(self.letters(BASES, 100) + "A" * 50 for _ in range(runs)) + self.letters(
                BASES, 100
            )
            self.fasta("d.fa", chromosome=before + gene[100:135] + before[::-1])
            self.assert_ends(self.find(ENDS), [(101, 135, len(before) + 1, len(before) + 35)])
            self.assertGreater(len(self.find(ENDS, "--mask", "none")), 2 * runs)

    def test_a_translated_tail(self):
        protein = self.letters(RESIDUES, 100)
        self.fasta("q.fa", protein=protein + "K" * 60)
        for runs in [20, 300]:
            stops = "TAA" * 40  # They keep chance from lengthening the alignment.
            tails = "".join(self.letters(BASES, 300) + "A" * 120 for _ in range(runs))
            before = tails + self.letters(BASES, 300) + stops
            after = stops + self.letters(BASES, 1500) + tails  # Too far for a gap to reach a run.
            self.fasta("d.fa", chromosome=before + gene_of(protein[30:55]) + after)
            for correction in [0, 1, 2]:
                rows = self.find(ENDS, "--comp-stats", correction)
                self.assert_ends(rows, [(31, 55, len(before) + 1, len(before) + 75)])


class BridgedParts(AlignmentsCase):
    def setUp(self):
        super().setUp()
        self.gene = self.letters(BASES, 1000)
        self.fasta("d.fa", gene=self.gene)

    def test_both_sides_of_a_bridge_pass_where_the_whole_fails(self):
        left, right = self.gene[:500], self.gene[500:]
        for contig, second in [
            (left + self.letters(BASES, 250) + right, (751, 1250, 501, 1000)),
            (left + "N" * 150 + right[150:], (651, 1000, 651, 1000)),
            (left + reverse_complement(right[:200])[::-1] + right[200:], (701, 1000, 701, 1000)),
        ]:
            self.fasta("q.fa", contig=contig)
            self.assert_ends(self.find(ENDS), [(1, len(contig), 1, 1000)])
            self.assert_ends(self.find(ENDS, "--min-identity", 95), [(1, 500, 1, 500), second])

    def test_a_whole_that_passes_is_not_cut(self):
        self.fasta("q.fa", contig=self.gene[:500] + self.letters(BASES, 40) + self.gene[500:])
        self.assert_ends(self.find(ENDS, "--min-identity", 95), [(1, 1040, 1, 1000)])

    def test_a_part_must_pass_by_itself(self):
        poor = self.mutated(self.gene[500:], BASES, 8)
        self.fasta("q.fa", contig=self.gene[:500] + "N" * 100 + poor)
        self.assert_ends(self.find(ENDS, "--min-identity", 95), [(1, 500, 1, 500)])
        self.assertEqual(self.find(ENDS, "--min-identity", 95, "--min-subject-cover", 60), [])

    def test_proteins_are_cut_under_every_correction(self):
        protein = self.letters(RESIDUES, 300)
        self.fasta("q.fa", split=protein[:150] + self.letters(RESIDUES, 45) + protein[150:])
        self.fasta("d.fa", protein=protein)
        for correction in [0, 1, 2]:
            rows = self.find(ENDS, "--min-identity", 95, "--comp-stats", correction)
            self.assert_ends(rows, [(1, 150, 1, 150), (196, 345, 151, 300)])


class RepetitiveProteins(AlignmentsCase):
    def test_blastp_finds_each_whole_in_itself(self):
        for protein in [
            "M" + "AAPA" * 25,
            "M" + "GGAGQ" * 30,
            "Q" * 80,
            self.letters("AGS", 120),
            "PEVK" * 100,
        ]:
            self.fasta("q.fa", protein=protein)
            rows = self.rows_from(LINKS / "blastp", "-query", "q.fa", "-subject", "q.fa", "-outfmt")
            self.assertEqual(rows[0], f"1 {len(protein)} 1 {len(protein)}", protein)
