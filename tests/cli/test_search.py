"""Each option of search and align does what its help says."""

import json

from cli_case import BASES, RESIDUES, CliCase, gene_of, reverse_complement, rows_of
from example_case import GENES, GENOME, PROTEINS, QUERIES, ROOT

LINEAR = ["--match", 5, "--mismatch", -3, "--gap-open", 0, "--gap-extend", 4]


def textbook_score(a, b):
    """Smith and Waterman's, at +5, -3 and -4 for each letter of a gap."""
    best, above = 0, [0] * (len(b) + 1)
    for x in a:
        row = [0]
        for j, y in enumerate(b):
            row.append(max(0, above[j] + (5 if x == y else -3), above[j + 1] - 4, row[j] - 4))
        best, above = max(best, *row), row
    return best


class ProteinTest(CliCase):
    def setUp(self):
        super().setUp()
        self.protein = protein = self.letters(RESIDUES, 200)
        self.fasta("q.fa", q=protein)
        self.fasta(
            "d.fa",
            half=protein[:100],
            same=protein,
            far=self.mutated(protein, RESIDUES, 4),
            twice=protein[:70] + self.letters(RESIDUES, 300) + protein[:60],
            other=self.letters(RESIDUES, 200),
        )

    def test_thresholds_and_filters(self):
        for options, subjects in [
            ([], "same far half twice twice"),
            (["--top", 0], "same far half twice twice"),
            (["--top", 2], "same far"),
            (["--max-hsps", 1], "same far half twice"),
            (["--evalue", "1e-130"], "same"),
            (["--min-score", 700], "same far"),
            (["--min-identity", 90], "same half twice twice"),
            (["--min-identity", 90, "--top", 2], "same half"),
            (["--min-query-cover", 50], "same far half"),
            (["--min-subject-cover", 90], "same far half"),
        ]:
            self.assertEqual(self.find("sseqid", *options), subjects.split(), options)

    def test_min_score_alone_lifts_the_evalue_limit(self):
        self.assertIn("other", self.find("sseqid", "--min-score", 15))
        self.assertNotIn("other", self.find("sseqid", "--min-score", 15, "--evalue", 0.001))

    def test_scoring(self):
        self.fasta("q.fa", q="W" * 10 + "C" * 10)
        self.fasta("d.fa", d="W" * 10 + "PP" + "C" * 10)
        for options, score in [
            ([], 110 + 90 - 13),
            (["--gap-open", 9, "--gap-extend", 2], 110 + 90 - 13),
            (["--gap-open", 0, "--gap-extend", 3], 110 + 90 - 6),
            (["--ungapped"], 110 + 72 - 6),
            (["--matrix", "pam30"], 130 + 100 - 11),
        ]:
            self.assertEqual(self.find("score", "--comp-stats", 0, "--max-hsps", 1, *options), [str(score)])
        self.assertEqual(self.find("evalue", "--gap-open", 0, "--gap-extend", 3), ["NA"])

    def test_composition(self):
        self.fasta("q.fa", q=self.protein[:60] + self.letters("EEKKKQA", 200))
        self.fasta("d.fa", d=self.protein[:60] + self.letters("EEKKKQA", 200))
        best = ["--max-hsps", 1]
        plain, demoted, adjusted = (self.find("score bitscore", *best, "--comp-stats", m) for m in range(3))
        self.assertEqual(self.find("score bitscore", *best), demoted)
        (raw, bits), (kept_raw, lower_bits) = (map(float, rows[0].split()) for rows in (plain, demoted))
        self.assertEqual(kept_raw, raw)
        self.assertLess(lower_bits, bits)
        self.assertLess(float(adjusted[0].split()[0]), raw)

    def test_lower_case_masks_only_on_request(self):
        self.fasta("q.fa", q=self.protein.lower())
        self.assertTrue(self.find("sseqid"))
        self.assertEqual(self.find("sseqid", "--mask", "lowercase"), [])

    def test_lower_case_hides_only_its_own_copy(self):
        gene, flanks = self.letters(BASES, 150), [self.letters(BASES, 20_000) for _ in range(3)]
        self.fasta("q.fa", q=gene)
        self.fasta("d.fa", d=flanks[0] + gene.lower() + flanks[1] + gene + flanks[2].lower())
        self.assertEqual(sorted(self.find("sstart")), ["20001", "40151"])
        self.assertEqual(self.find("sstart", "--mask", "lowercase"), ["40151"])

    def test_doubtful_settings_get_a_warning(self):
        search = ["search", "-q", "q.fa", "-d", "d.fa", "--device", "cpu", "--quiet"]
        for options, warning in [
            (["-o", "hits.html"], "did you mean --outfmt html?"),
            (["-o", "hits.gz"], "is not compressed"),
            (["--min-identity", 0.9], "did you mean 90?"),
            (["--evalue", 1, "--gap-open", 0], "--evalue has no effect"),
        ]:
            self.assertIn(warning, self.strandline(*search, *options).stderr)
        self.assertEqual(self.strandline(*search, "-o", "hits.html", "--outfmt", "html").stderr, "")
        self.assert_fails(1, "these are proteins", *search, "--strand", "plus")

    def test_min_score_holds_in_mode_2(self):
        self.fasta("long.fa", same=self.protein, **{f"r{i}": self.letters(RESIDUES, 500) for i in range(50)})
        self.assertEqual(self.find("sseqid", "--comp-stats", 2, "--min-score", 100, db="long.fa"), ["same"])
        self.fasta("q.fa", q=self.protein[:15] + self.protein[15:].lower())
        options = ["--mask", "lowercase", "--evalue", 10, "--comp-stats", 2]
        self.assertTrue(self.find("sseqid", *options))
        self.assertEqual(self.find("sseqid", *options, "--min-score", 300), [])

    def test_a_masked_query_without_a_threshold_ends_at_once(self):
        self.fasta("q.fa", q="A" * 60)
        self.fasta("d.fa", d=self.letters(BASES, 8000))
        self.assertEqual(self.find("sseqid", "--match", 3, "--mismatch", -7), [])
        self.assertEqual(self.find("sseqid", "--match", 3, "--mismatch", -7, "--mask", "none"), ["d"])

    def test_no_queries_suit_any_matrix(self):
        self.fasta("q.fa")
        self.fasta("d.fa", d=self.letters(BASES, 100))
        self.assertEqual(self.find("sseqid", "--matrix", "BLOSUM45"), [])

    def test_a_matrix_is_read_once(self):
        self.fasta("d.fa", d=gene_of(self.protein))
        command = ["search", "-q", "q.fa", "-d", "d.fa", "--device", "cpu", "--matrix", "/dev/stdin"]
        done = self.strandline(*command, stdin=(ROOT / "data/matrices/BLOSUM62").read_text())
        self.assertTrue(done.stdout.startswith("q\td\t100.000\t200\t"))

    def test_another_delimiter_is_quoted_as_csv_is(self):
        self.write_fasta("q.fa", [('"q', self.protein)])
        self.assertEqual(self.find("delim=; qseqid sseqid", "--top", 1), ['"""q";same'])

    def test_header_and_rows_without_hits(self):
        self.fasta("q.fa", q=self.protein, lost=self.letters(RESIDUES, 50))
        rows = self.find("qseqid sseqid", "--top", 1, "--header", "--no-hit-rows")
        self.assertEqual(rows[:2], ["qseqid sseqid", "q same"])
        self.assertEqual([row.split()[0] for row in rows[2:]], ["lost"])

    def test_formats(self):
        for name, start in [
            ("0", "BLASTP 2.12.0+"),
            ("5", "<?xml"),
            ("7", "# BLASTP"),
            ("10", "q,same,100.000"),
            ("15", "{"),
            ("html", "<!"),
        ]:
            text = self.search("-q", "q.fa", "-d", "d.fa", "--device", "cpu", "--outfmt", name)
            self.assertTrue(text.startswith(start), name)

    def test_inputs_of_every_kind(self):
        search = ["search", "--device", "cpu"]
        expected = self.strandline(*search, "-q", "q.fa", "-d", "d.fa").stdout
        self.assertEqual(len(rows_of(expected)[0]), 12)
        self.strandline("makedb", "d.fa", "-o", "d.sdb")
        for inputs, stdin in [(["q.fa", "d.sdb"], ""), (["-", "d.sdb"], "q.fa"), (["q.fa", "-"], "d.fa")]:
            text = self.read(stdin).decode() if stdin else ""
            self.assertEqual(
                self.strandline(*search, "-q", inputs[0], "-d", inputs[1], stdin=text).stdout, expected
            )
        self.strandline(*search, "-q", "q.fa", "-d", "d.sdb", "-o", "hits", "--memory", "1M", "--resume")
        self.assertEqual(self.read("hits").decode(), expected)
        self.assert_fails(1, "both come from stdin", *search, "-q", "-", "-d", "-")
        self.assert_fails(
            3, "is a protein database", *search, "-q", "q.fa", "-d", "d.sdb", "--db-type", "dna"
        )

    def test_no_queries_are_no_error(self):
        done = self.strandline("search", "-q", "-", "-d", "d.fa", "--device", "cpu", "--quiet")
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"\Astrandline: warning: .*\n\Z")

    def test_closing_line_and_stats(self):
        self.fasta("q.fa", q=self.protein, lost=self.letters(RESIDUES, 50), tiny="MA")
        search = ["search", "-q", "q.fa", "-d", "d.fa", "--device", "cpu", "--top", 1, "--threads", 2]
        self.assertRegex(
            self.strandline(*search, "--stats", "stats.json").stderr,
            r"\Astrandline: searched 3 queries against 5 sequences \(1,130 letters\) on CPU.*CUPS\): 1 hit, "
            r"2 queries without a hit \(1 too short.*\), 1 list cut by --top; "
            r"for primers and peptides, try --max-mismatches\n\Z",
        )
        self.assertEqual(self.strandline(*search, "--quiet").stderr, "")
        stats = json.loads(self.read("stats.json"))
        expected = {
            "mode": "blastp",
            "gpu": False,
            "threads": 2,
            "queries": 3,
            "hits": 1,
            "pool_overflows": 0,
        }
        self.assertEqual({key: stats[key] for key in expected}, expected)
        self.assertIn(stats["cells"], [250 * 1130, 252 * 1130])  # The tiny query need not be scanned.
        self.assertAlmostEqual(stats["scan_tcups"], stats["cells"] / stats["scan_seconds"] / 1e12)
        self.assertGreater(stats["peak_rss_bytes"], 1 << 20)
        self.assertLessEqual({"share_rescored", "copy_seconds", "kernel_seconds"}, stats.keys())

    def test_little_memory_means_few_threads(self):
        self.find("std", "--memory", "48M", "--threads", 16, "--stats", "stats.json")
        self.assertEqual(json.loads(self.read("stats.json"))["threads"], 3)

    def test_a_gpu_that_is_not_there(self):
        search = ["search", "-q", "q.fa", "-d", "d.fa", "--gpus", 99, "--gpu-memory", "1G"]
        done = self.strandline(*search, "--gpu-arithmetic", "half")
        self.assertRegex(done.stderr, r"\Astrandline: using the CPU: \w")
        self.assertIn("same", done.stdout)
        self.assert_fails(6, "", *search, "--device", "gpu", "-o", "hits")
        self.assertRegex(
            self.strandline("devices").stdout, r"(?s)\ACPU: \d+ usable core.*GPU.*A search will use"
        )


class DnaTest(CliCase):
    def setUp(self):
        super().setUp()
        self.protein = self.letters(RESIDUES, 99) + "W"
        self.gene = gene_of(self.protein)
        self.fasta("p.fa", p=self.protein)
        self.fasta("q.fa", q=self.gene)
        self.fasta(
            "d.fa", d=self.letters(BASES, 100) + reverse_complement(self.gene) + self.letters(BASES, 50)
        )

    def test_the_types_choose_the_search(self):
        columns = "qstart qend sstart send length"
        self.assertEqual(self.find(columns), ["1 300 400 101 300"])
        self.assertEqual(self.find(columns, query="p.fa"), ["1 100 400 101 100"])
        self.assertEqual(self.find(columns, query="d.fa", db="p.fa"), ["400 101 1 100 100"])
        self.assertIn("1 300 400 101 100", self.find(columns, "--translate"))
        self.fasta("short.fa", s="GATTACA")
        as_proteins = [
            "--query-type",
            "protein",
            "--db-type",
            "protein",
            "--comp-stats",
            0,
            "--min-score",
            30,
        ]
        self.assertEqual(self.find("score", *as_proteins, query="short.fa", db="short.fa"), ["37"])
        self.assert_fails(1, "--translate is for DNA", "search", "-q", "p.fa", "-d", "d.fa", "--translate")

    def test_strands(self):
        self.assertEqual(self.find("sstrand", "--strand", "minus"), ["minus"])
        self.assertEqual(self.find("sstrand", "--strand", "plus"), [])

    def test_genetic_codes(self):
        self.fasta("q.fa", q=self.gene.removesuffix("TGG") + "TGA")  # Tryptophan in code 4.
        for option, files in [("--query-gencode", ("q.fa", "p.fa")), ("--db-gencode", ("p.fa", "q.fa"))]:
            for code, length in [(1, "99"), (4, "100")]:
                self.assertEqual(self.find("length", option, code, query=files[0], db=files[1]), [length])
        self.assert_fails(1, "99", "search", "-q", "q.fa", "-d", "d.fa", "--db-gencode", 99)

    def test_low_complexity_is_masked_by_default(self):
        self.fasta("q.fa", q="CAG" * 40)
        self.fasta("p.fa", p="Q" * 40)
        for db in ["q.fa", "p.fa"]:
            self.assertEqual(self.find("sseqid", "--comp-stats", 0, db=db), [])
            self.assertTrue(self.find("sseqid", "--comp-stats", 0, "--mask", "none", db=db))

    def test_seeds(self):
        self.fasta("d.fa", d=self.mutated(self.gene, BASES, 16))
        self.assertEqual(self.find("length score", "--fast"), self.find("length score"))
        self.assertEqual(self.find("length", "--fast", "--word-size", 15), ["300"])
        self.assertEqual(self.find("length", "--fast", "--word-size", 16), [])

    def assert_the_cap_is_reported(self, *command):
        unit = "ACGTTGCAGC"
        self.fasta("b.fa", b=unit * 100_100)
        options = ["--min-score", 20, "--strand", "plus", "--outfmt", "6 score", "--quiet"]
        self.fasta("a.fa", A=unit)
        done = self.strandline(*command, *options)
        self.assertEqual(done.stdout.count("\n"), 100_000)
        self.assertRegex(done.stderr, r"warning: 1 query .*'A'.* reached the cap")

    def test_the_cap_on_a_pair_is_reported(self):
        self.assert_the_cap_is_reported("align", "a.fa", "b.fa")

    def test_the_cap_on_a_seeded_pair_is_reported(self):
        self.assert_the_cap_is_reported("search", "-q", "a.fa", "-d", "b.fa", "--fast", "--word-size", 10)

    def test_linear_gaps_equal_the_textbook(self):
        queries = {f"q{i}": self.letters(BASES, self.random.randint(8, 70)) for i in range(6)}
        subjects = {f"s{i}": self.letters(BASES, self.random.randint(8, 70)) for i in range(4)}
        subjects |= {
            f"like_{name}": letters[:5] + "GG" + letters[5:20] + letters[23:]
            for name, letters in queries.items()
        }
        self.fasta("q.fa", **queries)
        self.fasta("d.fa", **subjects)
        expected = sorted(
            f"{q} {s} {textbook_score(queries[q], subjects[s])}" for q in queries for s in subjects
        )
        options = [*LINEAR, "--strand", "plus"]
        self.assertEqual(sorted(self.find("qseqid sseqid score", *options, "--mask", "none")), expected)
        aligned = self.strandline(
            "align", "q.fa", "d.fa", *options, "--outfmt", "6 qseqid sseqid score"
        ).stdout
        self.assertEqual(sorted(" ".join(row) for row in rows_of(aligned)), expected)


class AlignTest(CliCase):
    def test_typed_sequences(self):
        text = self.strandline("align", "GGTTGACTA", "TGTTACGG", *LINEAR).stdout
        self.assertRegex(text, r"Query +2 +GTTGAC +7\n +\|\|\| \|\|\nSbjct +2 +GTT-AC +6")
        self.assertIn("AWGHE", self.strandline("align", "HEAGAWGHEE", "PAWGHEAE").stdout)
        self.assert_fails(2, "genes", "align", "genes", "ACGT")
        self.assert_fails(2, "'E'", "align", "ACGTE", "ACGT", "--query-type", "dna")

    def test_the_best_alignment_is_shown_even_if_chance_explains_it(self):
        self.fasta("a.fa", a=self.letters(RESIDUES, 300))
        self.fasta("b.fa", b=self.letters(RESIDUES, 300))
        align = ["align", "a.fa", "b.fa", "--outfmt", 6]
        best, lenient = (rows_of(self.strandline(*align, *more).stdout) for more in ([], ["--evalue", 10]))
        self.assertEqual(best, lenient[:1])
        self.assertGreater(len(lenient), 1)
        self.assertEqual(self.strandline(*align, "--evalue", 0.001).stdout, "")


class ThreadsTest(CliCase):
    def test_one_and_sixteen_threads_give_the_same_bytes(self):
        for inputs in [["-q", QUERIES, "-d", PROTEINS, "--evalue", 1], ["-q", GENES, "-d", GENOME, "--fast"]]:
            one, many = (
                self.search(*inputs, "--device", "cpu", "--outfmt", 0, "--threads", n) for n in (1, 16)
            )
            self.assert_same_text(many, one)
