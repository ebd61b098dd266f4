"""A test that has the HTML report open in Chromium, and the searches that such tests share."""

import random
import unittest

from browser import CHROMIUM, shared_browser
from searches import CODONS, PROGRAM, SearchTest, reverse_complement

FAMILY_SIZE = 149
GENES, GENE_LENGTH, GENE_STEP = 300, 150, 200
SITES = 240


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class PageTest(SearchTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = shared_browser()

    def setUp(self):
        super().setUp()
        self.random = random.Random(1)
        self.browser.errors.clear()

    def tearDown(self):
        self.assertEqual(self.browser.errors, [])

    def letters(self, alphabet, count):
        return "".join(self.random.choices(list(alphabet), k=count))

    def page_of(self, queries, subjects, *options):
        """Searches pairs of a title and a sequence, and returns the path of the page."""
        for name, records in [("q.fa", queries), ("s.fa", subjects)]:
            text = "".join(f">{title}\n{letters}\n" for title, letters in records)
            (self.folder / name).write_text(text, encoding="utf-8")
        inputs = ["-q", "q.fa", "-d", "s.fa", "--device", "cpu", "--threads", "1"]
        self.run_program(PROGRAM, "search", *inputs, *options, "--outfmt", "html", "-o", "page.html")
        return self.folder / "page.html"

    def planted_page(self, mode):
        self.write_awkward_inputs(mode)
        return self.search(mode, "html", "page.html")

    def family_page(self):
        """The queries `first` and `second` each hit all of `member0` ..., of which 30 are a `rare kinase`."""
        protein = self.letters(CODONS, 147)

        def member(number):
            changed = set(self.random.sample(range(5, 142), number // 3))
            return "".join("AG"[old == "A"] if i in changed else old for i, old in enumerate(protein))

        kinds = ["rare kinase"] + ["usual kinase"] * 4
        subjects = [(f"member{i} {kinds[i % 5]}", member(i)) for i in range(FAMILY_SIZE)]
        return self.page_of([("first", protein), ("second", protein[9:])], subjects)

    def contig_page(self):
        """`gene0` ... lie in a row along the query, the odd ones on its minus strand."""
        contig = self.letters("ACGT", GENES * GENE_STEP)
        genes = [contig[i * GENE_STEP :][:GENE_LENGTH] for i in range(GENES)]
        genes[1::2] = map(reverse_complement, genes[1::2])
        genes[0] += self.letters("ACGT", 3 * GENE_LENGTH)
        subjects = [(f"gene{i}", gene) for i, gene in enumerate(genes)]
        return self.page_of([("contig", contig)], subjects, "--fastest", "--mask", "none")

    def primer_page(self):
        """One subject has a site in each 100 bases. Every third has a mismatch at the 12th base."""
        primer = "GATTCCGTAGCATGCTAAGTCCGA"
        sites = [primer, reverse_complement(primer), primer[:11] + "C" + primer[12:]]
        genome = "".join(self.letters("ACGT", 100 - len(primer)) + sites[i % 3] for i in range(SITES))
        return self.page_of([("primer", primer)], [("genome", genome)], "--ungapped", "--min-score", "40")

    def column(self, key):
        return self.browser.texts(f".hit .{key}")

    def text(self, selector):
        """What a reader sees of an element."""
        return "".join(self.browser.texts(selector)).strip()

    def filter(self, **texts):
        for name, text in texts.items():
            self.browser.type(f"[name={name}]", text)

    def click_each_row(self):
        self.browser.each(".hit", "node.click()")

    def choose_rows(self, kind):
        self.browser.first("#row-kind", "node.focus()")
        self.browser.press("ArrowDown" if kind == "alignment" else "ArrowUp")
