"""What the HTML report shows, on screens and on paper."""

import re
import shutil
import unittest

from page_case import FAMILY_SIZE, GENES, SITES, PageTest
from searches import AWKWARD_QUERIES, AWKWARD_SUBJECTS, CODONS, MODES, PROGRAM, SearchTest


class FileTest(SearchTest):
    def test_names_nothing_outside_itself(self):
        self.write_awkward_inputs("blastp")
        page = self.search("blastp", "html").read_text(encoding="utf-8")
        self.assertIn("default-src 'none'", page)
        self.assertEqual(set(re.findall(r"\w+://[^\"' ]*", page)), {"http://www.w3.org/2000/svg"})
        self.assertEqual(page.count("<script"), page.count("</script>"))
        self.assertNotIn("<img", page)


class ContentTest(PageTest):
    def assert_nothing_injected(self):
        self.assertEqual(self.browser.evaluate("[document.images.length, document.title == 'x']"), [0, False])

    def test_titles_and_alignments_are_those_of_the_pairwise_report(self):
        for mode in ("blastn", "blastx"):
            with self.subTest(mode):
                self.browser.open(self.planted_page(mode))
                titles, subjects, blocks, shapes = [], [], [], []
                for number in (1, 2, 3):
                    self.browser.follow(f"document.querySelector('nav a:nth-child({number})').click()")
                    self.click_each_row()
                    titles.append(f"{self.text('#query-id')} {self.text('#query-description')}")
                    subjects += self.browser.texts(".details td > p")
                    blocks += self.browser.texts(".details pre")
                    shapes.append([len(self.browser.texts(shape)) for shape in (".span", ".diagonal")])
                    self.assert_nothing_injected()
                self.assertEqual(titles, [shown for _, shown in AWKWARD_QUERIES])
                self.assertEqual(subjects, [shown for _, shown in AWKWARD_SUBJECTS])
                self.assertEqual(shapes, [[3, 2], [1, 0], [0, 0]])
                self.assertIn("no hits", self.text("#query-facts"))
                pairwise = self.search(mode, "0").read_text(encoding="utf-8")
                expected = re.findall(r"^Query  .*\n.*\nSbjct  .*\n", pairwise, re.MULTILINE)
                self.assertEqual([block.split() for block in blocks], [block.split() for block in expected])

    def test_organisms(self):
        markup = "<img src=x onerror=alert(1)></script>"
        self.write_inputs("blastp", [b"q1", b"q2", b"q3"], [b"s1", b"s2", b"s3"])
        (self.folder / "lineages").write_text(f"s1\tBacteria;{markup}\ns2\tBacteria;Escherichia coli\n")
        self.run_program(PROGRAM, "makedb", "s.fa", "--lineages", "lineages", "-o", "s.db")
        self.run_program(PROGRAM, "search", "-q", "q.fa", "-d", "s.db", "--outfmt", "html", "-o", "page.html")
        for width, place in [(900, "title i"), (1400, "organism")]:
            self.browser.open(self.folder / "page.html", width=width)
            self.assertEqual(self.column(place), [markup, "Escherichia coli"])
        self.assert_nothing_injected()
        self.filter(text="coli")
        self.assertEqual(self.column("rank"), ["2"])
        self.filter(text="")
        self.browser.follow("location.hash = 2")
        self.assertEqual((self.column("title b"), self.browser.texts(".organism")), (["s3"], []))

    def test_rows_and_headings_have_the_ranges_strands_and_frames_of_the_tabular_report(self):
        for mode in MODES:
            with self.subTest(mode):
                self.browser.open(self.planted_page(mode))
                self.choose_rows("alignment")
                self.click_each_row()
                table = self.search(
                    mode, "6 qseqid qstart qend sstart send qframe sframe sstrand"
                ).read_text()
                cells, headings = [], []
                for line in re.findall(r"^q1\t(.*)", table, re.MULTILINE):
                    *numbers, strand = line.split("\t")
                    q_start, q_end, s_start, s_end, *frames = map(int, numbers)
                    query, subject = f"{q_start:,}–{q_end:,}", f"{s_start:,}–{s_end:,}"
                    q_frame, s_frame = ([f"{f:+}"] if f else [] for f in frames)
                    if mode == "blastp":
                        q_frame, s_frame, ending = [], [], []
                    elif mode == "blastn":
                        q_frame, s_frame, ending = [], [strand], [f"{strand} strand"]
                    else:
                        ending = ["frame " + "/".join(q_frame + s_frame)]
                    cells.append([query, *q_frame, subject, *s_frame])
                    headings.append(" · ".join([f"query {query}", f"subject {subject}", *ending]))
                places = "[...node.querySelectorAll('[class$=range], [class$=frame], .strand')]"
                self.assertCountEqual(
                    self.browser.each(".hit", f"{places}.map((td) => td.textContent)"), cells
                )
                shown = self.browser.texts(".alignments p")
                self.assertCountEqual([re.search("(query .*) · ident", text)[1] for text in shown], headings)

    def test_sorting(self):
        for mode, keys in [("blastn", ["length", "query-range", "strand"]), ("tblastn", ["subject-frame"])]:
            self.browser.open(self.planted_page(mode))
            for key in keys:
                for order in (["1", "2"], ["2", "1"]):
                    self.browser.click(f"th.{key} button")
                    self.assertEqual(self.column("rank"), order, key)

    def test_cover_counts_overlapping_alignments_once(self):
        self.browser.open(self.planted_page("blastn"))
        table = self.search("blastn", "6 qseqid sseqid qcovs").read_text(encoding="utf-8")
        covers = dict(re.findall(r"^q1\t(.*)\t(.*)", table, re.MULTILINE))
        self.assertEqual(self.column("cover"), [f"{cover}%" for cover in covers.values()])

    def test_a_scoring_without_statistics_has_no_evalues(self):
        protein = self.letters(CODONS, 70)
        self.browser.open(self.page_of([("q", protein)], [("s", protein)], "--gap-open", "3"))
        self.assertIn("Raw score", self.text("#legend"))
        self.assertEqual(
            (len(self.column("raw-score")), self.browser.texts(".evalue, [name=evalue]")), (1, [])
        )

    def test_a_contig_is_a_map_of_all_its_hits(self):
        self.browser.open(self.contig_page())
        lanes = self.browser.each(".span", "node.getAttribute('y')")
        self.assertEqual((len(lanes), len(self.column("rank"))), (GENES, 100))
        self.assertLess(len(set(lanes)), 6)

        last = f"[data-row='{GENES - 1}']"
        gene = self.browser.first(f"{last} title", "node.textContent").split()[0]
        self.browser.click(f"{last} .span")
        self.assertEqual((self.text(".details td > p"), self.text(":focus .title b")), (gene, gene))

        self.filter(subjectCover="90")
        self.assertIn(f"{GENES - 1} of {GENES}", self.text("#hit-count"))

        self.browser.drag("#ruler svg", 0.5012, 0.5212)
        self.browser.click("th.query-range button")
        self.assertEqual(self.column("title b"), [f"gene{i}" for i in range(150, 157)])
        self.assertEqual(self.browser.texts("#overview text")[:2], ["gene150 →", "← gene151"])
        self.browser.click("#zoom-out")
        self.assertEqual(len(self.browser.texts(".span")), GENES - 1)

    def test_each_site_of_a_primer_is_a_row(self):
        self.browser.open(self.primer_page())
        self.assertEqual(self.text("#hit-count"), f"{SITES} alignments, 100 shown")
        self.browser.click("th.subject-range button")
        self.assertEqual(self.column("subject-range")[:3], ["77–100", "200–177", "277–300"])
        self.assertEqual(self.column("mismatches")[:3], ["0", "0", "1"])
        marks = self.browser.each(".difference", "node.getBBox().x / node.getBBox().width")
        self.assertEqual([round(bases_before) for bases_before in marks], [11] * 33)
        self.choose_rows("subject")
        self.assertEqual(self.column("count"), [str(SITES)])

    def test_an_ambiguity_code_is_no_mismatch_of_a_site(self):
        primer, genome = "GTGYCAGCMGCCGCGGTAA", "CCCC" + "GTGCCAGCAGCCGCGGTAT" + "CCCC"
        self.browser.open(self.page_of([("515F", primer)], [("genome", genome)], "--max-mismatches", "1"))
        self.assertIn("sites with at most 1 mismatch ", self.text("#summary"))
        self.assertEqual(self.column("mismatches"), ["1"])
        self.assertIn("1 site", self.text("#query-facts"))
        self.assertEqual(len(self.browser.texts(".difference")), 1)
        self.click_each_row()
        self.assertEqual(self.browser.texts(".details mark"), ["T"])
        self.assertIn("|" * 18 + " ", self.text(".details pre"))
        self.browser.open(self.page_of([("tiny", "GAATTC")], [("genome", genome)]))
        self.assertIn("--max-mismatches", self.text("#query-facts"))


class LayoutTest(PageTest):
    def test_nothing_scrolls_sideways_and_no_column_is_lost(self):
        for mode in ("blastp", "blastn", "tblastx"):
            self.browser.open(self.planted_page(mode))
            cells = set()
            for width in (375, 640, 720, 900, 1400):
                with self.subTest(mode=mode, width=width):
                    self.browser.resize(width)
                    self.click_each_row()
                    excess = self.browser.each("html, main, main div", "node.scrollWidth - node.clientWidth")
                    self.assertEqual(max(excess), 0)
                    cells.add(len(self.browser.texts(".hit td, th button")))
                    self.click_each_row()
            self.assertEqual(len(cells), 1)

    @unittest.skipUnless(shutil.which("pdftotext"), "Poppler is not installed")
    def test_printing_gives_every_row_that_matches(self):
        self.browser.open(self.family_page())
        self.filter(text="usual")
        for landscape in (False, True):
            with self.subTest(landscape=landscape):
                (self.folder / "page.pdf").write_bytes(self.browser.pdf(landscape))
                text = self.run_program("pdftotext", "page.pdf", "-")
                printed = map(int, re.findall(r"member(\d+)", text))
                self.assertCountEqual(printed, [i for i in range(FAMILY_SIZE) if i % 5])
                self.assertIn("usual”", text)
                self.assertEqual(text.count("Identity"), text.count("\f"), "headings on each sheet")
        self.assertEqual(len(self.column("rank")), 100)
