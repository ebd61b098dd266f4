"""The flags that change which alignments BLAST reports, and how far they reach."""

import unittest

from cli_case import BASES, RESIDUES, gene_of, reverse_complement, rows_of
from test_blast import HAS_NCBI, NCBI, BlastCase

PLACES = "qseqid sseqid qstart qend sstart send score"


class FlagCase(BlastCase):
    def unlike(self, letters, alphabet=BASES):
        return self.mutated(letters, alphabet, 1)

    def write_overlapping_hits(self):
        """Parts of one gene and of its protein, some changed, several to a subject."""
        protein = self.letters(RESIDUES, 500)
        gene = gene_of(protein)
        self.fasta("q.faa", q=protein)
        self.fasta("q.fna", q=gene)
        for name, whole, alphabet, spacer, changes in [
            ("d.faa", protein, RESIDUES, "*" * 900, (4, 7, 999)),
            ("d.fna", gene, BASES, "N" * 200, (13, 25, 9999)),
        ]:
            subjects = []
            for number in range(25):
                parts = []
                for _ in range(1 + number % 3):
                    length = self.random.randrange(len(whole) // 10, len(whole) // 3)
                    start = self.random.randrange(len(whole) - length)
                    part = whole[start : start + length]
                    middle = self.mutated(part[12:-12], alphabet, self.random.choice(changes))
                    part = part[:12] + middle + part[-12:]
                    is_minus = alphabet == BASES and self.random.random() < 0.5
                    parts.append(reverse_complement(part) if is_minus else part)
                subjects.append((f"s{number}", spacer.join(parts)))
            self.write_fasta(name, subjects)


class FlagTest(FlagCase):
    def test_best_hit_has_blasts_ranges_and_excludes_culling(self):
        for message, flags in [
            ("above 0 and below 0.5", "-best_hit_overhang 0"),
            ("above 0 and below 0.5", "-best_hit_score_edge 0.5"),
            ("together", "-best_hit_score_edge 0.1 -culling_limit 1"),
        ]:
            self.assert_fails(1, message, *f"blastp -query q.faa -subject d.faa {flags}".split())

    def test_a_short_list_is_the_start_of_a_longer_one(self):
        self.write_overlapping_hits()
        for flags in ["-culling_limit 2", "-best_hit_overhang 0.2", "-subject_besthit -max_hsps 2"]:
            line = f"blastn -query q.fna -subject d.fna -task blastn {flags}"
            whole, start = self.rows(line, PLACES), self.rows(line, PLACES, "-max_target_seqs", "3")
            self.assertEqual(start, whole[: len(start)])
            self.assertEqual(len({row.split()[1] for row in start}), 3)
            self.assertEqual(self.rows(line, PLACES, "-num_threads", "2"), whole)

    def test_sensitive_words_make_a_fast_task_exact(self):
        groups = ["AST", "ILV", "FYW", "DE", "KR"]  # No seed is without a change of group.
        protein = self.letters("".join(groups), 300)
        self.fasta("q.faa", q=protein)
        self.fasta("d.faa", s="".join("G" if i % 2 else letter for i, letter in enumerate(protein)))
        line = "blastp -query q.faa -subject d.faa -evalue 1e-5 -comp_based_stats 0 -task blastp-fast"
        self.assertEqual(self.rows(line, "sseqid", "-threshold", "100", "-window_size", "15"), [])
        for flag in ["-word_size 3", "-threshold 16", "-window_size 0"]:
            self.assertEqual(self.rows(f"{line} {flag}", "sseqid"), ["s"], flag)


@unittest.skipUnless(HAS_NCBI, "BLAST+ is not installed")
class FlagsBesideNcbiTest(FlagCase):
    def assert_as_ncbi(self, line, columns=PLACES):
        """Returns the number of rows."""
        program, *words = line.split()
        theirs = self.run_command(NCBI[program], *words, "-outfmt", f"6 {columns}").stdout
        ours = self.rows(line, columns)
        self.assertEqual(sorted(ours), sorted(" ".join(row) for row in rows_of(theirs)), line)
        return len(ours)

    def counts(self, line, *settings, columns=PLACES):
        return [self.assert_as_ncbi(f"{line} {flags}", columns) for flags in settings]

    def test_overlapping_alignments(self):
        self.write_overlapping_hits()
        plain = "-comp_based_stats 0 -seg no"
        for line in [
            "blastn -query q.fna -subject d.fna -task blastn -dust no",
            f"blastp -query q.faa -subject d.faa {plain}",
            f"blastx -query q.fna -subject d.faa {plain} -sum_stats false",
        ]:
            every, *fewer = self.counts(
                f"{line} -evalue 1e-10",
                "",
                "-culling_limit 1",
                "-culling_limit 3 -max_hsps 1",
                "-best_hit_overhang 0.25",
                "-best_hit_score_edge 0.05",
                "-subject_besthit",
            )
            self.assertLess(max(fewer), every)

    def test_the_drops_of_dna(self):
        left, right = self.letters(BASES, 300), self.letters(BASES, 300)
        self.fasta("q.fna", **{f"gap{size}": left + "N" * size + right for size in (8, 20, 45, 70, 100)})
        self.fasta("d.fna", s=left + right)
        line = "blastn -query q.fna -subject d.fna -task blastn -evalue 1e-20"
        finals = ["", "-xdrop_gap_final 150", "-xdrop_gap 200", "-xdrop_gap_final 1"]
        self.assertEqual(self.counts(line, *finals, "-xdrop_gap 9 -xdrop_gap_final 9"), [7, 6, 5, 9, 10])
        self.fasta("q.fna", q=left + self.unlike(right[:12]) + right[12:])
        self.assertEqual(self.counts(line, "-ungapped", "-ungapped -xdrop_ungap 40"), [2, 1])

    def test_the_drops_of_adjusted_matrices(self):
        left, right = self.letters(RESIDUES, 150), self.letters(RESIDUES, 150)
        self.fasta("q.faa", q=left + right)
        self.fasta("d.faa", s=self.mutated(left + self.letters(RESIDUES, 120) + right, RESIDUES, 4))
        line = "blastp -query q.faa -subject d.faa -evalue 1e-20"
        settings = ["", "-xdrop_gap_final 80", "-xdrop_gap 80", "-use_sw_tback"]
        self.assertEqual(self.counts(line, *settings, columns="sseqid"), [2, 1, 1, 1])

    def test_a_clean_indel_is_one_gap(self):
        gene = self.letters(BASES, 600)
        self.fasta("d.fna", s=gene)
        self.fasta(
            "q.fna", **{f"q{size}": gene[: 280 + size] + gene[280 + 2 * size :] for size in range(1, 34)}
        )
        line = "blastn -query q.fna -subject d.fna -dust no"
        self.assert_as_ncbi(line, f"{PLACES} mismatch gapopen")

    def test_spaced_seeds(self):
        gene = self.letters(BASES, 600)
        self.fasta("q.fna", q=gene)
        wobbled = (self.unlike(base) if i % 6 == 2 else base for i, base in enumerate(gene))
        self.fasta("d.fna", s="".join(wobbled))
        line = "blastn -query q.fna -subject d.fna -evalue 1e-20"
        self.assertEqual(self.counts(line, "-task blastn", "-task dc-megablast"), [0, 1])
        for kind in ["coding", "optimal", "coding_and_optimal"]:
            for length, weight in [(16, 11), (18, 12), (21, 11)]:
                template = f"-template_type {kind} -template_length {length} -word_size {weight}"
                self.assert_as_ncbi(f"{line} -task dc-megablast {template}")

    def test_seeds_on_nearby_diagonals(self):
        words = ["A" + self.letters(BASES, 9) + "C" for _ in range(30)]
        self.fasta("q.fna", q="".join(words))
        self.fasta("d.fna", s="GT".join(words))
        line = "blastn -query q.fna -subject d.fna -task blastn -evalue 1e-20 -dbsize 100000000"
        self.assertEqual(self.counts(line, "-window_size 40 -off_diagonal_range 5"), [1])

    def test_soft_masks_only_keep_seeds_out(self):
        protein = self.letters(RESIDUES, 200)
        self.fasta("d.faa", s=protein)
        line = "blastp -query q.faa -subject d.faa -lcase_masking -evalue 1e-30 -comp_based_stats 0"
        self.fasta("q.faa", part=protein[:12] + protein[12:].lower())
        self.assertEqual(self.counts(line, "", "-soft_masking true"), [0, 1])
        self.fasta("q.faa", all=protein.lower())
        self.assertEqual(self.counts(line, "-soft_masking true"), [0])
