"""What can be taken out of the HTML report."""

import csv
import io
import re
from xml.etree import ElementTree

from page_case import FAMILY_SIZE, PageTest
from searches import AWKWARD_QUERIES, AWKWARD_SUBJECTS, CODONS

SVG = "{http://www.w3.org/2000/svg}"


class DownloadTest(PageTest):
    def download(self, kind):
        return self.browser.download(f"[data-download={kind}]")

    def table(self):
        text = self.download("tsv")[1]
        self.assertEqual(text.startswith("\ufeff"), not text.isascii())
        return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff")), delimiter="\t", strict=True))

    def records(self):
        records = re.findall(r"^>(.*)\n([^>]*)", self.download("fasta")[1], re.MULTILINE)
        return [(header, letters.replace("\n", "")) for header, letters in records]

    def picture(self):
        return ElementTree.fromstring(self.download("svg")[1])

    def test_each_holds_all_rows_that_match_in_the_order_of_the_table(self):
        self.browser.open(self.family_page())
        self.filter(text="usual")
        self.browser.click("th.title button")
        expected = sorted(f"member{i}" for i in range(FAMILY_SIZE) if i % 5)
        self.assertEqual(self.column("title b"), expected[:100])
        self.assertEqual([row["subject"] for row in self.table()], expected)
        self.assertEqual([header.split("/")[0] for header, _ in self.records()], expected)
        labels = [text.text.split()[0] for text in self.picture().iterfind(f".//*[@data-row]/{SVG}text")]
        self.assertEqual(labels, expected)

    def test_the_table_has_the_values_of_the_tabular_report(self):
        names = ["query_start", "query_end", "subject_start", "subject_end", "subject_length", "evalue"]
        for mode, name, column in [("blastn", "strand", "sstrand"), ("tblastn", "subject_frame", "sframe")]:
            with self.subTest(mode):
                self.browser.open(self.planted_page(mode))
                rows = self.table()
                titles = [f"{row['subject']} {row['description']}" for row in rows]
                self.assertEqual(titles, [shown for _, shown in AWKWARD_SUBJECTS[:2]])
                self.choose_rows("alignment")
                lines = ["\t".join(row[key] for key in ["query", *names, name]) for row in self.table()]
                report = self.search(mode, f"6 qseqid qstart qend sstart send slen evalue {column}")
                self.assertCountEqual(lines, re.findall(r"^q1\t.*", report.read_text(), re.MULTILINE))

    def test_text_stays_text_in_a_spreadsheet(self):
        risky = ["=1+A1", "+x", "-x", "@SUM(A1)", "SEPT2", "March1", "2-Oct", "1E5", "2310009E13", "007"]
        risky += ["1/2", "12:30", "5pm", "50%", "TRUE", "#N/A", "'a"]
        plain = ["P12345", "1abc_A", "SEPTIN2", "16S", "e5", "1_2", "MAY", '"a"', 'a"b']
        protein = self.letters(CODONS, 40)
        subjects = [(f"{name} {name}", protein) for name in risky + plain] + [('tab \t="a"\tb', protein)]
        self.browser.open(self.page_of([("=query", protein)], subjects))
        expected = [("'=query", name, name) for name in [f"'{name}" for name in risky] + plain]
        expected.append(("'=query", "tab", '\'="a"   b'))
        self.assertCountEqual([(r["query"], r["subject"], r["description"]) for r in self.table()], expected)

    def test_fasta_has_the_aligned_parts_without_gaps(self):
        for mode in ("blastp", "blastn", "tblastn"):
            with self.subTest(mode):
                self.browser.open(self.planted_page(mode))
                report = self.search(mode, "6 qseqid sstart send sframe sseq").read_text()
                self.assertRegex(report, "[A-Z]-+[A-Z]")
                titles = [AWKWARD_SUBJECTS[i][1].split(" ", 1) for i in (0, 0, 1)]
                expected = []
                for (name, description), line in zip(titles, report.splitlines(), strict=False):
                    _, start, end, frame, row = line.split("\t")
                    change = ", reverse complement" if int(frame) < 0 else ""
                    if mode == "tblastn":
                        change = f", translated in frame {int(frame):+}"
                    header = f"{name}/{start}-{end} [aligned part{change}] {description}"
                    expected.append((header, row.replace("-", "")))
                self.assertEqual(self.records(), expected)

    def test_a_part_that_aligns_twice_gets_two_names(self):
        protein = self.letters(CODONS, 40)
        self.browser.open(self.page_of([("q", protein * 2)], [("s", protein)]))
        self.assertEqual([header.split()[0] for header, _ in self.records()], ["s/1-40", "s/2/1-40"])

    def test_the_picture_stands_alone(self):
        self.browser.open(self.planted_page("blastp"), "#2")
        picture = self.picture()
        texts = [text.text for text in picture.iter(f"{SVG}text")]
        self.assertLessEqual({AWKWARD_QUERIES[1][1], AWKWARD_SUBJECTS[2][1], "Bit score", "70"}, set(texts))
        shapes = {"svg", "g", "title", "text", "rect", "line"}
        self.assertEqual({node.tag for node in picture.iter()}, {SVG + shape for shape in shapes})
        (bar,) = picture.iterfind(".//*[@class='span']")
        self.assertEqual((bar.get("fill"), float(bar.get("width"))), ("#e39b1b", 1000))

    def test_names_are_made_from_the_id(self):
        protein = self.letters(CODONS, 40)
        self.browser.open(self.page_of([("../sp|P1|é:x more", protein)], [("s", protein)]))
        names = [self.download(kind)[0] for kind in ("tsv", "fasta", "svg")]
        self.assertEqual(
            names, [f"_._sp_P1___x_{end}" for end in ("hits.tsv", "aligned_parts.fasta", "hits.svg")]
        )

    def copy(self, selector):
        """Selects an element, copies it and returns what pasting gives."""
        self.browser.first(selector, "getSelection().selectAllChildren(node)")
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", commands=["copy"])
        self.browser.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])
        return self.browser.evaluate("document.activeElement.value")

    def test_copying_by_hand_keeps_ids_and_descriptions_apart(self):
        page = self.family_page()
        for width in (375, 1400):
            self.browser.open(page, width=width)
            lines = [line.split("\t") for line in self.copy("table").splitlines()]
            self.assertEqual(lines[0][:4], ["#", "Subject", "Description", "Score"])
            self.assertIn(["member0", "rare kinase"], [line[1:3] for line in lines])
            self.assertEqual([len(line) for line in lines], [len(lines[0])] * 101)
        self.assertIn("member0 rare kinase", self.copy("main"))
