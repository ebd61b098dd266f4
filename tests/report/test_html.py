"""The HTML report, in a real browser."""

import json
import os
import re
import shutil
import unittest
from pathlib import Path
from urllib.parse import unquote

from searches import AWKWARD_QUERIES, AWKWARD_SUBJECTS, PROGRAM, SearchTest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # It does not start as root otherwise.
]


class HtmlTest(SearchTest):
    def test_names_nothing_outside_itself(self):
        self.write_awkward_inputs("blastp")
        page = self.search("blastp", "html").read_text(encoding="utf-8")
        self.assertIn("default-src 'none'", page)
        self.assertEqual(set(re.findall(r"\w+://[^\"' ]*", page)), {"http://www.w3.org/2000/svg"})
        self.assertEqual(page.count("<script"), page.count("</script>"))
        self.assertNotIn("<img", page)

    def use_page(self, path):
        script = Path(__file__).with_name("use_page.js").read_bytes()
        path.write_bytes(path.read_bytes().replace(b"</body>", b"<script>%s</script></body>" % script))
        profile = f"--user-data-dir={self.folder / 'profile'}"
        page = self.run_program(
            CHROMIUM, *FLAGS, profile, "--virtual-time-budget=5000", "--dump-dom", path.as_uri()
        )
        seen = re.search(r"<body>SEEN:(.*?):", page)
        self.assertIsNotNone(seen, "the page's script did not finish")
        return json.loads(unquote(seen[1]))

    def check(self, mode):
        self.write_awkward_inputs(mode)
        seen = self.use_page(self.search(mode, "html", "report.html"))
        first, second = seen["queries"]
        self.assertEqual((seen["injected"], first["organisms"]), (0, []))
        self.assertEqual([first["title"], second["title"]], [shown for _, shown in AWKWARD_QUERIES[:2]])
        self.assertEqual(first["subjects"] + second["subjects"], [shown for _, shown in AWKWARD_SUBJECTS])
        self.assertEqual((first["spans"], first["diagonals"], second["diagonals"]), (3, [2], []))
        self.assertEqual((seen["longestFirst"], seen["shortestFirst"]), ([1, 2], [2, 1]))
        self.assertEqual((seen["byTitle"], seen["byCover"], seen["foundQueries"]), ([2], [1], ["q2"]))
        self.assertEqual(seen["withoutHits"][1], True)
        self.assertIn("no hits", seen["withoutHits"][0])

        pairwise = self.search(mode, "0").read_text(encoding="utf-8")
        blocks = re.findall(r"^Query  .*\n.*\nSbjct  .*\n", pairwise, re.MULTILINE)
        self.assertEqual([b.split() for b in first["blocks"] + second["blocks"]], [b.split() for b in blocks])

    @unittest.skipUnless(CHROMIUM, "Chromium is not installed")
    def test_dna_in_a_browser(self):
        self.check("blastn")

    @unittest.skipUnless(CHROMIUM, "Chromium is not installed")
    def test_translated_queries_in_a_browser(self):
        self.check("blastx")

    @unittest.skipUnless(CHROMIUM, "Chromium is not installed")
    def test_organisms_in_a_browser(self):
        markup = "<img src=x onerror=alert(1)></script>"
        self.write_inputs("blastp", [b"q1", b"q2", b"q3"], [b"s1", b"s2", b"s3"])
        (self.folder / "lineages").write_text(f"s1\tBacteria;{markup}\ns2\tBacteria;Escherichia coli\n")
        self.run_program(PROGRAM, "makedb", "s.fa", "--lineages", "lineages", "-o", "s.db")
        self.run_program(PROGRAM, "search", "-q", "q.fa", "-d", "s.db", "--outfmt", "html", "-o", "page.html")
        seen = self.use_page(self.folder / "page.html")
        organisms = [query["organisms"] for query in seen["queries"]]
        self.assertEqual(organisms, [["Organism", markup, "Escherichia coli"], []])
        self.assertEqual((seen["byOrganism"], seen["injected"]), ([2], 0))
