"""--per-locus, --max-mismatches and --no-self, as a user gives them."""

from cli_case import BASES, RESIDUES, CliCase, gene_of, reverse_complement


class PerLocus(CliCase):
    def setUp(self):
        super().setUp()
        common, rare = self.letters(RESIDUES, 200), self.letters(RESIDUES, 80)
        self.fasta(
            "q.fa", contig=gene_of(common) + "TAATAG" + reverse_complement(gene_of(rare)) + "TAG" * 400
        )
        relatives = {f"relative{i}": self.mutated(common, RESIDUES, 5 + i % 30) for i in range(520)}
        self.fasta("d.fa", rare=rare, common=common, **relatives)

    def test_relatives_of_one_gene_hide_no_other(self):
        self.assertNotIn("rare", self.find("sseqid"))
        for seeds in [], ["--fast"]:
            self.assertEqual(
                self.find("sseqid qstart qend", "--per-locus", 1, *seeds), ["common 1 600", "rare 846 607"]
            )
        self.assertEqual(len(self.find("sseqid", "--per-locus", 3)), 4)

    def test_it_lifts_only_the_default_of_top(self):
        self.assertEqual(len(self.find("sseqid", "--per-locus", 600)), 522)
        self.assertEqual(self.find("sseqid", "--per-locus", 1, "--top", 1), ["common"])

    def test_the_closing_line_names_it_if_a_contig_is_cut(self):
        done = self.strandline("search", "-q", "q.fa", "-d", "d.fa", "--outfmt", "table")
        self.assertIn("may hide genes of 'contig', so try --per-locus 1", done.stderr)
        self.assertIn("--per-locus 1", done.stdout)
        for options in ["--top", 0], ["--per-locus", 1, "--top", 1]:
            self.assertNotIn(
                "--per-locus", self.strandline("search", "-q", "q.fa", "-d", "d.fa", *options).stderr
            )
        protein = self.letters(RESIDUES, 2100)
        self.fasta("protein.fa", protein=protein, copy=protein)
        done = self.strandline("search", "-q", "protein.fa", "-d", "protein.fa", "--top", 1)
        self.assertIn("cut by --top", done.stderr)
        self.assertNotIn("--per-locus", done.stderr)

    def test_it_does_not_thin_the_profiles_of_rounds(self):
        self.fasta(
            "q.fa", protein=self.read("d.fa").decode().split(">")[2].split(maxsplit=1)[1].replace("\n", "")
        )
        best = self.find("sseqid score", "--iterations", 2, "--top", 1)
        self.assertEqual(self.find("sseqid score", "--iterations", 2, "--per-locus", 1), best)

    def test_features_lie_on_the_contig_also_against_genes(self):
        gene = self.letters(BASES, 200)
        self.fasta("q.fa", contig="N" * 50 + gene)
        self.fasta("d.fa", gene=gene)
        done = self.strandline("search", "-q", "q.fa", "-d", "d.fa", "--per-locus", 1, "--outfmt", "bed")
        self.assertEqual(done.stdout.split()[:4], ["contig", "50", "250", "gene"])

    def test_zero_is_refused(self):
        self.assert_fails(1, "--per-locus", "search", "-q", "q.fa", "-d", "d.fa", "--per-locus", 0)


class MaxMismatches(CliCase):
    def setUp(self):
        super().setUp()
        self.fasta("q.fa", primer="GTGYCAGCMGCCGCGGTAA")
        sites = ["GTGCCAGCAGCCGCGGTAA", reverse_complement("GTGTCAGCCGCCGCGGTAT"), "NTGCCAGCGGCCGCGGTAA"]
        self.fasta("d.fa", genome="".join(self.letters(BASES, 1000) + site for site in sites))

    def test_sites_come_with_the_fewest_mismatches_first(self):
        rows = ["1001 1019 0 19", "2038 2020 1 19", "3039 3057 2 19"]
        for allowed in range(3):
            self.assertEqual(
                self.find("sstart send mismatch length", "--max-mismatches", allowed), rows[: allowed + 1]
            )

    def test_options_that_are_given_still_apply(self):
        for options in ["--strand", "plus", "--min-identity", 90], ["--evalue", 1e-6], ["--max-hsps", 1]:
            self.assertEqual(self.find("sstart", "--max-mismatches", 2, *options), ["1001"])
        self.assertEqual(len(self.find("sstart", "--max-mismatches", 2, "--match", 7, "--mismatch", -5)), 3)

    def test_no_default_hides_a_site(self):
        self.fasta("q.fa", repeat="ATATATAT")
        self.fasta("d.fa", **{f"s{i}": "ggatatatatcc" for i in range(600)})
        self.assertEqual(len(self.find("sseqid", "--max-mismatches", 0)), 2 * 600)

    def test_peptides_in_proteins_and_in_genes(self):
        protein = self.letters(RESIDUES, 50) + "WDILKQER" + self.letters(RESIDUES, 50)
        self.fasta("q.fa", peptide="WBJLKXER")
        self.fasta("d.fa", protein=protein)
        self.fasta("genes.fa", gene=reverse_complement(gene_of(protein)))
        self.assertEqual(self.find("sstart send pident", "--max-mismatches", 0), ["51 58 100.000"])
        self.assertEqual(self.find("sstart send", "--max-mismatches", 1, db="genes.fa"), ["174 151"])

    def test_a_code_that_matches_is_shown_as_a_match(self):
        done = self.strandline("search", "-q", "q.fa", "-d", "d.fa", "--max-mismatches", 0, "--outfmt", 0)
        self.assertIn("|" * 19, done.stdout)

    def test_the_table_has_a_row_for_each_site(self):
        done = self.strandline(
            "search", "-q", "q.fa", "-d", "d.fa", "--max-mismatches", 2, "--outfmt", "table"
        )
        self.assertRegex(done.stdout, r"1001-1019 +\+ +0\n.*2020-2038 +- +1\n.*3039-3057 +\+ +2\n")
        self.assertIn("1 hit with 3 sites", done.stderr)

    def test_the_closing_line_names_it_for_short_queries(self):
        self.fasta("d.fa", other=self.letters(BASES, 5000))
        self.fasta("long.fa", gene=self.letters(BASES, 300))
        self.fasta("tiny.fa", site="GAATTC")
        for query, options, is_named in (
            ("q.fa", [], True),
            ("tiny.fa", [], True),
            ("long.fa", [], False),
            ("q.fa", ["--max-mismatches", 0], False),
        ):
            done = self.strandline("search", "-q", query, "-d", "d.fa", *options)
            self.assertEqual("--max-mismatches" in done.stderr, is_named, query)

    def test_primers_that_pass_for_peptides_get_a_warning(self):
        self.fasta("q.fa", primer="GTGYCAGCMGCCGCGGTAA", inosine="GGACTACIVGGGTWTCTAAT")
        search = ["search", "-q", "q.fa", "-d", "d.fa", "--max-mismatches", 1, "--quiet"]
        self.assertIn("write N for inosine", self.strandline(*search).stderr)
        self.assertEqual(self.strandline(*search, "--query-type", "protein").stderr, "")
        self.fasta("q.fa", peptide="SIINFEKL")
        self.assertEqual(self.strandline(*search).stderr, "")

    def test_a_low_bit_score_has_no_blank(self):
        self.fasta("q.fa", tiny="GTGC")
        for name, field in ("paf", "\tBS:f:8.5\t"), ("gff", ";bit_score=8.5\n"):
            done = self.strandline(
                "search", "-q", "q.fa", "-d", "d.fa", "--max-mismatches", 0, "--outfmt", name
            )
            self.assertIn(field, done.stdout)

    def test_what_cannot_be_done_is_refused(self):
        self.fasta("p.fa", protein=self.letters(RESIDUES, 100))
        search = ["search", "--device", "cpu", "--quiet", "--max-mismatches"]
        self.assert_fails(1, "from 0 to 63", *search, 64, "-q", "q.fa", "-d", "d.fa")
        self.assert_fails(1, "cannot translate", *search, 1, "-q", "q.fa", "-d", "p.fa")
        self.assert_fails(1, "without seeds", *search, 1, "-q", "q.fa", "-d", "d.fa", "--fast")
        self.assert_fails(1, "would hide them", *search, 1, "-q", "q.fa", "-d", "d.fa", "--per-locus", 1)
        self.assert_fails(1, "with a mask", *search, 1, "-q", "q.fa", "-d", "d.fa", "--mask", "lowercase")
        self.assert_fails(1, "--iterations", *search, 1, "-q", "p.fa", "-d", "p.fa", "--iterations", 2)
        self.fasta("large.fa", genome="ACGT" * 1_500_000)
        guides = {f"guide{i}": self.letters(BASES, 20) for i in range(6000)}  # More than a batch.
        self.fasta("q.fa", **guides, stub="ACG")
        message = "query 'stub' would have about 12 million sites"
        self.assert_fails(1, message, *search, 3, "-q", "q.fa", "-d", "large.fa", "--no-hit-rows")


class NoSelf(CliCase):
    def setUp(self):
        super().setUp()
        self.protein = self.letters(RESIDUES, 120)
        self.fasta(
            "d.fa", P12345=self.protein, copy=self.protein, far=self.mutated(self.protein, RESIDUES, 4)
        )

    def test_the_best_other_subject_comes_first(self):
        expected = ["P12345 copy", "copy P12345", "far copy"]
        for seeds in [], ["--faster"]:
            self.assertEqual(
                self.find("qseqid sseqid", "--no-self", "--top", 1, *seeds, query="d.fa"), expected
            )

    def test_another_sequence_of_the_same_name_stays(self):
        self.fasta("q.fa", far=self.protein)
        self.assertCountEqual(self.find("sseqid", "--no-self"), ["P12345", "copy", "far"])

    def test_a_database_of_parsed_ids(self):
        self.write_fasta("d.fa", [("sp|P12345|AATM_RABIT enzyme", self.protein), ("lcl|copy", self.protein)])
        self.strandline("makeblastdb", "-in", "d.fa", "-dbtype", "prot", "-parse_seqids", "-out", "parsed")
        self.assertEqual(self.find("sacc", "--no-self", query="d.fa", db="parsed"), ["copy", "P12345"])
